package release

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// DefaultCacheLimit holds all that one search needs, even among the AWS provider's releases of 1.3 GB.
	DefaultCacheLimit = 30e9
	// LargestDownload is room for a release of the AWS provider and its archive.
	LargestDownload = 2e9
)

// Options configure a Store. The zero value is the default of each.
type Options struct {
	// Source is Registry, CondaForge, or a folder in the layout of Terraform's
	// filesystem mirror.
	Source string
	// Cache is where downloads are kept: by default in the user's cache folder.
	Cache string
	// CacheLimit is in bytes. Only releases in use can hold the cache above it.
	CacheLimit int64
	// Tools is where bubblewrap and moto are kept, if not in the cache.
	Tools string
	// Providers are fetched besides those that are allowed by default. They are
	// code that will run, so only the operator may name them, and never a report.
	Providers []Product
	// Progress is called when a download starts and ends, from any goroutine.
	Progress func(Download)

	// RegistryURL and ReleasesURL replace the Terraform Registry and HashiCorp's
	// release site with mirrors.
	RegistryURL, ReleasesURL string
	// ReleasesKey is an armoured OpenPGP key that replaces HashiCorp's for the CLI.
	ReleasesKey string
}

// Stats describe a store's cache.
type Stats struct {
	// Hits and Misses count this store's calls of Get.
	Hits, Misses int64
	Releases     int
	Bytes, Limit int64
	Folder       string
}

// A Store gives the releases of one source through a bounded cache. It is safe
// for concurrent use, and any number of processes may share its cache.
type Store struct {
	options      Options
	cache        *cache
	sourceOf     func(Product) source
	hits, misses atomic.Int64

	systemBubblewrap func() string
}

// Open returns a store. It contacts nothing and writes nothing.
func Open(o Options) (*Store, error) {
	if o.Cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("there is no folder for the cache, so name one with --cache: %w", err)
		}
		o.Cache = filepath.Join(dir, "tfbisect")
	}
	root, err := filepath.Abs(o.Cache)
	if err != nil {
		return nil, err
	}
	if o.Tools, err = filepath.Abs(cmp.Or(o.Tools, filepath.Join(root, "tools"))); err != nil {
		return nil, err
	}
	o.Source = cmp.Or(o.Source, Registry)
	c := newCache(root, cmp.Or(o.CacheLimit, DefaultCacheLimit))
	sourceOf, err := chooseSources(o, c)
	if err != nil {
		return nil, err
	}
	return &Store{options: o, cache: c, sourceOf: sourceOf, systemBubblewrap: sync.OnceValue(findSystemBubblewrap)}, nil
}

// Source names the source as --source takes it.
func (s *Store) Source() string { return s.options.Source }

// Allows reports whether the store will list and fetch a product.
func (s *Store) Allows(p Product) bool { return Allowed(p) || slices.Contains(s.options.Providers, p) }

// Versions lists the releases of a product in ascending order. Only a folder's
// list has pre-releases, and any other may be up to ten minutes old. The error
// wraps ErrNotFound when the source lacks the product.
func (s *Store) Versions(ctx context.Context, p Product) ([]string, error) {
	offers, err := s.offers(ctx, p)
	if err != nil {
		return nil, err
	}
	return ascending(offers), nil
}

// LacksOlder reports whether a product may have releases that are worth searching
// from before the source's oldest. A bug in all that it has may then still be a regression.
func (s *Store) LacksOlder(ctx context.Context, p Product) (bool, error) {
	if s.Source() == Registry && p != OpenTofu {
		return false, nil
	}
	versions, err := s.Versions(ctx, p)
	return err == nil && Compare(versions[0], p.oldest()) > 0, err
}

func (s *Store) offers(ctx context.Context, p Product) ([]offer, error) {
	if !s.Allows(p) {
		return nil, fmt.Errorf("%s is %w", p, ErrNotAllowed)
	}
	offers, err := s.sourceOf(p).list(ctx, p)
	if err != nil {
		return nil, s.explain(ctx, fmt.Sprintf("list the releases of %s", p), err)
	}
	if len(offers) == 0 {
		return nil, fmt.Errorf("%s was %w in the source %s", p, ErrNotFound, s.Source())
	}
	return offers, nil
}

// Has reports whether a release is in the cache now.
func (s *Store) Has(r Release) bool {
	return s.Allows(r.Product) && isVersion(r.Version) && s.slotOf(r).isFilled()
}

// Get returns a release, which the caller must close. It is downloaded once
// however many ask, and the download is cancelled when nobody waits for it any
// more. The error wraps ErrNotFound when the source lacks the release.
func (s *Store) Get(ctx context.Context, r Release) (*Binary, error) {
	if s.Has(r) {
		s.hits.Add(1)
	} else {
		// Only what the source lists may name a file.
		if _, err := s.offerOf(ctx, r); err != nil {
			return nil, err
		}
		s.misses.Add(1)
	}
	slot := s.slotOf(r)
	use, err := s.cache.hold(ctx, slot, func(ctx context.Context, dir string) (string, error) {
		return s.download(ctx, r, dir)
	})
	if err != nil {
		return nil, s.explain(ctx, "fetch "+r.String(), err)
	}
	return &Binary{Path: slot.file, cache: s.cache, use: use}, nil
}

// Capacity is how many of the largest releases the cache can keep.
func (s *Store) Capacity() int { return int(s.cache.limit / LargestDownload) }

// Stats measures the cache.
func (s *Store) Stats() Stats {
	entries, total := s.cache.usage()
	return Stats{
		Hits: s.hits.Load(), Misses: s.misses.Load(),
		Releases: len(entries), Bytes: total, Limit: s.cache.limit, Folder: s.cache.root,
	}
}
