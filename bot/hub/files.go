package hub

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tfbisect/tfbisect/bot/codebase"
)

const (
	// maxFile is ten times the largest changelog of a provider.
	maxFile = 16 << 20
	// cacheSize is in bytes. A release's files never change, so they need no other end.
	cacheSize = 16 << 20
	// tagsFresh is how long a new release can go unseen.
	tagsFresh = 10 * time.Minute
)

// File reads a path at a ref, or on the default branch when ref is empty.
// The error wraps fs.ErrNotExist when there is no such file.
func (r *Repo) File(ctx context.Context, ref, file string) ([]byte, error) {
	address := url.URL{Path: path.Join("repos", r.owner, r.name, "contents") + "/" + file}
	if ref != "" {
		address.RawQuery = url.Values{"ref": {ref}}.Encode()
	}
	request, err := r.client.NewRequest(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/vnd.github.raw+json") // The default form is empty above 1 MB.
	response, err := r.client.BareDo(request)
	if err != nil {
		return nil, missing(err, file)
	}
	defer response.Body.Close()
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxFile))
}

func missing(err error, file string) error {
	if status(err) == http.StatusNotFound {
		return fmt.Errorf("%s: %w", file, fs.ErrNotExist)
	}
	return err
}

// Codebase reads the repository of that "owner/name", with this repository's access.
func (r *Repo) Codebase(fullName string) codebase.Reader {
	return tagged{newRepo(r.transport.client(anywhere), r.transport, fullName, r.self, r.files)}
}

// tagged is a repository by release tag. The Terraform registry requires tags of the form v1.2.3.
type tagged struct{ repo *Repo }

func (t tagged) Versions(ctx context.Context) ([]string, error) {
	list, err := t.cached("tags", time.Now().Truncate(tagsFresh).String(), func() ([]byte, error) {
		refs, _, err := t.repo.client.Git.ListMatchingRefs(ctx, t.repo.owner, t.repo.name, "tags/v")
		var tags []byte
		for _, ref := range refs {
			tags = fmt.Appendln(tags, strings.TrimPrefix(ref.GetRef(), "refs/tags/"))
		}
		return tags, err
	})
	return codebase.VersionsOf(strings.Fields(string(list))), err
}

func (t tagged) File(ctx context.Context, version, file string) ([]byte, error) {
	return t.cached("file", version+":"+file, func() ([]byte, error) { return t.repo.File(ctx, "v"+version, file) })
}

// Dir walks git's trees, because the contents API stops at 1,000 entries.
func (t tagged) Dir(ctx context.Context, version, folder string) ([]string, error) {
	list, err := t.cached("dir", version+":"+folder, func() ([]byte, error) {
		entries, err := t.tree(ctx, "v"+version)
		for name := range strings.FieldsFuncSeq(folder, func(r rune) bool { return r == '/' }) {
			if err != nil || name == "." {
				continue
			}
			i := slices.IndexFunc(entries, func(e *github.TreeEntry) bool { return e.GetPath() == name && e.GetType() == "tree" })
			if i < 0 {
				return nil, fmt.Errorf("%s: %w", folder, fs.ErrNotExist)
			}
			entries, err = t.tree(ctx, entries[i].GetSHA())
		}
		var names []byte
		for _, entry := range entries {
			names = append(append(names, entry.GetPath()...), 0)
		}
		return names, missing(err, folder)
	})
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 }), err
}

func (t tagged) tree(ctx context.Context, ref string) ([]*github.TreeEntry, error) {
	tree, _, err := t.repo.client.Git.GetTree(ctx, t.repo.owner, t.repo.name, url.PathEscape(ref), false)
	if err != nil {
		return nil, err
	}
	return tree.Entries, nil
}

func (t tagged) cached(kind, name string, fetch func() ([]byte, error)) ([]byte, error) {
	return t.repo.files.get(fileKey{t.repo.transport, t.repo.owner, t.repo.name, kind, name}, fetch)
}

// A fileKey names its reader, so that no installation is served what another may see.
type fileKey struct {
	reader                  *transport
	owner, repo, kind, name string
}

type fileCache struct {
	mu    sync.Mutex
	files *simplelru.LRU[fileKey, []byte]
	size  int
}

func newFileCache() *fileCache {
	c := &fileCache{}
	c.files, _ = simplelru.NewLRU(1000, func(_ fileKey, file []byte) { c.size -= len(file) }) // It fails only without a size.
	return c
}

// get returns a copy, which the caller may change.
func (c *fileCache) get(key fileKey, fetch func() ([]byte, error)) ([]byte, error) {
	c.mu.Lock()
	file, ok := c.files.Get(key)
	c.mu.Unlock()
	if ok {
		return slices.Clone(file), nil
	}
	file, err := fetch()
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files.Remove(key)
	c.files.Add(key, slices.Clone(file))
	for c.size += len(file); c.size > cacheSize; {
		c.files.RemoveOldest()
	}
	return file, nil
}
