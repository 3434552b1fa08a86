package codebase

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// VersionsOf picks the releases out of a repository's tags, as Reader.Versions
// returns them. The registry takes only tags of the form v1.2.3.
func VersionsOf(tags []string) []string {
	versions := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		return tag == "" || semver.Canonical(tag) != tag || semver.Prerelease(tag) != ""
	})
	semver.Sort(versions)
	for i, tag := range versions {
		versions[i] = strings.TrimPrefix(tag, "v")
	}
	return versions
}
