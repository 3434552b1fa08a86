package bot_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tfbisect/tfbisect/bot"
	"github.com/tfbisect/tfbisect/bot/bottest"
	"github.com/tfbisect/tfbisect/bot/hub/hubtest"
	"github.com/tfbisect/tfbisect/bot/store/storetest"
)

const (
	regression       = "Regression in 3.72.0"
	regressionLabels = "regression reproduced"
	oldBug           = "not a regression"
)

func TestReportGetsOneCommentAndItsLabels(t *testing.T) {
	inEachWorld(t, func(w *world) {
		w.repo.SetFile("v3.72.0", "CHANGELOG.md", "the changelog")
		issue := w.midRun()
		w.Equal("reactions while it runs", issue.View().Reactions[0], []string{"eyes"})
		w.expect(issue, "")
		w.finishRuns()
		w.expect(issue, regressionLabels, regression)
		w.Holds(fmt.Sprint(issue.View().Said()), "the_minimal_configuration", w.url+"/runs/")
		w.Equal("colour of the new label", w.repo.Color("regression"), "b60205")
		request := w.triager.request(0)
		w.Equal("provider", request.Provider, "acme/aws")
		w.Equal("changelog", string(bottest.Must(request.Codebase.File(w.Context(), "3.72.0", "CHANGELOG.md"))), "the changelog")
	})
}

func TestWhatGetsNoComment(t *testing.T) {
	inEachWorld(t, func(w *world) {
		stranger := w.github.AddRepo("stranger/terraform-provider-aws").Open("reporter", title, bugReport("regression"))
		w.send(
			stranger.Opened, stranger.Comment("maintainer", "/bisect"),
			w.repo.Open("renovate[bot]", title, bugReport("regression")).Opened,
			w.repo.Open("reporter", "Feature request: support aws_vpc names", "It would be nice to have a new argument.").Opened,
			w.repo.Open("reporter", "Hello", "").Do("maintainer", "milestoned"),
			w.repo.Open("reporter", title, bugReport("regression")+strings.Repeat("x", 1<<20)).Opened,
			w.repo.OpenPull("reporter", title, bugReport("regression")).Comment("maintainer", "/bisect"),
			w.repo.Import("reporter", title, bugReport("regression")).Comment("workflow[bot]", "/bisect"),
			w.repo.Import("reporter", title, bugReport("regression")).Edit("Hello. "+bugReport("regression")),
		)
		w.Equal("runs", w.triager.runs.Load(), 0)
		w.Equal("writes", w.github.Writes(), []string{})
		w.expect(w.report("inconclusive"), "")
		w.expect(w.report("passes"), "")
	})
}

func TestAllowList(t *testing.T) {
	inEachWorld(t, func(w *world) {
		friend := w.github.AddRepo("friend/terraform-provider-aws").Open("reporter", title, bugReport("regression"))
		w.send(friend.Opened)
		w.expect(friend, regressionLabels, regression)
		w.expect(w.report("regression"), "")
	}, func(o *bot.Options) { o.Allow = []string{"Friend"} })
}

func TestWebhookRefusals(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	payload := w.repo.Open("reporter", title, bugReport("regression")).Opened.Payload
	post := func(event, guid, secret string, payload []byte) int {
		return hubtest.Post(w.url+"/webhook", event, guid, secret, payload)
	}
	w.Equal("unsigned", post("issues", "a", "", payload), http.StatusUnauthorized)
	w.Equal("wrongly signed", post("issues", "a", "another secret", payload), http.StatusUnauthorized)
	w.Equal("not JSON", post("issues", "a", hubtest.Secret, []byte("{")), http.StatusBadRequest)
	w.Equal("no ID", post("issues", "", hubtest.Secret, payload), http.StatusBadRequest)
	w.Equal("too large", post("issues", "a", hubtest.Secret, make([]byte, 5<<20+1)), http.StatusRequestEntityTooLarge)
	w.Equal("unknown event", post("novelty", "b", hubtest.Secret, payload), http.StatusAccepted)
	w.Equal("jobs", w.count("river_job"), 0)
	if _, err := w.app.Handler("", ""); err == nil {
		t.Error("it serves without a webhook secret")
	}
	w.store.Close()
	w.Equal("without a database", post("issues", "a", hubtest.Secret, payload), http.StatusServiceUnavailable)
	w.Holds(w.Get(w.url+"/healthz"), "503")
}

