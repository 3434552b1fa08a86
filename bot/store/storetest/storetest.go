// Package storetest gives tests an empty database of each kind. PostgreSQL is
// the real server, from conda-forge, and lives as long as the test binary.
package storetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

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

// SQLite returns the path of a new database.
func SQLite(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "tfbisect.db")
}

// Postgres returns the URL of a new database. The package's TestMain must use M.
func Postgres(tb testing.TB) string {
	tb.Helper()
	if err := started(); err != nil {
		tb.Fatalf("cannot start PostgreSQL: %v", err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	if err := server.exec("CREATE DATABASE " + name); err != nil {
		tb.Fatal(err)
	}
	return server.url(name)
}

// M is a package's tests.
type M struct{ *testing.M }

// Run runs them, and then stops PostgreSQL if they started it.
func (m M) Run() int {
	defer server.stop()
	return m.M.Run()
}

// A cluster listens only on a socket in its own private folder.
type cluster struct {
	folder  string
	process *exec.Cmd
}

var (
	server  cluster
	started = sync.OnceValue(server.start)
)

func (c *cluster) start() error {
	bin, err := install()
	if err != nil {
		return err
	}
	if c.folder, err = os.MkdirTemp("", "postgres"); err != nil {
		return err
	}
	data := filepath.Join(c.folder, "data")
	if err := run(unprivileged(filepath.Join(bin, "initdb"), "-D", data, "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")); err != nil {
		return err
	}
	process := unprivileged(filepath.Join(bin, "postgres"), "-D", data, "-k", c.folder, "-h", "", "-F", "-N", "400")
	if err := process.Start(); err != nil {
		return err
	}
	c.process = process
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if err := c.exec("SELECT 1"); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

func (c *cluster) stop() {
	if c.process != nil && c.process.Process.Signal(os.Interrupt) == nil {
		_ = c.process.Wait() // Its data is thrown away.
	}
	_ = os.RemoveAll(c.folder)
}

func (c *cluster) url(database string) string {
	return "postgres://test@/" + database + "?host=" + url.QueryEscape(c.folder)
}

func (c *cluster) exec(statement string) error {
	db, err := sql.Open("pgx", c.url("postgres"))
	if err != nil {
		return err
	}
	_, err = db.ExecContext(context.Background(), statement)
	return errors.Join(err, db.Close())
}

// install returns the folder of PostgreSQL's programs, in the user's cache.
func install() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "tfbisect-test-postgres")
	lock := flock.New(prefix + ".lock") // Packages are tested at the same time.
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	bin, complete := filepath.Join(prefix, "bin"), filepath.Join(prefix, "complete")
	if _, err := os.Stat(complete); err == nil {
		return bin, nil
	}
	err = errors.Join(os.RemoveAll(prefix), run(exec.CommandContext(context.Background(),
		"micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", "postgresql")))
	if err != nil {
		return "", err
	}
	return bin, os.WriteFile(complete, nil, 0o600)
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd.Path, err, output)
	}
	return nil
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
