package main

import (
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfbisect/tfbisect/bot/bottest"
	"github.com/tfbisect/tfbisect/bot/hub/hubtest"
	"github.com/tfbisect/tfbisect/bot/store/storetest"
)

func TestSetupGivesCredentialsThatWork(t *testing.T) {
	t.Parallel()
	d, file := deploy(t, storetest.SQLite(t)), filepath.Join(t.TempDir(), "tfbisect.env")
	d.set("APP_ID=", "PRIVATE_KEY=", "WEBHOOK_SECRET=", "USER_RUNS=5\r\n") // A variable may keep the end of its line.
	setup := d.launch("setup", "--org", "acme", "--public-url", "https://tfbisect.example.com/", "--output", file)
	start := d.await(setup, `(http://\S+)\n`)
	page := html.UnescapeString(d.Get(start))
	d.Holds(page, `action="`+d.github.URL+"/organizations/acme/settings/apps/new?state=", `"hook_attributes":{"url":"https://tfbisect.example.com/webhook"}`,
		`"public":false`, `"default_permissions":{"contents":"read","issues":"write","metadata":"read"}`)

	back := regexp.MustCompile(`"redirect_url":"([^"]+)"`).FindStringSubmatch(page)[1] + "?code=" + hubtest.ManifestCode + "&state="
	d.Holds(d.Get(back+"guessed"), "403")
	d.Holds(d.Get(back+regexp.MustCompile(`state=(\w+)`).FindStringSubmatch(page)[1]), "/installations/new")
	bottest.Check(setup.Wait())
	info, err := os.Stat(file)
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("%v, %v", info, err)
	}

	sweep := exec.CommandContext(t.Context(), "sh", "-c", `set -a; . "$0"; exec tfbisect sweep`, file)
	sweep.Env = d.env
	if output, err := sweep.CombinedOutput(); err != nil || !strings.Contains(string(output), "acme/terraform-provider-aws: issues 0") {
		t.Errorf("%v: %s", err, output)
	}
}