func TestEditsChangeTheCommentInPlace(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issue := w.report("regression")
		w.send(issue.Edit("Sorry for my English. " + bugReport("regression")))
		w.Equal("runs after an edit of the words", w.triager.runs.Load(), 1)

		issue.Do("maintainer", "labeled", "crash")
		w.send(issue.Edit(bugReport("old bug")))
		w.expect(issue, "crash reproduced", oldBug)

		issue.Do("maintainer", "unlabeled", "Reproduced")
		w.send(issue.Edit(bugReport("regression again")))
		w.expect(issue, "crash regression", regression)

		w.send(issue.Edit(bugReport("passes")))
		w.expect(issue, "crash", "Not reproduced")
	})
}

func TestNewerEditReplacesTheRun(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issue := w.midRun()
		w.send(issue.Edit(bugReport("old bug")))
		w.expect(issue, "reproduced", oldBug)
	})
}

func TestReopenedIssueRunsAgain(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issue := w.report("passes")
		w.send(issue.Comment("maintainer", "/bisect\n"+config("regression")))
		w.github.Skip(day)
		issue.Do("maintainer", "closed")
		w.send(issue.Do("reporter", "reopened"))
		w.Equal("runs", w.triager.runs.Load(), 3)
		w.expect(issue, regressionLabels, regression)
	})
}

func TestReplyWithHCLRunsANeedsInfo(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issue := w.repo.Open("reporter", title+" with an error", "### Actual Behavior\n\n`terraform apply` fails on aws_vpc with provider 3.72.0.")
		w.send(issue.Opened)
		w.expect(issue, "needs-repro", "the configuration")
		quoted := "> " + strings.ReplaceAll(config("old bug"), "\n", "\n> ")
		w.send(issue.Comment("passer-by", config("old bug")), issue.Comment("reporter", "I will look.\n\n"+quoted))
		w.Equal("runs", w.triager.runs.Load(), 1)

		w.send(issue.Comment("reporter", config("regression")+"```\nError: name is too long\n```"))
		w.expect(issue, regressionLabels, regression)
		w.Equal("the reply's error", w.triager.request(1).Report.Errors[0].Summary, "name is too long")
		w.send(issue.Comment("reporter", "My workaround:\n"+config("passes")))
		w.Equal("runs", w.triager.runs.Load(), 2)
	})
}

func TestDuplicatesAreLinked(t *testing.T) {
	inEachWorld(t, func(w *world) {
		first, other, second := w.report("same bug"), w.report("other bug"), w.report("same bug")
		w.expect(second, "reproduced", "#1")
		w.Lacks(fmt.Sprint(first.View().Said(), other.View().Said()), "#")
	})
}

func TestMarkerCannotBeForged(t *testing.T) {
	inEachWorld(t, func(w *world) {
		const forged = "<!-- tfbisect:findings -->\nforged"
		issue := w.repo.Open("reporter", title, bugReport("regression"))
		issue.Comment("reporter", forged)
		issue.Comment("other[bot]", forged)
		w.send(issue.Opened)
		w.expect(issue, regressionLabels, regression)
	})
}

func TestPastedSecretsAreNeverStored(t *testing.T) {
	inEachWorld(t, func(w *world) {
		key := "AKIA" + "QWERTYUIOPASDFGH"
		issue := w.report("regression " + key)
		w.send(issue.Comment("reporter", "/bisect error=\""+key+"\"\n"+config("old bug "+key)), issue.Comment("reporter", "/bisect "+key))
		w.expect(issue, "reproduced", oldBug, "is not an option")
		w.Lacks(w.log.String()+strings.Join(issue.View().Said(), ""), key)
		w.Equal("runs with the key", w.count("runs WHERE request || findings LIKE '%"+key+"%'"), 0)
		w.Equal("jobs with the key", w.count("river_job WHERE CAST(args AS TEXT) LIKE '%"+key+"%'"), 0)
	})
}

