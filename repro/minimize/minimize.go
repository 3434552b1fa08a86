// Package minimize finds a small configuration that still passes a test.
package minimize

import (
	"context"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tfbisect/tfbisect/repro"
)

// A Test reports whether a configuration still shows what it should. It is called concurrently.
type Test func(context.Context, repro.Files) (bool, error)

// maxTests bounds the work on a configuration in which little can go.
const maxTests = 120

// Smallest takes blocks and arguments out of files, which pass the test, until
// no single one more can go or the tests run out. Large groups are tried
// first, so what is beside the point costs few tests.
func Smallest(ctx context.Context, files repro.Files, test Test) (repro.Files, error) {
	m := minimizer{test: test, files: files, failed: map[string]bool{}}
	for shrunk := true; shrunk; {
		before := size(m.files)
		for depth := 0; len(partsOf(m.files, depth)) > 0; depth++ {
			if err := m.reduce(ctx, depth); err != nil {
				return nil, err
			}
		}
		shrunk = size(m.files) < before
	}
	return withoutEmptyFiles(m.files), nil
}

type minimizer struct {
	test   Test
	files  repro.Files
	failed map[string]bool
	tests  int
}

func (m *minimizer) reduce(ctx context.Context, depth int) error {
	for group := len(partsOf(m.files, depth)); group > 0; {
		var candidates []repro.Files
		for parts := range slices.Chunk(partsOf(m.files, depth), group) {
			if candidate := remove(m.files, parts); !m.failed[key(candidate)] {
				candidates = append(candidates, candidate)
			}
		}
		smaller, err := m.firstPassing(ctx, candidates)
		switch {
		case err != nil:
			return err
		case smaller != nil:
			m.files = smaller
		case group == 1:
			return nil
		default:
			group = (group + 1) / 2
		}
	}
	return nil
}

// firstPassing tests a few candidates at once, since tests mostly wait.
func (m *minimizer) firstPassing(ctx context.Context, candidates []repro.Files) (repro.Files, error) {
	for batch := range slices.Chunk(candidates, 2*runtime.GOMAXPROCS(0)) {
		if m.tests += len(batch); m.tests > maxTests {
			break
		}
		passed := make([]bool, len(batch))
		group, ctx := errgroup.WithContext(ctx)
		for i, candidate := range batch {
			group.Go(func() (err error) {
				passed[i], err = m.test(ctx, candidate)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for i, candidate := range batch {
			m.failed[key(candidate)] = !passed[i]
		}
		if i := slices.Index(passed, true); i >= 0 {
			return batch[i], nil
		}
	}
	return nil, nil
}

func configFiles(files repro.Files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return path.Ext(name) != ".tf" })
}

func key(files repro.Files) string {
	var text strings.Builder
	for _, name := range configFiles(files) {
		text.WriteString(files[name])
	}
	return text.String()
}

func size(files repro.Files) int { return len(key(files)) }

func withoutEmptyFiles(files repro.Files) repro.Files {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(_, text string) bool { return strings.TrimSpace(text) == "" })
	return files
}
