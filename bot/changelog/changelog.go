// Package changelog finds what a provider's changelog says about some types.
// A type is written "aws_vpc", "data.aws_vpc" or Provider.
package changelog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/tfbisect/tfbisect/bot/codebase"
	"github.com/tfbisect/tfbisect/templates"
)

// Provider stands for the provider block, and for what concerns every resource.
const Provider = "provider"

// Between returns the entries about the types in the releases after one, up to
// and including another, oldest first.
func Between(ctx context.Context, code codebase.Reader, after, upTo string, types []string) ([]templates.ChangelogEntry, error) {
	low, lowErr := version.NewVersion(after)
	high, highErr := version.NewVersion(upTo)
	if err := errors.Join(lowErr, highErr); err != nil {
		return nil, fmt.Errorf("reading the changelog: %w", err)
	}
	return find(ctx, code, types, func(v *version.Version) bool { return v.GreaterThan(low) && v.LessThanOrEqual(high) })
}

// Mentions returns the releases that have an entry about the types, oldest first.
func Mentions(ctx context.Context, code codebase.Reader, types []string) ([]string, error) {
	entries, err := find(ctx, code, types, func(*version.Version) bool { return true })
	var releases []string
	for _, e := range entries {
		releases = append(releases, e.Version)
	}
	return slices.Compact(releases), err
}

// maxReads bounds the files that one search reads, each of which may be a call to GitHub.
const maxReads = 20

func find(ctx context.Context, code codebase.Reader, types []string, wanted func(*version.Version) bool) ([]templates.ChangelogEntry, error) {
	tags, err := code.Versions(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the changelog: %w", err)
	}
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		v, err := version.NewVersion(tag)
		return err != nil || !wanted(v)
	})
	// A changelog drops the entries of old majors and lacks late patches to
	// them. So go down the tags, and read at each one that is not yet covered.
	releases := map[string][]item{}
	reads := 0
	for _, tag := range slices.Backward(tags) {
		if releases[tag] != nil || reads == maxReads {
			continue
		}
		reads++
		text, err := code.File(ctx, tag, "CHANGELOG.md")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("reading the changelog of %s: %w", tag, err)
		}
		for release, items := range parse(string(text)) {
			if releases[release] == nil {
				releases[release] = items
			}
		}
	}
	var found []templates.ChangelogEntry
	for _, tag := range tags {
		for _, it := range releases[tag] {
			if slices.ContainsFunc(types, it.isAbout) {
				found = append(found, it.entry(tag))
			}
		}
	}
	return found, nil
}
