package release

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// smallDisk is a source whose downloads fit only while the cache is empty.
type smallDisk struct{ cache *cache }

func (smallDisk) origin(Release) string { return "test" }

func (smallDisk) list(context.Context, Product) ([]offer, error) {
	return []offer{{Version: "1.0.0"}, {Version: "2.0.0"}}, nil
}

func (d smallDisk) fetch(_ context.Context, p Product, _ offer, dir string) error {
	if entries, _ := d.cache.usage(); len(entries) > 0 {
		return errDiskFull
	}
	return os.WriteFile(filepath.Join(dir, p.command()), []byte("executable"), 0o644)
}

func TestFullDiskEvictsWhatIsNotInUse(t *testing.T) {
	c := newCache(t.TempDir(), DefaultCacheLimit)
	store := &Store{cache: c, sourceOf: func(Product) source { return smallDisk{c} }}
	first, err := store.Get(t.Context(), Release{Terraform, "1.0.0"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = store.Get(t.Context(), Release{Terraform, "2.0.0"})
	if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "--cache") {
		t.Errorf("got %v while the first release is in use", err)
	}

	first.Close()
	second, err := store.Get(t.Context(), Release{Terraform, "2.0.0"})
	if err != nil {
		t.Fatal(err)
	}
	second.Close()
}

// narrowDisk is a source of which only one download fits at a time.
type narrowDisk struct {
	smallDisk
	running, refused atomic.Int64
}

func (d *narrowDisk) fetch(_ context.Context, p Product, _ offer, dir string) error {
	defer d.running.Add(-1)
	if d.running.Add(1) > 1 {
		d.refused.Add(1)
		return errDiskFull
	}
	time.Sleep(time.Second)
	return os.WriteFile(filepath.Join(dir, p.command()), []byte("executable"), 0o644)
}

func TestDownloadsThatFillTheDiskTogetherTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &narrowDisk{}
		store := &Store{cache: newCache(t.TempDir(), DefaultCacheLimit), sourceOf: func(Product) source { return disk }}
		var users sync.WaitGroup
		for _, version := range []string{"1.0.0", "2.0.0"} {
			users.Go(func() {
				binary, err := store.Get(t.Context(), Release{Terraform, version})
				if err != nil {
					t.Error(err)
					return
				}
				t.Cleanup(func() { binary.Close() })
			})
		}
		if users.Wait(); disk.refused.Load() != 1 {
			t.Errorf("the disk was full %d times, want once", disk.refused.Load())
		}
	})
}
