// Package bottest has the checks that the tests of the App, its store and its commands share.
package bottest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// Check panics on an error that a test does not expect. Unlike Fatal, that works in any goroutine.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must is Check for a call that has a result.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// T is a test or a benchmark with checks.
type T struct{ testing.TB }

// Until waits for a condition. It has no limit of its own, which a busy machine
// would pass: it gives up just before go test does, so that logs are still shown.
func (t T) Until(what string, holds func() bool) {
	t.Helper()
	var deadline time.Time
	if test, ok := t.TB.(*testing.T); ok {
		deadline, _ = test.Deadline()
	}
	// The pauses grow, so that on a slow machine looking does not crowd out the work.
	for start := time.Now(); !holds(); time.Sleep(min(30*time.Millisecond+time.Since(start)/10, 250*time.Millisecond)) {
		if !deadline.IsZero() && time.Until(deadline) < 10*time.Second {
			t.Fatal("timed out until " + what)
		}
	}
}

// Equal compares two values as they print.
func (t T) Equal(what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v; want %v", what, got, want)
	}
}

// Holds checks that a text has each of the parts.
func (t T) Holds(text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.4000s", part, text)
		}
	}
}

// Lacks checks that a text has none of the parts.
func (t T) Lacks(text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.4000s", part, text)
		}
	}
}

// Get returns the status and the body of a page.
func (t T) Get(url string) string { return t.GetAs("", url) }

// GetAs is Get with a bearer token.
func (t T) GetAs(token, url string) string {
	request := Must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	Check(err)
	defer response.Body.Close()
	return response.Status + "\n" + string(Must(io.ReadAll(response.Body)))
}
