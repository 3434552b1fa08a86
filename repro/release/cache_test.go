package release_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tfbisect/tfbisect/repro/release"
)

// TestMain doubles as the other process of the tests that need one: it takes
// null 1.0.0 from a source, says so, and holds it until it is killed.
func TestMain(m *testing.M) {
	if cache := os.Getenv("HOLDER_CACHE"); cache != "" {
		store := must(release.Open(release.Options{Cache: cache, Source: os.Args[1], RegistryURL: os.Args[2]}))
		binary := must(store.Get(context.Background(), null("1.0.0")))
		defer binary.Close()
		fmt.Println("holding")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

type holder struct {
	cmd *exec.Cmd
	out *bufio.Reader
}

func startHolder(t *testing.T, cache, source, registry string) holder {
	cmd := exec.CommandContext(t.Context(), os.Args[0], source, registry)
	cmd.Env = append(os.Environ(), "HOLDER_CACHE="+cache)
	must(cmd.StdinPipe())
	h := holder{cmd, bufio.NewReader(must(cmd.StdoutPipe()))}
	check(t, cmd.Start())
	t.Cleanup(h.kill)
	return h
}

func (h holder) waitUntilHolding() { must(h.out.ReadString('\n')) }

func (h holder) kill() {
	_ = h.cmd.Process.Kill()
	_ = h.cmd.Wait()
}

func debris(cache string) []string { return must(filepath.Glob(filepath.Join(cache, "work", "*"))) }

const releaseSize = 100_000

// roomForTwo is a limit that holds two releases of sizedSite and the lists.
const roomForTwo = 2.5 * releaseSize

// sizedSite has the releases 1.0.0 to 6.0.0 of null.
func sizedSite(t *testing.T) *site {
	site := newSite(t, newSigner(0))
	for major := 1; major <= 6; major++ {
		site.publishNull(fmt.Sprint(major, ".0.0"), bytes.Repeat([]byte{byte(major)}, releaseSize))
	}
	return site
}

func wantCached(t *testing.T, store *release.Store, want ...string) {
	t.Helper()
	got := slices.DeleteFunc(must(store.Versions(t.Context(), "hashicorp/null")), func(v string) bool {
		return !store.Has(null(v))
	})
	if !slices.Equal(got, want) {
		t.Errorf("the cache holds %q, want %q", got, want)
	}
}

// stall makes each download stop half way until the gate is closed.
func stall(s *site) (begun, gate chan struct{}) {
	begun, gate = make(chan struct{}, 100), make(chan struct{})
	s.serveArchives(func(w http.ResponseWriter, r *http.Request, archive []byte) {
		_, _ = w.Write(archive[:len(archive)/2])
		begun <- struct{}{}
		select {
		case <-gate:
			_, _ = w.Write(archive[len(archive)/2:])
		case <-r.Context().Done():
		}
	})
	return begun, gate
}

func TestLeastRecentlyUsedGoesFirst(t *testing.T) {
	store := sizedSite(t).open(t, release.Options{CacheLimit: roomForTwo})
	for _, version := range []string{"1.0.0", "2.0.0", "1.0.0", "3.0.0"} {
		content(t, store, null(version))
	}
	wantCached(t, store, "1.0.0", "3.0.0")
	s := store.Stats()
	if s.Hits != 1 || s.Misses != 3 || s.Releases != 2 || s.Bytes < 2*releaseSize || s.Bytes > s.Limit {
		t.Errorf("got %+v", s)
	}
}

func TestReleaseInUseByAnotherProcessStays(t *testing.T) {
	site, cache := sizedSite(t), t.TempDir()
	other := startHolder(t, cache, release.Registry, site.URL)
	other.waitUntilHolding()
	store := site.open(t, release.Options{Cache: cache, CacheLimit: roomForTwo})
	content(t, store, null("2.0.0"))
	content(t, store, null("3.0.0"))
	wantCached(t, store, "1.0.0", "3.0.0")

	other.kill()
	content(t, store, null("4.0.0"))
	wantCached(t, store, "3.0.0", "4.0.0")
}

func TestCacheSurvivesRandomUse(t *testing.T) {
	site, cache := sizedSite(t), t.TempDir()
	open := func() *release.Store { return site.open(t, release.Options{Cache: cache, CacheLimit: roomForTwo}) }
	var users sync.WaitGroup
	for seed := range uint64(4) {
		users.Go(func() {
			store, random := open(), rand.New(rand.NewPCG(seed, 0))
			for range 30 {
				major := 1 + random.IntN(6)
				got := content(t, store, null(fmt.Sprint(major, ".0.0")))
				if bytes.Count(got, []byte{byte(major)}) != releaseSize {
					t.Errorf("release %d is damaged", major)
				}
			}
		})
	}
	users.Wait()
	if s := open().Stats(); s.Bytes > s.Limit || len(debris(cache)) > 0 {
		t.Errorf("at rest the cache has %+v and %q", s, debris(cache))
	}
}

func TestOneDownloadForAllWhoAsk(t *testing.T) {
	site, cache := sizedSite(t), t.TempDir()
	begun, gate := stall(site)
	var events []release.Download
	record := func(d release.Download) { events = append(events, d) }
	store := site.open(t, release.Options{Cache: cache, Progress: record})
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() { content(t, store, null("1.0.0")) })
	}
	<-begun
	other := startHolder(t, cache, release.Registry, site.URL)
	close(gate)
	users.Wait()
	other.waitUntilHolding()

	want := []release.Download{{Name: "hashicorp/null 1.0.0"}, {Name: "hashicorp/null 1.0.0", Done: true}}
	if site.count(".zip") != 1 || site.count("/versions") != 1 || !slices.Equal(events, want) {
		t.Errorf("got %d downloads, %d lists and the events %v", site.count(".zip"), site.count("/versions"), events)
	}
}

