package release

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/tfbisect/tfbisect/repro/provider"
)

// condaForge is the source of conda-forge's builds.
type condaForge struct{ mamba micromamba }

func (condaForge) origin(Release) string { return CondaForge }

func (c condaForge) list(ctx context.Context, p Product) ([]offer, error) {
	// A package's name has no namespace, so that of a well-known provider is never taken for a fork.
	name := p.Profile().Name()
	if known := provider.Named(name); known.NotOnCondaForge || provider.IsKnown(name) && known.Address != string(p) {
		return nil, nil
	}
	packages, err := c.mamba.search(ctx, packageOf(p))
	// The first offer of a version counts, so its latest build goes first.
	slices.SortStableFunc(packages, func(a, b condaPackage) int { return cmp.Compare(b.BuildNumber, a.BuildNumber) })
	offers := make([]offer, len(packages))
	for i, p := range packages {
		offers[i] = offer{Version: p.Version, Location: p.URL, SHA256: p.SHA256, MD5: p.MD5, Size: p.Size}
	}
	return offers, err
}

func packageOf(p Product) string {
	if p == OpenTofu {
		return "opentofu"
	}
	return p.command()
}

// fetch unpacks a package but does not link it into an environment, which would
// hash the executable a second time. It needs no index, and downloads into a
// folder of its own, so many can run at once.
func (c condaForge) fetch(ctx context.Context, p Product, o offer, dir string) error {
	lock, err := writeLockFile(dir, packageOf(p), o)
	if err != nil {
		return err
	}
	_, err = runMicromamba(ctx, dir, "create", "--prefix", filepath.Join(dir, "env"), "--file", lock, "--download-only")
	return err
}
