package release

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfbisect/tfbisect/repro/release/web"
)

// The sources that have a name. Any other source is the path of a folder.
const (
	Registry   = "registry"
	CondaForge = "conda-forge"
)

// A source is a place that releases come from.
type source interface {
	// list returns the releases of a product in any order, or none.
	list(ctx context.Context, p Product) ([]offer, error)
	// fetch verifies and unpacks a release somewhere below an empty folder.
	fetch(ctx context.Context, p Product, o offer, dir string) error
	// origin is a file name that differs whenever the bytes of a release may.
	origin(r Release) string
}

// An offer is a release as a source lists it. Only Version is always known.
type offer struct {
	Version  string `json:"version"`
	Location string `json:"location,omitempty"`
	SHA256   string `json:"sha256,omitempty"`
	MD5      string `json:"md5,omitempty"`
	Size     int64  `json:"size,omitempty"`
}

// chooseSources returns the source of each product. A CLI that the chosen
// source cannot give comes from conda-forge, as the sandbox's tools do.
func chooseSources(o Options, c *cache) (func(Product) source, error) {
	conda := remembered{condaForge{micromamba{c}}, c}
	switch o.Source {
	case CondaForge:
		return func(Product) source { return conda }, nil

	case Registry:
		base, err := url.Parse(cmp.Or(o.RegistryURL, DefaultRegistryURL))
		if err != nil || base.Host == "" {
			return nil, fmt.Errorf("the registry's address %q is not a URL such as %s",
				o.RegistryURL, DefaultRegistryURL)
		}
		client := web.NewClient(nil)
		site := releaseSite{url: strings.TrimSuffix(o.ReleasesURL, "/"), key: o.ReleasesKey, client: client}
		return func(p Product) source {
			switch p {
			case Terraform:
				return remembered{site, c}
			case OpenTofu:
				return conda
			default:
				return remembered{registry{base, client}, c}
			}
		}, nil

	default:
		if info, err := os.Stat(o.Source); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the source %q is not %s, %s or a folder", o.Source, Registry, CondaForge)
		}
		dir, err := filepath.Abs(o.Source)
		return func(p Product) source {
			if p.IsCLI() && folder(dir).find(p, "*") == nil {
				return conda
			}
			return folder(dir)
		}, err
	}
}

// digest shortens any text to a part of a file name.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:6])
}
