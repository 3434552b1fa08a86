package bot_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tfbisect/tfbisect/bot"
	"github.com/tfbisect/tfbisect/bot/hub/hubtest"
	"github.com/tfbisect/tfbisect/bot/store/storetest"
)

func TestDuplicateAndShuffledDeliveries(t *testing.T) {
	inEachWorld(t, func(w *world) {
		var deliveries []*hubtest.Delivery
		var edited, retracted []*hubtest.Issue
		for i := range 3 {
			a, b := w.repo.Open("reporter", title, bugReport("passes")), w.repo.Open("other", title, bugReport("old bug"))
			deliveries = append(deliveries,
				a.Opened, a.Edit(bugReport("old bug")), a.Edit(bugReport(fmt.Sprint("regression ", i))), a.Comment("reporter", "/bisect help"),
				b.Opened, b.Comment("maintainer", "/bisect"), b.Comment("maintainer", "/bisect retract"), b.Comment("other", "/bisect"))
			edited, retracted = append(edited, a), append(retracted, b)
		}
		deliveries = append(deliveries, deliveries...)
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(deliveries), func(i, j int) { deliveries[i], deliveries[j] = deliveries[j], deliveries[i] })
		w.send(deliveries...)
		w.Equal("events", w.count("river_job WHERE kind = 'event'"), len(deliveries)/2)
		for i := range edited {
			said := edited[i].View().Said()
			w.Equal("comments", len(said), 2)
			w.Holds(fmt.Sprint(said), regression, "| `retract` |")
			w.Equal("labels", append(edited[i].View().Labels, retracted[i].View().Labels...), "["+regressionLabels+"]")
			w.Holds(fmt.Sprint(retracted[i].View().Said()), "run it again")
			w.Lacks(fmt.Sprint(retracted[i].View().Said()), oldBug)
		}
	})
}

func TestMissedDeliveriesAreFetched(t *testing.T) {
	inEachWorld(t, func(w *world) {
		delivered := w.report("old bug")
		w.stop()
		missed := w.repo.Open("reporter", title, bugReport("regression"))
		for range 120 { // They push it to the second page.
			missed.Do("maintainer", "milestoned")
		}
		delivered.Comment("reporter", "/bisect help")
		w.github.Skip(2 * day)
		w.work()
		w.settle()
		w.send(missed.Opened)
		w.expect(missed, regressionLabels, regression)
		w.expect(delivered, "reproduced", oldBug, "| `retract` |")
		w.Equal("runs", w.triager.runs.Load(), 2)
	})
}

func TestErrorAfterAWriteThatSucceeded(t *testing.T) {
	inEachWorld(t, func(w *world) {
		lie := func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			rw.WriteHeader(http.StatusInternalServerError)
		}
		var issue *hubtest.Issue
		for _, write := range []string{"/labels", "/reactions", "/comments"} {
			lied := w.once(http.MethodPost, write, lie)
			issue = w.report("regression at " + write)
			w.expect(issue, regressionLabels, regression)
			w.Equal("lied about "+write, lied.Load(), true)
		}
		w.once(http.MethodPost, "/comments", lie)
		w.send(issue.Comment("reporter", "/bisect help"))
		w.expect(issue, regressionLabels, regression, "| `retract` |")
	})
}

func TestRateLimitAndExpiredToken(t *testing.T) {
	inEachWorld(t, func(w *world) {
		limited := w.once(http.MethodPost, "/comments", func(rw http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.github.ExpireTokens()
			rw.Header().Set("Retry-After", "1")
			rw.WriteHeader(http.StatusForbidden)
			fmt.Fprint(rw, `{"message": "You have exceeded a secondary rate limit."}`)
		})
		w.expect(w.report("regression"), regressionLabels, regression)
		w.Equal("limited", limited.Load(), true)

		w.github.SetRemaining(0)
		issue := w.repo.Open("reporter", title, bugReport("old bug"))
		w.post(issue.Opened)
		w.Until("a job waits", func() bool {
			return w.count("river_job WHERE kind = 'event' AND scheduled_at > created_at AND attempt = 0 AND attempted_at IS NOT NULL") > 0
		})
		w.github.SetRemaining(5000)
		w.settle()
		w.expect(issue, "reproduced", oldBug)
		w.Lacks(w.log.String(), "job failed")
	})
}

func TestIssueChangesInMidRun(t *testing.T) {
	inEachWorld(t, func(w *world) {
		locked, deleted, moved, closed := w.midRun(), w.midRun(), w.midRun(), w.midRun()
		locked.Do("maintainer", "locked")
		deleted.Do("maintainer", "deleted")
		closed.Do("reporter", "closed")
		arrived, transferred := moved.Transfer(w.github.AddRepo(hubtest.Owner + "/terraform-provider-awscc"))
		w.finishRuns()
		w.expect(locked, "")
		w.expect(deleted, "")
		w.expect(arrived, "")
		w.expect(closed, regressionLabels)
		w.Equal("issues that are kept", w.count("issues"), 2)

		w.send(locked.Do("maintainer", "unlocked"), arrived.Opened, transferred)
		w.expect(locked, regressionLabels, regression)
		w.expect(arrived, regressionLabels, regression)
		w.Lacks(w.log.String(), "job failed")
	}, func(o *bot.Options) { o.Runs = 4 })
}

func TestIssueIsLockedJustBeforeTheComment(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issue := w.repo.Open("reporter", title, bugReport("old bug"))
		w.once(http.MethodPost, "/comments", func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
			issue.Do("maintainer", "locked")
			next.ServeHTTP(rw, r)
		})
		w.send(issue.Opened)
		w.expect(issue, "")
		w.send(issue.Do("maintainer", "unlocked"))
		w.expect(issue, "reproduced", oldBug)
	})
}

func TestRepositoryIsRenamedInMidRun(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issue := w.midRun()
		w.repo.Rename(hubtest.Owner + "/renamed")
		w.finishRuns()
		w.expect(issue, regressionLabels, regression)
	})
}

func TestCleanStopHandsRunsBack(t *testing.T) {
	inEachWorld(t, func(w *world) {
		issue := w.midRun()
		w.stop()
		w.Equal("jobs handed back without loss", w.count("river_job WHERE kind = 'run' AND state = 'available' AND attempt = 0"), 1)
		w.Equal("leases", w.count("leases"), 0)
		w.work()
		w.finishRuns()
		w.expect(issue, regressionLabels, regression)
	})
}

func TestRunsWaitForABrokenSandbox(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	w.triager.sandboxBroken.Store(true)
	w.work()
	issue := w.report("regression")
	w.Holds(w.Get(w.url+"/readyz"), "503", "the sandbox cannot start")
	w.Holds(w.Get(w.url+"/healthz"), "200")

	w.triager.sandboxBroken.Store(false)
	w.github.Skip(day)
	w.hurry()
	w.expect(issue, regressionLabels, regression)
	w.Holds(w.Get(w.url+"/readyz"), "200")
	w.Lacks(w.log.String(), "job failed")
}
