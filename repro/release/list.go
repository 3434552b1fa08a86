package release

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"github.com/hashicorp/go-version"
)

// listLifetime is short because regressions are reported within the hour.
const listLifetime = 10 * time.Minute

// remembered is a source whose lists are kept in the cache for listLifetime, without pre-releases.
type remembered struct {
	source
	cache *cache
}

func (r remembered) list(ctx context.Context, p Product) ([]offer, error) {
	name := p.fileName() + "_" + r.origin(Release{Product: p}) + ".json"
	path := r.cache.path("lists", name)
	isFresh := func() bool {
		info, err := os.Stat(path)
		return err == nil && time.Since(info.ModTime()).Abs() < listLifetime
	}
	err := r.cache.ensure(ctx, name, isFresh, func(ctx context.Context, _ string) error {
		offers, err := r.source.list(ctx, p)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		text, err := json.Marshal(offers)
		if err != nil {
			return err
		}
		return renameio.WriteFile(path, text, 0o644, renameio.WithTempDir(filepath.Dir(path)), renameio.IgnoreUmask())
	})
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var offers []offer
	err = json.Unmarshal(text, &offers)
	return slices.DeleteFunc(offers, func(o offer) bool { return !isFinal(o.Version) }), err
}

// isVersion reports whether a text is three numbers, with at most an ending such as "-dev".
func isVersion(text string) bool {
	v, err := version.NewVersion(text)
	return err == nil && v.String() == text && len(v.Segments()) == 3
}

// isFinal reports whether a version is three numbers and nothing more.
func isFinal(text string) bool {
	return isVersion(text) && !strings.ContainsAny(text, "-+")
}

// ascending returns the distinct versions of offers, which must all parse.
func ascending(offers []offer) []string {
	parsed := make([]*version.Version, len(offers))
	for i, o := range offers {
		parsed[i] = version.Must(version.NewVersion(o.Version))
	}
	slices.SortFunc(parsed, (*version.Version).Compare)
	versions := make([]string, len(parsed))
	for i, v := range parsed {
		versions[i] = v.Original()
	}
	return slices.Compact(versions)
}
