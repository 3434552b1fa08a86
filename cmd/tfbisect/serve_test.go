package main

import (
	"regexp"
	"slices"
	"testing"

	"github.com/tfbisect/tfbisect/bot/store"
	"github.com/tfbisect/tfbisect/bot/store/storetest"
)

func TestWebhookEndsInOneComment(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		d := deploy(t, database)
		d.set("PUBLIC_URL=https://tfbisect.example.com")
		if store.IsPostgres(database) {
			d.start("serve", "--runs", "0")
			d.start("worker")
			d.start("worker")
		} else {
			d.start("serve")
		}
		for _, tag := range []string{"v3.18.0", "v3.19.0", "v3.20.0", "v3.21.0"} {
			d.repo.SetFile(tag, "CHANGELOG.md", "## 3.20.0 (December 1, 2020)\n\nENHANCEMENTS:\n\n* resource/aws_backup_plan: Check the retention\n")
		}
		issue := d.openExample("reporter")
		d.send(issue.Opened)
		d.send(issue.Opened)
		d.settle()

		view := issue.View()
		if len(view.Said()) != 1 || !slices.Contains(view.Labels, "regression") {
			t.Fatalf("comments %q, labels %q", view.Said(), view.Labels)
		}
		comment := view.Said()[0]
		d.holds(comment, "Regression in 3.20.0, fixed in 3.21.0", "Check the retention", "Smallest configuration", "tfbisect run "+d.github.URL)
		d.holds(d.get(d.url+regexp.MustCompile(`/runs/\w+`).FindString(comment)), "200 OK", "to be at least (90)")
		d.holds(d.get(d.url+"/readyz"), "200 OK")
	})
}
