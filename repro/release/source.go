package release

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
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
	Size     int64  `json:"size,omitempty"`
}

// digest shortens any text to a part of a file name.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:6])
}

// findExecutable returns the largest file below dir that is named like the
// product's command. Packages differ in where they put it and in what they
// append to the name.
func findExecutable(dir string, p Product) (found string, size int64, err error) {
	err = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		if command, _, _ := strings.Cut(d.Name(), "_"); command != p.command() {
			return nil
		}
		info, err := d.Info()
		if err == nil && info.Size() > size {
			found, size = path, info.Size()
		}
		return err
	})
	if err == nil && found == "" {
		err = fmt.Errorf("the package holds no %s", p.command())
	}
	return found, size, err
}