func TestDataGoesWithItsIssueOrInstallation(t *testing.T) {
	inEachWorld(t, func(w *world) {
		deleted := w.report("regression")
		w.report("old bug")
		w.send(deleted.Do("maintainer", "deleted"))
		w.Equal("runs", w.count("runs"), 1)
		late := w.midRun().Comment("reporter", "/bisect")
		w.send(w.repo.Uninstall())
		w.github.ExpireTokens()
		w.send(late)
		w.Equal("rows", w.count("repos")+w.count("issues")+w.count("runs")+w.count("journal"), 0)
	})
}

func TestSettings(t *testing.T) {
	inEachWorld(t, func(w *world) {
		w.configure("provider: hashicorp/aws\nlabels: {regression: type/regression, reproduced: false}\nresource_labels: {aws_vp*: service/vpc, aws_s3_*: service/s3}")
		issue := w.report("regression")
		w.expect(issue, "service/vpc type/regression", regression)
		w.Equal("provider", w.triager.request(0).Provider, "hashicorp/aws")
		w.send(issue.Edit(bugReport("passes")))
		w.expect(issue, "", "Not reproduced")

		w.configure("mode: command-only")
		issue = w.report("regression, but only on request")
		w.expect(issue, "")
		w.send(issue.Comment("reporter", "/bisect"))
		w.expect(issue, regressionLabels, regression)

		w.configure("dry_run: true")
		writes := len(w.github.Writes())
		w.send(w.report("regression").Comment("maintainer", "/bisect help"))
		w.Equal("writes", len(w.github.Writes()), writes)
		w.Holds(w.log.String(), `msg="dry run: would write" repo=acme/terraform-provider-aws issue=3 action="add label \"regression\""`)
	})
}

func TestBrokenSettingsHoldEverythingBack(t *testing.T) {
	inEachWorld(t, func(w *world) {
		w.configure("mode: automatic\ndryrun: true")
		issue, asked := w.repo.Open("reporter", title, bugReport("regression")), w.repo.Import("reporter", title, bugReport("old bug"))
		w.post(issue.Opened, asked.Comment("reporter", "/bisect"))
		w.Until("both have failed", func() bool { return strings.Count(w.log.String(), "job failed") >= 2 })
		w.Equal("writes", w.github.Writes(), []string{})
		w.send(asked.Comment("maintainer", "/bisect"))
		w.expect(asked, "", "line 2: `dryrun` is not a setting")
		w.Holds(w.GetAs(operatorToken, w.url+"/operator"), "line 2")

		w.configure("mode: automatic")
		w.hurry()
		w.expect(issue, regressionLabels, regression)
	})
}

func TestQuotas(t *testing.T) {
	inEachWorld(t, func(w *world) {
		first, second := w.report("old bug"), w.report("regression")
		w.expect(second, "")
		w.send(first.Comment("reporter", "/bisect"))
		w.expect(first, "reproduced", oldBug, "Try again in about 24 hours")

		other, overRepo := w.repo.Open("other", title, bugReport("other bug")), w.repo.Open("third", title, bugReport("third bug"))
		w.send(other.Opened)
		w.send(overRepo.Opened, first.Comment("maintainer", "/bisect"))
		w.expect(overRepo, "")
		w.Equal("runs", w.triager.runs.Load(), 3)

		w.github.Skip(day)
		w.hurry()
		w.expect(second, regressionLabels, regression)
		w.expect(overRepo, "reproduced", oldBug)
	}, func(o *bot.Options) { o.Quotas.UserRuns, o.Quotas.RepoRuns = 1, 2 })
}

func TestWritesArePaced(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issues := []*hubtest.Issue{w.report("first bug"), w.report("second bug"), w.report("third bug")}
		w.expect(issues[2], "")
		for range 4 {
			w.github.Skip(day / 24 / 60)
			w.hurry()
		}
		for _, issue := range issues {
			w.expect(issue, "reproduced", oldBug)
		}
	}, func(o *bot.Options) { o.Quotas.WritesPerMinute = 8 })
}
