package release

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A Binary is a release in the cache. No process evicts it until it is closed.
type Binary struct {
	// Path is the executable. Its mode lets any user read and run it.
	Path string

	cache *cache
	use   *use
}

// Close lets the release be evicted.
func (b *Binary) Close() error {
	err := b.use.Close()
	b.cache.trim()
	return err
}

// Derived returns the path of a file that is computed from the binary, such as
// its schema, and calls build only if no process has done so before. The file
// counts towards the cache's limit and is evicted with the binary.
func (b *Binary) Derived(ctx context.Context, name string, build func(io.Writer) error) (string, error) {
	if name != filepath.Base(name) || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q is not a file name", name)
	}
	home := filepath.Dir(b.Path)
	path, made := filepath.Join(home, "derived-"+name), receipt(filepath.Join(home, "receipt-"+name))
	if made.covers(path) {
		return path, nil
	}
	// No flight is shared here, since build ends with its own caller's context.
	lock := flock.New(filepath.Join(home, "lock-"+name))
	if err := b.cache.acquire(ctx, lock.TryLockContext); err != nil {
		return "", err
	}
	defer lock.Close()
	if made.covers(path) {
		return path, nil
	}
	var content bytes.Buffer
	if err := build(&content); err != nil {
		return "", err
	}
	// A new file, since another process may have the old one open.
	_ = os.Remove(path)
	if err := os.WriteFile(path, content.Bytes(), 0o644); err != nil {
		return "", err
	}
	if err := os.Chmod(path, 0o644); err != nil { // whatever the umask: when tfbisect is root, probes are not
		return "", err
	}
	return path, made.write(int64(content.Len()))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
