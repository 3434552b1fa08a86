package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/release"
)

// oldest holds the oldest release of a product that is searched. Earlier ones
// were written for Terraform 0.11, or for APIs that have since changed.
var oldest = map[release.Product]string{
	"hashicorp/aws": "3.0.0", "hashicorp/google": "3.0.0", "hashicorp/google-beta": "3.0.0", "hashicorp/azurerm": "2.0.0",
	"hashicorp/archive": "1.3.0", "hashicorp/null": "2.1.2", "hashicorp/random": "2.2.0", "hashicorp/tls": "2.1.0",
	release.Terraform: "0.12.0",
}

// subjects are the providers that a configuration is most likely about, in that order.
var subjects = []string{"awscc", "aws", "google-beta", "google", "azurerm", "tls", "archive", "time", "random", "null"}

func providerOf(files repro.Files) string {
	used := repro.Providers(files)
	if i := slices.IndexFunc(subjects, func(name string) bool { return slices.Contains(used, name) }); i >= 0 {
		return "hashicorp/" + subjects[i]
	}
	return ""
}

// compareVersions puts what is not a version first.
func compareVersions(a, b string) int {
	x, errX := version.NewVersion(a)
	y, errY := version.NewVersion(b)
	if errX != nil || errY != nil {
		return cmp.Compare(len(a), len(b))
	}
	return x.Compare(y)
}

func isTooOld(product release.Product, v string) bool {
	return v != "" && oldest[product] != "" && compareVersions(v, oldest[product]) < 0
}

func (t *Triager) supported(ctx context.Context, product release.Product) ([]string, error) {
	all, err := t.Store.Versions(ctx, product)
	all = slices.DeleteFunc(slices.Clone(all), func(v string) bool { return isTooOld(product, v) })
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("no release of %s is new enough to run: %w", product, release.ErrNotFound)
	}
	return all, err
}

// Newest returns the newest release of a provider that the source has.
func (t *Triager) Newest(ctx context.Context, provider string) (string, error) {
	releases, err := t.supported(ctx, release.Product(provider))
	if err != nil {
		return "", err
	}
	return releases[len(releases)-1], nil
}

func parseCLI(name string) repro.CLI {
	if name == "" {
		return repro.PinnedCLI
	}
	if v, ok := strings.CutPrefix(name, string(release.OpenTofu)+"@"); ok {
		return repro.CLI{Release: release.Release{Product: release.OpenTofu, Version: v}}
	}
	return repro.CLI{Release: release.Release{Product: release.Terraform, Version: strings.TrimPrefix(name, "v")}}
}

// cliName is the inverse of parseCLI.
func cliName(cli repro.CLI) string {
	if cli.Product == release.OpenTofu {
		return string(release.OpenTofu) + "@" + cli.Version
	}
	return cmp.Or(cli.Version, "local")
}

// checkRequest finds the mistakes that need no list of releases.
func (r *run) checkRequest() error {
	for _, v := range []string{r.Good, r.Bad, r.cli.Version} {
		if _, err := version.NewVersion(v); v != "" && err != nil {
			return UsageError(fmt.Sprintf("%q is not a version", v))
		}
	}
	if r.Good != "" && r.Bad != "" && compareVersions(r.Good, r.Bad) >= 0 {
		return UsageError(fmt.Sprintf("the good release (%s) must be older than the bad one (%s)", r.Good, r.Bad))
	}
	return nil
}

// listReleases also makes sure that the releases asked for exist.
func (r *run) listReleases(ctx context.Context) (err error) {
	if r.Terraform != "" {
		clis, err := r.supported(ctx, r.cli.Product)
		if err != nil && !errors.Is(err, release.ErrNotFound) {
			return err
		}
		if _, err := r.existing(r.cli.Product, clis, r.cli.Version); err != nil {
			return err
		}
	}
	if r.provider == "" {
		return nil
	}
	if r.releases, err = r.supported(ctx, r.provider); err != nil {
		return err
	}
	if r.Good, err = r.existing(r.provider, r.releases, r.Good); err != nil {
		return err
	}
	r.Bad, err = r.existing(r.provider, r.releases, r.Bad)
	return err
}

// existing returns a version as the source writes it.
func (r *run) existing(product release.Product, releases []string, v string) (string, error) {
	if v == "" {
		return "", nil
	}
	if i, found := slices.BinarySearchFunc(releases, v, compareVersions); found {
		return releases[i], nil
	}
	message := fmt.Sprintf("%s has no release %s of %s that can be run", r.Store.Source(), v, product)
	if near := nearest(releases, v); len(near) > 0 {
		message += "; the nearest is " + strings.Join(near, " or ")
	}
	return "", UsageError(message)
}

// nearest returns v if it is among releases, and otherwise those after and before it.
func nearest(releases []string, v string) []string {
	i, found := slices.BinarySearchFunc(releases, v, compareVersions)
	switch {
	case v == "":
		return nil
	case found:
		return []string{releases[i]}
	}
	near := slices.Clone(releases[max(i-1, 0):min(i+1, len(releases))])
	slices.Reverse(near)
	return near
}

// starts lists where to look for a bad release: the reported one, every other
// that the report names, the newest, then a few over the range that it allows.
func (r *run) starts() []string {
	if r.provider == "" {
		return []string{""}
	}
	const maxNamed, spread = 4, 3
	starts := slices.Concat(nearest(r.releases, r.Bad), nearest(r.releases, r.Report.ReportedVersion), nearest(r.releases, r.Report.ClaimedFirstBad))
	for _, v := range r.Report.Named[:min(len(r.Report.Named), maxNamed)] {
		if slices.Contains(r.releases, v) {
			starts = append(starts, v)
		}
	}
	newest := len(r.releases) - 1
	starts = append(starts, r.releases[newest])
	first := 0
	if good := r.claimedGood(); good != "" {
		first, _ = slices.BinarySearchFunc(r.releases, good, compareVersions)
	}
	for i := spread; i > 0 && first < newest; i-- {
		starts = append(starts, r.releases[first+(newest-first)*i/(spread+1)])
	}
	return distinct(starts)
}

func (r *run) claimedGood() string { return cmp.Or(r.Good, r.Report.ClaimedGood) }

func distinct(items []string) []string {
	var kept []string
	for _, item := range items {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// skips reports whether version numbers are missing between two releases.
func skips(older, newer string) bool {
	a, b := version.Must(version.NewVersion(older)).Segments(), version.Must(version.NewVersion(newer)).Segments()
	return !slices.ContainsFunc([][]int{{a[0], a[1], a[2] + 1}, {a[0], a[1] + 1, 0}, {a[0] + 1, 0, 0}}, func(next []int) bool { return slices.Equal(next, b) })
}

func minorOf(v string) string { return v[:max(strings.LastIndex(v, "."), 0)] }