func TestDownloadEndsWhenNobodyWaits(t *testing.T) {
	site, cache := sizedSite(t), t.TempDir()
	begun, _ := stall(site)
	store := site.open(t, release.Options{Cache: cache})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-begun
		cancel()
	}()
	if _, err := store.Get(ctx, null("1.0.0")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if store.Has(null("1.0.0")) || len(debris(cache)) > 0 {
		t.Error("the download left something behind")
	}
}

func TestKilledDownloadLeavesOnlyDebris(t *testing.T) {
	site, cache := sizedSite(t), t.TempDir()
	begun, gate := stall(site)
	other := startHolder(t, cache, release.Registry, site.URL)
	<-begun
	other.kill()
	close(gate)
	store := site.open(t, release.Options{Cache: cache})
	if store.Has(null("1.0.0")) || len(debris(cache)) != 1 {
		t.Fatalf("the cache has the release, or the debris %q", debris(cache))
	}
	content(t, store, null("2.0.0"))
	if left := debris(cache); len(left) > 0 {
		t.Errorf("the next download left %q", left)
	}
}

func TestShortExecutableIsFetchedAgain(t *testing.T) {
	store := sizedSite(t).open(t, release.Options{})
	binary := must(store.Get(t.Context(), null("1.0.0")))
	check(t, errors.Join(os.Truncate(binary.Path, 10), binary.Close()))
	if got := content(t, store, null("1.0.0")); len(got) != releaseSize {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestUsersOwnFilesInTheCacheFolderStay(t *testing.T) {
	cache := t.TempDir()
	own := []string{filepath.Join(cache, "work", "project", "notes"), filepath.Join(cache, "releases", "v1", "notes")}
	for _, path := range own {
		write(t, path, []byte("mine"))
	}
	content(t, sizedSite(t).open(t, release.Options{Cache: cache, CacheLimit: 1}), null("1.0.0"))
	for _, path := range own {
		_, err := os.Stat(path)
		check(t, err)
	}
}

func TestDerivedFileIsBuiltOnceAndEvictedWithItsBinary(t *testing.T) {
	store := sizedSite(t).open(t, release.Options{CacheLimit: roomForTwo})
	binary := must(store.Get(t.Context(), null("1.0.0")))
	broken := errors.New("broken")
	_, err := binary.Derived(t.Context(), "schema", func(w io.Writer) error {
		must(io.WriteString(w, "half"))
		return broken
	})
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}

	var builds atomic.Int32
	derive := func() string {
		return must(binary.Derived(t.Context(), "schema", func(w io.Writer) error {
			builds.Add(1)
			_, err := w.Write(make([]byte, releaseSize))
			return err
		}))
	}
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() { derive() })
	}
	users.Wait()
	path := derive()
	if size := must(os.Stat(path)).Size(); builds.Load() != 1 || size != releaseSize {
		t.Errorf("got %d builds and %d bytes", builds.Load(), size)
	}
	check(t, os.Truncate(path, releaseSize/2))
	if size := must(os.Stat(derive())).Size(); size != releaseSize {
		t.Errorf("got %d bytes of a file that was left short", size)
	}

	check(t, binary.Close())
	content(t, store, null("2.0.0"))
	wantCached(t, store, "2.0.0")
	if _, err := os.Stat(path); err == nil {
		t.Error("the derived file outlived its binary")
	}
}

func TestCacheThatIsAFileIsExplained(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "file")
	write(t, cache, nil)
	_, err := sizedSite(t).open(t, release.Options{Cache: cache}).Get(t.Context(), null("1.0.0"))
	wantError(t, err, cache, "--cache")
}
