package release

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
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
	c := &cache{root: t.TempDir(), limit: DefaultCacheLimit}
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
