// Package storetest gives tests an empty database of each kind. PostgreSQL is
// the real server, from conda-forge, and lives as long as the test binary.
package storetest

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tfbisect/tfbisect/bot/bottest"
	"github.com/tfbisect/tfbisect/bot/store"
)

// Each runs a test twice in parallel, on SQLite and on PostgreSQL.
func Each(t *testing.T, test func(t *testing.T, database string)) {
	t.Helper()
	t.Parallel()
	for name, database := range map[string]func(testing.TB) string{"sqlite": SQLite, "postgres": Postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, database(t))
		})
	}
}

// Migrating takes longer than most tests, so it is done once and copied.
func migrate(database string) error {
	s, err := store.Open(context.Background(), store.Options{Database: database})
	if err == nil {
		s.Close()
	}
	return err
}

var migratedFile = sync.OnceValue(func() []byte {
	folder := bottest.Must(os.MkdirTemp("", "sqlite"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "tfbisect.db")
	bottest.Check(migrate(path))
	return bottest.Must(os.ReadFile(path))
})

// SQLite returns the path of a new database.
func SQLite(tb testing.TB) string {
	path := filepath.Join(tb.TempDir(), "tfbisect.db")
	bottest.Check(os.WriteFile(path, migratedFile(), 0o600))
	return path
}

// Postgres returns the URL of a new database. The package's TestMain must use M.
func Postgres(tb testing.TB) string { return copyOf(tb, template) }

// BlankPostgres is Postgres without the tables.
func BlankPostgres(tb testing.TB) string { return copyOf(tb, "template0") }

func copyOf(tb testing.TB, original string) string {
	tb.Helper()
	if err := started(); err != nil {
		tb.Fatalf("cannot start PostgreSQL: %v", err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	bottest.Check(server.exec("CREATE DATABASE " + name + " TEMPLATE " + original))
	return server.url(name)
}

// M is a package's tests.
type M struct{ *testing.M }

// Run runs them, and then stops PostgreSQL if they started it.
func (m M) Run() int {
	defer server.stop()
	return m.M.Run()
}

// Open opens a store for the length of a test.
func Open(tb testing.TB, o store.Options) *store.Store {
	tb.Helper()
	s, err := store.Open(tb.Context(), o)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.Close)
	return s
}
