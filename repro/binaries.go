package repro

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/tfbisect/tfbisect/repro/release"
)

// unrunnable says why a job cannot run, through no fault of tfbisect's.
type unrunnable string

func (u unrunnable) Error() string { return string(u) }

// terraformMemory is what a job is expected to take without its providers.
const terraformMemory = 150 << 20

// binaries are those of one job, held in the cache, and the task that tells the inside where they are.
type binaries struct {
	machine *Machine
	// realTime is set if no sleep is to be skipped.
	realTime bool

	mu     sync.Mutex
	task   task
	mounts map[string]string
	held   []*release.Binary
	// memory is what the job is expected to take.
	memory int64
}

// fetch returns binaries that the caller must close, even after an error.
func (m *Machine) fetch(ctx context.Context, job Job) (*binaries, error) {
	if job.CLI.needsInit() {
		job.Mode = Plain
	}
	needs := needsOf(job.Steps)
	b := &binaries{
		machine:  m,
		realTime: needs.rotates || !job.callsAPI(),
		task:     task{Job: job, Aliased: needs.aliased, Modules: needs.modules, HasSettings: needs.settings},
		mounts:   map[string]string{cliPath: job.CLI.Path},
		memory:   terraformMemory,
	}
	providers, err := m.releasesFor(ctx, job, needs.products(job.Provider))
	if err != nil {
		return b, err
	}
	group, ctx := errgroup.WithContext(ctx)
	start := func(work func() error) { group.Go(func() error { return guarded(work) }) }
	start(func() error {
		_, err := m.store.Bubblewrap(ctx)
		return err
	})
	if job.CLI.Path == "" {
		start(func() error {
			_, err := b.hold(ctx, job.CLI.Release, cliPath)
			return err
		})
	}
	for _, r := range providers {
		start(func() error { return b.addProvider(ctx, r) })
	}
	return b, group.Wait()
}

// prefetch also builds a provider's schema, which its first job would wait for.
func (m *Machine) prefetch(ctx context.Context, r release.Release) error {
	binary, err := m.store.Get(ctx, r)
	if err != nil {
		return err
	}
	defer binary.Close()
	if !r.Product.IsCLI() {
		_, err = m.cachedSchema(ctx, r, binary)
	}
	return err
}

func (b *binaries) close() {
	for _, binary := range b.held {
		binary.Close()
	}
}

// releasesFor lists a job's releases under test, and one release of each other provider.
func (m *Machine) releasesFor(ctx context.Context, job Job, needed []release.Product) ([]release.Release, error) {
	var releases []release.Release
	for _, step := range job.Steps {
		r := release.Release{Product: job.Provider, Version: step.Version}
		if job.Provider != "" && !slices.Contains(releases, r) {
			releases = append(releases, r)
		}
	}
	for _, product := range needed {
		if product == job.Provider {
			continue
		}
		version, err := m.pinnedOrNewest(ctx, product)
		if err != nil {
			return nil, err
		}
		releases = append(releases, release.Release{Product: product, Version: version})
	}
	return releases, nil
}

func (m *Machine) pinnedOrNewest(ctx context.Context, product release.Product) (string, error) {
	if !m.store.Allows(product) {
		return "", unrunnable(fmt.Sprintf("the configuration needs the provider `%s`, which tfbisect does not run", product))
	}
	if pinned := product.Profile().Pinned; pinned != "" {
		return pinned, nil
	}
	versions, err := m.store.Versions(ctx, product)
	if errors.Is(err, release.ErrNotFound) {
		return "", unrunnable(err.Error())
	} else if err != nil {
		return "", err
	}
	return versions[len(versions)-1], nil
}

// hold mounts a release. One that cannot be had is untestable, and the search
// goes round it, unless no other release would fare better.
func (b *binaries) hold(ctx context.Context, r release.Release, at string) (*release.Binary, error) {
	binary, err := b.machine.store.Get(ctx, r)
	switch {
	case err == nil:
	case errors.Is(err, release.ErrNotFound):
		return nil, unrunnable(err.Error())
	case ctx.Err() != nil, isCacheFault(err), r == PinnedCLI.Release:
		return nil, err
	default:
		// The error may name this machine's folders and mirror, and the reason may be posted.
		slog.Warn("a release is untestable", "error", err)
		return nil, unrunnable(fmt.Sprintf("the download of %s failed", r))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held, b.mounts[at] = append(b.held, binary), binary.Path
	return binary, nil
}

func isCacheFault(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission)
}

func (b *binaries) addProvider(ctx context.Context, r release.Release) error {
	underTest := r.Product == b.task.Provider
	if build, ok := b.task.Builds[r.Version]; ok && underTest {
		// A build has no cached schema, since the next one may lie at the same path.
		path, err := filepath.Abs(build)
		if err != nil {
			return err
		}
		return b.mountProvider(installed{Release: r}, path, "")
	}
	p := installed{Release: r}
	binary, err := b.hold(ctx, r, p.path())
	if err != nil {
		return err
	}
	var schema string
	if underTest && b.task.Mode == Quick {
		if schema, err = b.machine.cachedSchema(ctx, r, binary); err != nil {
			return err
		}
	}
	return b.mountProvider(p, binary.Path, schema)
}

func (b *binaries) mountProvider(p installed, executable, schema string) error {
	info, err := os.Stat(executable)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", executable)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.mounts[p.path()] = executable
	if p.HasSchema = schema != ""; p.HasSchema {
		b.mounts[p.schemaPath()] = schema
	}
	b.task.Installed = append(b.task.Installed, p)
	// A provider's size is a fair guide to its heap, most of which is its schema.
	if p.Product == b.task.Provider && b.task.Mode != Plain {
		b.memory += info.Size() / 3
	} else {
		b.memory += info.Size()
	}
	return nil
}

// sleepers lists the executables whose sleep is skipped.
func (b *binaries) sleepers() (paths []string) {
	if b.realTime {
		return nil
	}
	for _, p := range b.task.Installed {
		paths = append(paths, b.mounts[p.path()])
	}
	return paths
}
