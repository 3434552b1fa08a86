package release

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/release/web"
)

// micromamba runs that program on the conda-forge channel. It writes only
// inside the cache, and leaves the user's own conda folders alone.
type micromamba struct{ cache *cache }

type condaPackage struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	BuildNumber int    `json:"build_number"`
	URL         string `json:"url"`
	SHA256      string `json:"sha256"`
	MD5         string `json:"md5"`
	Size        int64  `json:"size"`
}

// search lists every build of a package. micromamba also finds nothing, and
// reports success, when it failed to load this platform's index, so an empty
// answer counts only if a package that is sure to exist is found.
func (m micromamba) search(ctx context.Context, name string) ([]condaPackage, error) {
	var reply struct{ Result struct{ Pkgs []condaPackage } }
	if err := m.query(ctx, &reply, "search", name); err != nil || len(reply.Result.Pkgs) > 0 {
		return reply.Result.Pkgs, err
	}
	if name == Terraform.command() {
		return nil, fmt.Errorf("%w (its index for this platform did not load)", web.ErrUnreachable)
	}
	_, err := m.search(ctx, Terraform.command())
	return nil, err
}

// solve lists the packages that an environment of these specs would hold.
func (m micromamba) solve(ctx context.Context, specs []string) ([]condaPackage, error) {
	var reply struct{ Actions struct{ Link []condaPackage } }
	err := m.query(ctx, &reply, append([]string{"create", "--dry-run", "--name", "dry-run"}, specs...)...)
	return reply.Actions.Link, err
}

// query runs a command that reads the channel's index. Queries take turns, so
// that the first one downloads the index for all.
func (m micromamba) query(ctx context.Context, reply any, args ...string) error {
	lock := m.cache.lockFile("conda-index")
	if err := m.cache.acquire(ctx, lock.TryLockContext); err != nil {
		return err
	}
	defer lock.Close()
	args = append(args, "--json", "--override-channels", "--channel", CondaForge)
	out, err := runMicromamba(ctx, m.cache.path("lists", "conda-index"), args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, reply)
}

// createEnvironment installs exactly these packages, in order, and checks their hashes.
func createEnvironment(ctx context.Context, home, prefix string, packages []condaPackage) error {
	lines := []string{"@EXPLICIT"}
	for _, p := range packages {
		lines = append(lines, p.URL+"#"+p.SHA256)
	}
	list := filepath.Join(home, "explicit.txt")
	if err := os.WriteFile(list, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		return err
	}
	_, err := runMicromamba(ctx, home, "create", "--prefix", prefix, "--file", list, "--no-pyc")
	return err
}

func runMicromamba(ctx context.Context, home string, args ...string) ([]byte, error) {
	path, err := findMicromamba(ctx)
	if err != nil {
		return nil, err
	}
	packages := filepath.Join(home, "pkgs")
	if err := os.MkdirAll(packages, 0o755); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, append(args, "--yes")...)
	cmd.Env = append(condaEnvironment(),
		"HOME="+home, "TMPDIR="+home, "MAMBA_ROOT_PREFIX="+home, "CONDA_PKGS_DIRS="+packages)
	stdout, stderr, err := runChild(cmd)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isDiskFull(string(stdout) + string(stderr)):
		return nil, errDiskFull
	case err == nil:
		return stdout, nil
	default:
		return nil, failureOf(err, stdout, string(stderr))
	}
}

// failureOf finds the cause in micromamba's log, which is in its reply when
// that is JSON and on standard error otherwise.
func failureOf(exit error, stdout []byte, log string) error {
	var reply struct {
		Log []struct{ Level, Message string } `json:"log_history"`
	}
	_ = json.Unmarshal(stdout, &reply)
	for _, entry := range reply.Log {
		log += entry.Level + " libmamba " + entry.Message + "\n"
	}
	log = strings.ReplaceAll(log, "Multiple errors occurred:\n", "")
	for line := range strings.Lines(log) {
		level, message, _ := strings.Cut(line, "libmamba")
		if level = strings.TrimSpace(level); level != "error" && level != "critical" {
			continue
		}
		message = strings.TrimSpace(message)
		switch {
		case strings.Contains(message, "SHA256 doesn't match"):
			return errChecksum
		case strings.HasPrefix(message, "Download error"), strings.HasPrefix(message, "Transfer finalized"):
			return fmt.Errorf("%w (%s)", web.ErrUnreachable, message)
		default:
			return fmt.Errorf("micromamba failed (%s)", message)
		}
	}
	return fmt.Errorf("micromamba failed (%w)", exit)
}

// inherited are the starts of the variables that tell micromamba how to reach
// the channel. It gets no others, so none of tfbisect's secrets.
var inherited = []string{
	"PATH=", "HTTP_PROXY=", "HTTPS_PROXY=", "ALL_PROXY=", "NO_PROXY=", "SSL_CERT_",
	"CONDARC=", "MAMBARC=", "CONDA_SSL_", "MAMBA_SSL_", "MAMBA_CACERT_PATH=",
	"CONDA_CHANNEL_ALIAS=", "MAMBA_CHANNEL_ALIAS=",
}

func condaEnvironment() (env []string) {
	// HOME is moved, so the user's settings for mirrors and proxies are named.
	for variable, name := range map[string]string{"CONDARC": ".condarc", "MAMBARC": ".mambarc"} {
		if home, err := os.UserHomeDir(); err == nil && exists(filepath.Join(home, name)) {
			env = append(env, variable+"="+filepath.Join(home, name))
		}
	}
	for _, variable := range os.Environ() {
		startsWith := func(start string) bool { return strings.HasPrefix(strings.ToUpper(variable), start) }
		if slices.ContainsFunc(inherited, startsWith) {
			env = append(env, variable)
		}
	}
	return env
}
