package release_test

import (
	"crypto/md5"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tfbisect/tfbisect/repro/release"
	"github.com/tfbisect/tfbisect/repro/release/releasetest"
)

func TestCondaForgeFromAnEmptyCache(t *testing.T) {
	releasetest.Downloads(t)
	replaceProgram(t, "bwrap", "exit 1")
	home, cache := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CONDA_PKGS_DIRS", filepath.Join(home, "pkgs"))
	defer syscall.Umask(syscall.Umask(0o077))
	store := must(release.Open(release.Options{Source: release.CondaForge, Cache: cache}))

	// These differ in the archive's format and in where the executable lies.
	for _, r := range []release.Release{null("2.1.2"), null("3.2.4")} {
		binary := must(store.Get(t.Context(), r))
		check(t, must(elf.Open(binary.Path)).Close())
		check(t, binary.Close())
	}
	if _, err := store.Versions(t.Context(), "hashicorp/google-beta"); !errors.Is(err, release.ErrNotFound) {
		t.Errorf("got %v for a provider that conda-forge lacks", err)
	}

	bwrap := must(store.Bubblewrap(t.Context()))
	out := must(exec.CommandContext(t.Context(), bwrap, "--version").Output())
	if !strings.HasPrefix(string(out), "bubblewrap 0.11.1") {
		t.Errorf("got %q", out)
	}
	check(t, filepath.Walk(filepath.Dir(filepath.Dir(bwrap)), func(path string, info fs.FileInfo, err error) error {
		if info.Mode()&0o004 == 0 && info.Name() != "receipt" {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))

	if left := slices.Concat(debris(cache), snapshot(home)[1:]); len(left) > 0 {
		t.Errorf("micromamba left %q", left)
	}
}

func TestMotoImportsOnlyCompiledCode(t *testing.T) {
	const script = `
import os, sys, moto.server, moto.apigateway.urls, moto.cognitoidp.urls, moto.ec2.urls, moto.iot.urls, moto.s3.urls
caches = [getattr(module, "__cached__", None) for module in list(sys.modules.values())]
print(moto.__version__, [cache for cache in caches if cache and not os.path.exists(cache)])`
	python := filepath.Join(must(releasetest.Store(t).Moto(t.Context())), "bin", "python")
	out, err := exec.CommandContext(t.Context(), python, "-IB", "-c", script).CombinedOutput()
	if err != nil || string(out) != "5.1.22 []\n" {
		t.Errorf("got %v: %s", err, out)
	}
}

func TestShippedToolsNeedNoMicromamba(t *testing.T) {
	replaceProgram(t, "bwrap", "exit 1")
	shipped := must(releasetest.Store(t).Bubblewrap(t.Context()))
	hideMicromamba(t)
	tools := filepath.Join(shipped, "../../..")
	store := must(release.Open(release.Options{Source: release.CondaForge, Cache: t.TempDir(), Tools: tools}))
	if got := must(store.Bubblewrap(t.Context())); got != shipped {
		t.Errorf("got %s, want %s", got, shipped)
	}
	_, err := store.Versions(t.Context(), "hashicorp/null")
	wantError(t, err, "micromamba is not on PATH")
}

// openChannel returns a store whose conda-forge is the site, as set in the
// user's own conda settings.
func openChannel(t *testing.T, s *site) *release.Store {
	releasetest.Downloads(t) // Not from the real one, but it needs the real micromamba.
	replaceProgram(t, "bwrap", "exit 1")
	t.Setenv("HOME", t.TempDir())
	write(t, filepath.Join(os.Getenv("HOME"), ".condarc"), []byte("channel_alias: "+s.URL))
	return emptyStore(t)
}

func emptyStore(t *testing.T) *release.Store {
	return must(release.Open(release.Options{Source: release.CondaForge, Cache: t.TempDir()}))
}

func TestUnreachableChannelNamesTheOtherSources(t *testing.T) {
	store := openChannel(t, newSite(t, newSigner(0)))
	_, err := store.Versions(t.Context(), "hashicorp/null")
	wantError(t, err, "cannot be reached", "404", "--source registry", "mirror folder")
	_, err = store.Bubblewrap(t.Context())
	wantError(t, err, "from conda-forge", "cannot be reached", "--tools")
}

func TestHalfAnIndexIsNotAnEmptyChannel(t *testing.T) {
	site := newSite(t, newSigner(0))
	site.putJSON("/conda-forge/noarch/repodata.json", map[string]any{"packages": map[string]any{}})
	_, err := openChannel(t, site).Versions(t.Context(), "hashicorp/null")
	wantError(t, err, "cannot be reached", "index")
}

func TestMicromambaOnAFullDisk(t *testing.T) {
	for _, script := range []string{
		`echo '{"log_history": [{"message": "No space left on device"}], "result": {"pkgs": []}}'`,
		`echo 'error    libmamba Write failed' >&2; exit 1`,
	} {
		replaceMicromamba(t, script)
		_, err := emptyStore(t).Versions(t.Context(), "hashicorp/null")
		wantError(t, err, "no space left", "--cache")
	}
}

// replaceProgram puts a script first on PATH, and returns its path.
func replaceProgram(t *testing.T, name, script string) string {
	path := filepath.Join(t.TempDir(), name)
	write(t, path, []byte("#!/bin/sh\n"+script+"\n"))
	t.Setenv("PATH", filepath.Dir(path)+":"+os.Getenv("PATH"))
	return path
}

func replaceMicromamba(t *testing.T, script string) {
	replaceProgram(t, "micromamba", `[ "$1" = --version ] && exec echo 2.1.0`+"\n"+script)
}

func hideMicromamba(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("MAMBA_EXE", "")
}

func TestMicromambaIsFoundOffPathAndRefusedIfTooOld(t *testing.T) {
	for _, place := range []string{".local/bin/micromamba", "elsewhere/micromamba"} {
		hideMicromamba(t)
		t.Setenv("MAMBA_EXE", filepath.Join(os.Getenv("HOME"), "elsewhere", "micromamba"))
		path := filepath.Join(os.Getenv("HOME"), place)
		write(t, path, []byte("#!/bin/sh\necho 2.0.8\n"))
		_, err := emptyStore(t).Versions(t.Context(), "hashicorp/null")
		wantError(t, err, path, "2.0.8", "2.1.0 or later")
	}
}

func TestSystemsBubblewrapIsUsedOnlyIfItWorks(t *testing.T) {
	hideMicromamba(t)
	bubblewrap := func() (string, error) {
		return must(release.Open(release.Options{Cache: t.TempDir()})).Bubblewrap(t.Context())
	}
	want := replaceProgram(t, "bwrap", "exit 0")
	if got, err := bubblewrap(); got != want {
		t.Errorf("got %q and %v", got, err)
	}
	replaceProgram(t, "bwrap", "echo 'bwrap: Unknown option --disable-userns' >&2; exit 1")
	_, err := bubblewrap()
	wantError(t, err, "install bubblewrap")
}

func TestCondaPackageWithAWrongChecksumIsRefused(t *testing.T) {
	const name = "terraform-provider-null-1.0.0-0.tar.bz2"
	site := newSite(t, newSigner(0))
	archive := make([]byte, 100)
	platform := "/conda-forge/" + map[string]string{"amd64": "linux-64/", "arm64": "linux-aarch64/"}[runtime.GOARCH]
	site.put(platform+name, archive)
	site.putJSON("/conda-forge/noarch/repodata.json", map[string]any{"packages": map[string]any{}})
	site.putJSON(platform+"repodata.json", map[string]any{"packages": map[string]any{name: map[string]any{
		"name": "terraform-provider-null", "version": "1.0.0", "build": "0", "build_number": 0,
		"size": 100, "sha256": fmt.Sprintf("%064d", 1),
		"md5": fmt.Sprintf("%x", md5.Sum(archive)), // which is right, and must not be enough
	}}})
	_, err := openChannel(t, site).Get(t.Context(), null("1.0.0"))
	wantError(t, err, "does not match its checksum")
}

func TestMicromambaGetsNoSecretAndDiesWithUs(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	replaceMicromamba(t, "exec >'"+pipe+"'; env; exec sleep 600")
	t.Setenv("TFBISECT_PRIVATE_KEY", "planted")
	t.Setenv("GITHUB_TOKEN", "planted")
	t.Setenv("no_proxy", "example.com")

	other := startHolder(t, t.TempDir(), release.CondaForge, "")
	output := must(os.Open(pipe))
	defer output.Close()
	first := make([]byte, 1)
	must(output.Read(first))
	other.kill()
	// The pipe ends only when the stand-in has died.
	env := string(first) + string(must(io.ReadAll(output)))
	if strings.Contains(env, "planted") || !strings.Contains(env, "no_proxy=example.com") {
		t.Errorf("micromamba got the environment %q", env)
	}
}

func TestStoresWithTheirOwnCachesInstallASharedToolOnce(t *testing.T) {
	releasetest.Downloads(t)
	replaceProgram(t, "bwrap", "exit 1")
	var installs atomic.Int64
	var group sync.WaitGroup
	tools := t.TempDir()
	for range 3 {
		count := func(d release.Download) {
			if d.Done {
				installs.Add(1)
			}
		}
		options := release.Options{Source: release.CondaForge, Cache: t.TempDir(), Tools: tools, Progress: count}
		store := must(release.Open(options))
		group.Go(func() {
			if _, err := store.Bubblewrap(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); installs.Load() != 1 {
		t.Errorf("installed %d times", installs.Load())
	}
}
