// Package releasetest gives tests real binaries.
package releasetest

import (
	"os"
	"testing"

	"github.com/tfbisect/tfbisect/repro/release"
)

// Store returns a store of conda-forge's releases. It uses the same cache as
// the command does, so a release is downloaded once for all tests and runs.
func Store(t testing.TB) *release.Store {
	t.Helper()
	store, err := release.Open(release.Options{Source: release.CondaForge, Cache: os.Getenv("TFBISECT_CACHE")})
	if err != nil {
		t.Fatal(err)
	}
	return store
}
