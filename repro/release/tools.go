package release

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
)

// A tool is a pinned conda environment.
type tool struct {
	name, version string
	// with pins what the package's own dependencies leave open.
	with []string
	// finish prepares the environment for being used read-only.
	finish func(ctx context.Context, prefix string) error
}

var (
	bubblewrap = tool{name: "bubblewrap", version: "0.11.1"}
	moto       = tool{name: "moto", version: "5.1.22", with: []string{"python=3.12"}, finish: compileMoto}
)

// Bubblewrap returns the executable of the sandbox, and installs it from
// conda-forge on first use, whatever the source.
func (s *Store) Bubblewrap(ctx context.Context) (string, error) {
	prefix, err := s.install(ctx, bubblewrap)
	return filepath.Join(prefix, "bin", "bwrap"), err
}

// Moto returns the environment of the emulator, and installs it from
// conda-forge on first use. Its bin/python works only at this path, and needs
// no write access.
func (s *Store) Moto(ctx context.Context) (prefix string, err error) {
	return s.install(ctx, moto)
}

// install builds in place, because conda writes the prefix into its files.
func (s *Store) install(ctx context.Context, t tool) (string, error) {
	name := t.name + "_" + t.version
	prefix := filepath.Join(s.options.Tools, name)
	isInstalled := func() bool {
		_, ok := readReceipt(prefix)
		return ok
	}
	err := s.cache.ensure(ctx, name, isInstalled, func(ctx context.Context, dir string) error {
		return s.announce(Download{Name: t.name + " " + t.version}, func() error {
			packages, err := s.mamba.solve(ctx, append([]string{t.name + "==" + t.version}, t.with...))
			if err != nil {
				return err
			}
			if err := makeEmpty(prefix); err != nil {
				return err
			}
			if err := s.mamba.create(ctx, dir, prefix, packages, "--no-pyc"); err != nil {
				return err
			}
			if t.finish != nil {
				if err := t.finish(ctx, prefix); err != nil {
					return err
				}
			}
			return writeReceipt(prefix, sizeOf(prefix))
		})
	})
	if err != nil {
		return "", s.explain(ctx, "install "+t.name, err)
	}
	return prefix, nil
}

// compileMoto writes the bytecode of moto and of all that its server imports.
func compileMoto(ctx context.Context, prefix string) error {
	const script = "import compileall, moto.server; compileall.compile_dir(moto.__path__[0], quiet=1)"
	cmd := exec.CommandContext(ctx, filepath.Join(prefix, "bin", "python"), "-I", "-c", script)
	cmd.Env = []string{}
	if err := runChild(cmd); err != nil {
		return fmt.Errorf("compiling moto: %w", err)
	}
	return nil
}
