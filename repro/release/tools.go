package release

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/tfbisect/tfbisect/repro/release/web"
)

// A tool is a pinned conda environment.
type tool struct {
	name, version string
	// with pins what the package's own dependencies leave open.
	with []string
	// without lists dependencies that are never used, and slow the install.
	without []string
	// finish, if set, prepares the environment for being used read-only.
	finish func(ctx context.Context, prefix string) error
}

var moto = tool{
	name: "moto", version: "5.1.22",
	// The gateway reads botocore's models of AWS's services.
	with:    []string{"python=3.12", "botocore=1.43.107", "boto3=1.43.107"},
	without: []string{"ncurses", "pip", "readline", "setuptools", "tk", "types-pyyaml", "wheel"},
	finish:  compilePython,
}

// Moto returns the environment of the emulator, and installs it from
// conda-forge on first use. Its bin/python works only at this path, for any
// user and without write access.
func (s *Store) Moto(ctx context.Context) (prefix string, err error) {
	return s.prefixOf(ctx, moto)
}

func (s *Store) prefixOf(ctx context.Context, t tool) (string, error) {
	prefix, err := t.ensure(ctx, s.cache, s.options.Tools, s.options.Progress)
	if errors.Is(err, web.ErrUnreachable) {
		return "", fmt.Errorf("cannot install %s from conda-forge: %w; "+
			"name a mirror in ~/.condarc, or a folder that has it with --tools", t.name, err)
	} else if err != nil {
		return "", s.explain(ctx, "install "+t.name, err)
	}
	return prefix, nil
}

// ensure returns the tool's prefix below a folder, and installs it if need be.
func (t tool) ensure(ctx context.Context, c *cache, folder string, progress func(Download)) (string, error) {
	name := t.name + "_" + t.version
	prefix := filepath.Join(folder, name)
	isInstalled := func() bool {
		_, ok := receiptIn(prefix).read()
		return ok
	}
	return prefix, c.ensure(ctx, name, isInstalled, func(ctx context.Context, dir string) error {
		// Stores with different caches, and so with different locks, may share the folder.
		lock := flock.New(prefix + ".lock")
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
			return err
		}
		defer lock.Close()
		if isInstalled() {
			return nil
		}
		return announce(progress, Download{Name: t.name + " " + t.version}, func() error {
			if err := t.install(ctx, micromamba{c}, dir, prefix); err != nil {
				_ = os.RemoveAll(prefix)
				return err
			}
			return receiptIn(prefix).write(sizeOf(prefix))
		})
	})
}

// install builds in place, because conda writes the prefix into its files.
func (t tool) install(ctx context.Context, mamba micromamba, dir, prefix string) error {
	packages, err := mamba.solve(ctx, append([]string{t.name + "==" + t.version}, t.with...))
	if err != nil {
		return err
	}
	packages = slices.DeleteFunc(packages, func(p condaPackage) bool { return slices.Contains(t.without, p.Name) })
	if err := os.RemoveAll(prefix); err != nil { // micromamba 2.1.0 refuses even an empty folder
		return err
	}
	if err := createEnvironment(ctx, dir, prefix, packages); err != nil {
		return err
	}
	if t.finish != nil {
		if err := t.finish(ctx, prefix); err != nil {
			return err
		}
	}
	return openToAll(prefix)
}

// compilePython writes the bytecode that every probe would otherwise compile
// again. It is not tied to file times, which an image need not keep.
func compilePython(ctx context.Context, prefix string) error {
	cmd := exec.CommandContext(ctx, filepath.Join(prefix, "bin", "python"), "-I", "-m", "compileall",
		"-q", "--invalidation-mode=unchecked-hash", filepath.Join(prefix, "lib", "python3.12"))
	cmd.Env = []string{}
	if stdout, _, err := runChild(cmd); isDiskFull(string(stdout)) {
		return errDiskFull
	} else if err != nil {
		return fmt.Errorf("compiling its Python files failed (%w)", err)
	}
	return nil
}

// openToAll undoes a strict umask: when tfbisect is root, probes are not.
func openToAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Type() == fs.ModeSymlink {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		owner := info.Mode().Perm() & 0o500
		if mode := info.Mode().Perm() | owner>>3 | owner>>6; mode != info.Mode().Perm() {
			return os.Chmod(path, mode)
		}
		return nil
	})
}
