package release

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// A slot is the place of one release in the cache.
type slot struct{ name, dir, file string }

func (c *cache) slot(name, file string) slot {
	return slot{name: name, dir: c.path("releases", name), file: c.path("releases", name, file)}
}

func (s *Store) slotOf(r Release) slot {
	return s.cache.slot(r.Product.fileName()+"_"+r.Version+"_"+s.sourceOf(r.Product).origin(r), r.Product.command())
}

func (s slot) isFilled() bool { return receiptIn(s.dir).covers(s.file) }

// A fetcher makes a file below an empty folder, and returns its path.
type fetcher func(ctx context.Context, dir string) (string, error)

// A use keeps a slot from being evicted until it is closed.
type use struct {
	lock    *flock.Flock
	tidying sync.WaitGroup
}

func (u *use) Close() error {
	u.tidying.Wait()
	return u.lock.Close()
}

// hold begins a use of a slot. An empty one is filled first.
func (c *cache) hold(ctx context.Context, s slot, fetch fetcher) (*use, error) {
	u := &use{lock: c.lockFile(s.name + ".use")}
	if err := c.acquire(ctx, u.lock.TryRLockContext); err != nil {
		return nil, err
	}
	if !s.isFilled() {
		err := c.download(ctx, s, fetch, 1)
		if errors.Is(err, errDiskFull) { // perhaps with other downloads, some of them mere guesses
			err = c.download(ctx, s, fetch, allDownloads)
		}
		// Removing an archive can wait seconds for a busy disk, which a probe need not.
		u.tidying.Go(c.removeDebris)
		if err != nil {
			_ = u.Close()
			return nil, err
		}
	}
	// A use that is not recorded only makes the slot an earlier victim.
	_ = os.Chtimes(string(receiptIn(s.dir)), time.Time{}, time.Now())
	return u, nil
}

// download fills a slot once it has its share of the downloads.
func (c *cache) download(ctx context.Context, s slot, fetch fetcher, share int64) error {
	if err := c.downloads.Acquire(ctx, share); err != nil {
		return err
	}
	defer c.downloads.Release(share)
	return c.buildOnce(ctx, s.name, s.isFilled, func(ctx context.Context, dir string) error {
		defer c.trim()
		file, err := fetch(ctx, dir)
		if err != nil {
			return err
		}
		return s.fill(file)
	})
}

// fill moves a file into the slot.
func (s slot) fill(file string) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if err := os.Chmod(file, 0o755); err != nil {
		return err
	}
	if err := makeEmpty(s.dir); err != nil {
		return err
	}
	if err := os.Rename(file, s.file); err != nil {
		return err
	}
	return receiptIn(s.dir).write(info.Size())
}
