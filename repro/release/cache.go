package release

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
)

// A cache is a folder that several processes share:
//
//	releases/NAME/  an executable, the files derived from it, and its receipt
//	tools/NAME/     a conda environment and its receipt
//	lists/          what the sources offer
//	work/NAME/      a download in progress, or the debris of a killed one
//	locks/          empty files, which are never removed
//
// Whoever uses a release shares the lock NAME.use, and eviction takes it alone.
// Whoever fills work/NAME holds NAME.work. The kernel frees the locks of a
// process that dies.
type cache struct {
	root    string
	limit   int64
	flights flights
	// downloads lets one download wait for this process's others, and have the disk to itself.
	downloads *semaphore.Weighted
}

const allDownloads = math.MaxInt64

func newCache(root string, limit int64) *cache {
	return &cache{root: root, limit: limit, downloads: semaphore.NewWeighted(allDownloads)}
}

// lockPoll is how often a held lock is tried again: flock(2) cannot be cancelled.
const lockPoll = 10 * time.Millisecond

func (c *cache) path(parts ...string) string {
	return filepath.Join(c.root, filepath.Join(parts...))
}

func (c *cache) lockFile(name string) *flock.Flock { return flock.New(c.path("locks", name)) }

// acquire waits for a lock, given its TryLockContext or TryRLockContext method.
func (c *cache) acquire(ctx context.Context, try func(context.Context, time.Duration) (bool, error)) error {
	if err := os.MkdirAll(c.path("locks"), 0o755); err != nil {
		return err
	}
	_, err := try(ctx, lockPoll)
	return err
}

// A builder makes something, and is given an empty folder to work in.
type builder func(ctx context.Context, dir string) error

// ensure runs build in an empty folder unless done holds, once however many
// goroutines and processes ask.
func (c *cache) ensure(ctx context.Context, name string, done func() bool, build builder) error {
	if done() {
		return nil
	}
	defer c.removeDebris()
	return c.buildOnce(ctx, name, done, build)
}

// buildOnce is ensure, but leaves the folder of a success for the caller to remove.
func (c *cache) buildOnce(ctx context.Context, name string, done func() bool, build builder) error {
	return c.flights.do(ctx, name, func(ctx context.Context) error {
		lock := c.lockFile(name + ".work")
		if err := c.acquire(ctx, lock.TryLockContext); err != nil {
			return err
		}
		defer lock.Close()
		if done() {
			return nil
		}
		c.removeDebris()
		for {
			err := inEmptyFolder(ctx, c.path("work", name), build)
			if !errors.Is(err, errDiskFull) || !c.makeRoom() {
				return err
			}
		}
	})
}

func inEmptyFolder(ctx context.Context, dir string, build builder) error {
	if err := makeEmpty(dir); err != nil {
		return err
	}
	err := build(ctx, dir)
	if err != nil {
		_ = os.RemoveAll(dir) // What this leaves is debris for the next download.
	}
	return err
}

func makeEmpty(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}

// removeUnlocked removes a folder unless somebody holds its lock. The receipt
// goes first, so that what a kill leaves behind does not look complete.
func (c *cache) removeUnlocked(dir, lockName string) bool {
	lock := c.lockFile(lockName)
	if free, _ := lock.TryLock(); !free {
		return false
	}
	defer lock.Close()
	_ = os.Remove(string(receiptIn(dir)))
	return os.RemoveAll(dir) == nil
}

func (c *cache) removeDebris() {
	for _, name := range c.names("work", ".work") {
		c.removeUnlocked(c.path("work", name), name+".work")
	}
}

// trim brings the cache within its limit, as far as releases in use allow.
func (c *cache) trim() {
	entries, total := c.usage()
	c.evict(entries, total-c.limit)
}

// makeRoom is for a disk that fills before the cache does. It frees enough for
// the largest release, and reports whether it freed anything.
func (c *cache) makeRoom() bool {
	entries, _ := c.usage()
	return c.evict(entries, LargestDownload) > 0
}

// evict removes the least recently used releases that are not in use.
func (c *cache) evict(entries []entry, bytes int64) (freed int64) {
	slices.SortFunc(entries, func(a, b entry) int { return a.used.Compare(b.used) })
	for _, e := range entries {
		if freed < bytes && c.removeUnlocked(c.path("releases", e.name), e.name+".use") {
			freed += e.size
		}
	}
	return freed
}

type entry struct {
	name string
	size int64
	used time.Time
}

// usage returns the cached releases, and the bytes of all that the cache keeps.
func (c *cache) usage() (entries []entry, total int64) {
	for _, name := range c.names("releases", ".use") {
		dir := c.path("releases", name)
		e := entry{name: name, size: sizeOf(dir)}
		if info, err := os.Stat(string(receiptIn(dir))); err == nil {
			e.used = info.ModTime()
		}
		entries = append(entries, e)
		total += e.size
	}
	for _, name := range c.names("tools", ".work") {
		size, _ := receiptIn(c.path("tools", name)).read()
		total += size
	}
	return entries, total + sizeOf(c.path("lists"))
}

// names lists what tfbisect made in a folder of the cache, and knows it by its
// lock. Anything else there is the user's, and is never counted or removed.
func (c *cache) names(dir, lockSuffix string) (names []string) {
	entries, _ := os.ReadDir(c.path(dir))
	for _, e := range entries {
		if exists(c.path("locks", e.Name()+lockSuffix)) {
			names = append(names, e.Name())
		}
	}
	return names
}

// sizeOf passes over files that another process removes meanwhile.
func sizeOf(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, d fs.DirEntry, _ error) error {
		if d != nil && d.Type().IsRegular() {
			if info, err := d.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
