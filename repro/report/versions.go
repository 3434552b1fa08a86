package report

import (
	"cmp"
	"path"
	"slices"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// readVersions fills in the versions of the CLI and of r.Provider.
func (d *document) readVersions(r *Report, all []mention) {
	name := path.Base(r.Provider)
	assignFields(all, name)
	r.TerraformVersion, r.OpenTofuVersion = running(all, cli), running(all, tofu)
	if r.Provider == "" {
		return
	}
	own := releasesOf(name, all)
	named := make([]release, len(own))
	for i, m := range own {
		named[i] = m.release
	}
	slices.SortFunc(named, release.compare)
	for _, n := range slices.Compact(named) {
		r.Named = append(r.Named, n.String())
	}
	if r.Kind != Bug {
		return
	}
	failed := reported(own)
	var first *mention
	for i, m := range own {
		if m.stance == firstBad && (first == nil || m.compare(first.release) < 0) && (failed == nil || m.compare(failed.release) <= 0 || failed.stance == good) {
			first = &own[i]
		}
	}
	limit := cmp.Or(first, failed)
	lastGood := newestBelow(own, limit, func(m mention) bool { return m.stance == good })
	// Who tells of a regression and names one older release means that it worked.
	if lastGood == nil && limit != nil && (first != nil || d.says(regressionWords)) && !slices.ContainsFunc(own, func(m mention) bool { return m.stance == bad && m.compare(limit.release) < 0 }) {
		lastGood = newestBelow(own, limit, func(m mention) bool { return m.stance == neutral && m.origin == fromProse && m.section != inReferences })
	}
	// An older pin is what the author holds the provider back to.
	if lastGood == nil && limit != nil && limit.origin == fromProse {
		lastGood = newestBelow(own, limit, func(m mention) bool { return m.stance == neutral && m.origin == fromPin })
	}
	r.ReportedVersion, r.ClaimedFirstBad, r.ClaimedGood = failed.version(), first.version(), lastGood.version()
}

var regressionWords = pattern.New(`regress|upgrad|updat(?:ed|ing) (?:the provider|to)|since then|bump|used to|any ?more|no longer|stopped|started|previous|coming from|\bbroke`)

// newestBelow returns the newest of the mentions that fit and lie below limit, if there is one.
func newestBelow(own []mention, limit *mention, fits func(mention) bool) *mention {
	var newest *mention
	for i, m := range own {
		if fits(m) && (limit == nil || m.compare(limit.release) < 0) && (newest == nil || m.compare(newest.release) > 0) {
			newest = &own[i]
		}
	}
	return newest
}

func (m *mention) version() string {
	if m == nil {
		return ""
	}
	return m.String()
}

// assignFields gives owners to the bare numbers in a field for both versions:
// the first that fits is Terraform's. It also mends fields that were swapped.
func assignFields(all []mention, provider string) {
	hasCLI := slices.ContainsFunc(all, func(m mention) bool { return (m.owner == cli || m.owner == tofu) && m.origin == fromField })
	strayed := false
	for i := range all {
		m := &all[i]
		if m.owner == cli && m.major > 1 {
			m.owner = aProvider
		}
		if m.origin != fromField || m.isDoubtful {
			continue
		}
		switch {
		case !hasCLI && m.major <= 1 && (m.owner == unowned || strayed && m.provider == "" && provider != "awscc"):
			m.owner, hasCLI = cli, true
		case m.owner == unowned && (m.major > 1 || provider == "awscc"):
			m.owner, strayed = aProvider, true
		}
	}
}

// running returns the version of a CLI that the author saw the bug with.
func running(all []mention, o owner) string {
	var best *mention
	rank := func(m *mention) int {
		if m.stance == good {
			return int(m.origin) - 10
		}
		return int(m.origin)
	}
	for i := range all {
		// Each minor version of Terraform has many releases, so two parts name none.
		m := &all[i]
		if m.owner != o || m.isBound || m.isPartial {
			continue
		}
		// Of two logs, the older is likely quoted from an earlier report.
		if best == nil || rank(m) > rank(best) || rank(m) == rank(best) && m.origin == fromLog && m.compare(best.release) > 0 {
			best = m
		}
	}
	return best.version()
}

// releasesOf returns the mentions that are of the named provider.
func releasesOf(name string, all []mention) []mention {
	isOwn := func(m mention) bool {
		return m.owner == aProvider && (m.provider == "" || m.provider == name || m.provider+"-beta" == name && m.origin == fromProse)
	}
	owners := map[release]bool{} // True for this provider's, false for something else's.
	newest, hasCLIClaim := -1, false
	for _, m := range all {
		if m.owner != unowned {
			owners[m.release] = owners[m.release] || isOwn(m)
		}
		if isOwn(m) {
			newest = max(newest, m.major)
		}
		hasCLIClaim = hasCLIClaim || m.owner == cli && m.stance == good
	}
	fits := func(m mention) bool {
		known, ok := knownProviders[name]
		switch {
		case ok && m.major > known.newestMajor, m.isDoubtful && (m.isPartial || m.major != newest):
			return false
		case newest < 0: // Most bare numbers from 0 to 1 are Terraform's.
			return (m.major > 1 || name == "awscc") && (!m.isPartial || m.stance != neutral)
		}
		return m.major <= newest+1 && m.major >= newest-2 && (m.major > 1 || newest <= 2 && !hasCLIClaim)
	}
	var own []mention
	for _, m := range all {
		isKnown, isOwned := owners[m.release]
		if m.isBound && (m.origin != fromProse || m.stance != firstBad && m.stance != good) {
			continue
		}
		if isOwn(m) || m.owner == unowned && (isKnown || !isOwned && fits(m)) {
			own = append(own, m)
		}
	}
	return own
}

// reported returns the release that failed, or nil.
func reported(own []mention) *mention {
	works, fails := map[release]bool{}, map[release]bool{}
	for _, m := range own {
		works[m.release] = works[m.release] || m.stance == good
		fails[m.release] = fails[m.release] || m.stance == bad || m.stance == firstBad
	}
	rank := func(m mention) int {
		isGood := m.stance == good || works[m.release] && !fails[m.release]
		switch {
		case m.isBound || m.stance == aside && m.origin == fromProse:
			return 0
		case isGood && m.origin == fromField && m.stance != good:
			return 1 // The field asks for the release that fails, so the prose may be misread.
		case isGood:
			return 0
		case m.origin == fromField && m.provider != "":
			return 8
		case m.origin == fromField:
			return 7
		case m.origin == fromLog:
			return 6
		case m.stance == bad:
			return 5
		case m.origin == fromPin:
			return 4
		case m.stance == firstBad:
			return 3
		case m.owner == aProvider || !m.isPartial:
			return 2
		}
		return 0
	}
	var best *mention
	for i, m := range own {
		if rank(m) > 0 && (best == nil || cmp.Or(rank(m)-rank(*best), m.compare(best.release)) > 0) {
			best = &own[i]
		}
	}
	return best
}
