package bot_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/tfbisect/tfbisect/bot"
	"github.com/tfbisect/tfbisect/bot/bottest"
	"github.com/tfbisect/tfbisect/bot/hub/hubtest"
	"github.com/tfbisect/tfbisect/bot/store"
	"github.com/tfbisect/tfbisect/bot/store/storetest"
	"github.com/tfbisect/tfbisect/bot/triage"
)

func TestPages(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issue := w.midRun()
		page := w.url + "/runs/" + bottest.Must(w.store.RecentRuns(w.Context(), store.Running, 1))[0].ID
		w.Holds(w.Get(page), "200 OK", "earching backwards", "what the probe printed")
		w.Holds(w.GetAs(operatorToken, w.url+"/operator"), "acme/terraform-provider-aws#1")
		w.Holds(w.GetAs("wrong", w.url+"/operator"), "401")
		w.finishRuns()
		w.Equal("link", regexp.MustCompile(w.url+`/runs/\w+`).FindString(strings.Join(issue.View().Said(), "")), page)
		w.Holds(w.Get(page), regression, "what the probe printed")
		w.Holds(w.Get(w.url+"/runs/unknown"), "404")

		w.send(w.repo.MakePrivate())
		w.Holds(w.Get(page), "401")

		w.stop()
		w.github.Skip(31 * day)
		w.work()
		w.settle()
		w.Holds(w.GetAs(operatorToken, page), regression)
		w.Lacks(w.GetAs(operatorToken, page), "what the probe printed")
	})
}

func TestMetrics(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	w.work()
	w.report("regression")
	w.midRun()
	w.Holds(w.Get(w.url+"/metrics"),
		`tfbisect_verdicts_total{verdict="regression"} 1`, "tfbisect_time_to_verdict_seconds_count 1", `tfbisect_emulator_gaps_total{call="ec2:Unknown"} 1`,
		`tfbisect_queue_depth{kind="run",state="running"} 1`, `tfbisect_queue_depth{kind="run",state="available"} 0`,
		`tfbisect_github_writes_total{action="comment"} 1`, `tfbisect_deliveries_total{result=`)
}

func TestReadIssue(t *testing.T) {
	t.Parallel()
	github := hubtest.New(t)
	repo := github.AddRepo("terraform-providers/terraform-provider-aws")
	repo.Import("reporter", title, bugReport("regression"))
	repo.OpenPull("reporter", title, "")
	repo.SetFile("v3.72.0", "CHANGELOG.md", "the changelog")
	issues := github.URL + "/terraform-providers/terraform-provider-aws/issues/"

	request := bottest.Must(bottest.Must(bot.ReadIssue(t.Context(), issues+"1#issuecomment-7", github.API, "")).Request())
	changelog := bottest.Must(request.Codebase.File(t.Context(), "3.72.0", "CHANGELOG.md"))
	if request.Report.Title != title || request.Provider != "hashicorp/aws" || string(changelog) != "the changelog" {
		t.Errorf("got %+v", request)
	}
	elsewhere := hubtest.New(t)
	for url, want := range map[string]string{
		issues + "2": "is a pull request", issues + "3": "does not exist", issues: "has the form", elsewhere.URL + "/a/b/issues/1": "TFBISECT_GITHUB_URL",
	} {
		_, err := bot.ReadIssue(t.Context(), url, github.API, "")
		if usage, _ := errors.AsType[triage.UsageError](err); !strings.Contains(string(usage), want) {
			t.Errorf("%s: %v; want %q", url, err, want)
		}
	}
	if len(elsewhere.Requests()) > 0 {
		t.Error("another host was contacted")
	}
}
