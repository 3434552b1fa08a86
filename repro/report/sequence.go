package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A sequence is the configuration that fails, and the one applied before it, if any.
type sequence struct {
	config, before body
}

// A role is what the words before a snippet say about it.
type role int

const (
	unsaid  role = iota
	earlier      // It was applied first.
	later        // It was applied next.
	working      // It is a variant that is set aside, mostly one without the bug.
	failing      // It is a variant with the bug.
)

// In roles, the first cue that fits counts.
var roles = []struct {
	cue  *pattern.Pattern
	role role
}{
	{pattern.New(`work-?around|\bfix(?:es|ed)? (?:it|this|the)|to fix\b|goes away|\bi (?:also |even )?tried\b|\balso (?:fails|happens|breaks|crashes)|(?:fails|happens) (?:too|as well)|would (?:like|look|be)|should (?:look|be)|instead:`), working},
	{pattern.New(`(?:^|\n)\W*(?:before|old|v1)\b|\b(?:before|previously|originally|initially|was|had|from)\W*(?:\n|$)|\bstep (?:1|one)\b|` +
		`\b(?:original|initial|old|previous|first|starting|existing|current) (?:config|code|state|version|apply|setup|resource|definition|run|deploy)|` +
		`\b(?:is|was|already|currently) (?:deployed|applied|live)|start(?:ed|ing)? (?:with|from|out)|(?:^|\n)\W*first\b|\b(?:apply|deploy|create) this first|used to (?:be|have|look)|` +
		`\b(?:it|this|they|we|i) (?:looked|had|was created|were created)|(?:was|were) (?:first |originally )?created|\b(?:originally|previously|initially)\b|before (?:the|that|my|our) `), earlier},
	{pattern.New(`(?:^|\n)\W*(?:after|then|to|new|now|next|v2)\b|\b(?:after|afterwards)\W*(?:\n|$)|\bstep (?:2|two)\b|\bthen\b|trying to apply|` +
		`\b(?:new|updated|changed|modified|second|next) (?:config|code|version|apply|resource|definition|run|deploy)|` +
		`\b(?:chang|updat|modif|edit|switch|replac|renam|add|remov|delet)(?:e|ed|y|ied|ing|ying)?\b`), later},
	{pattern.New(`(?:not|n't|never) work|non-?working|\bfail|\bbroken|\bbreaks|\bbad\b|crash|triggers|reproduc|\berrors?\b`), failing},
	{pattern.New(`\bwork(?:s|ed|ing)\b|\bfine\b|\bgood\b|\bsucce|\bok\b|\baccepted\b|\bpasses\b`), working},
}

var worksInstead = pattern.New(`\b(?:it|this|that|everything) (?:works|is fine|succeeds)|\bworks\W*(?:\n|$)`)

func roleOf(in section, lead string) role {
	if in == inWorkaround || in == inReferences {
		return working
	}
	for _, r := range roles {
		if r.cue.In(lead) {
			if r.role == later && worksInstead.In(lead) {
				return working
			}
			return r.role
		}
	}
	return unsaid
}

// maxSnippets bounds the versions of a configuration that are compared. Later
// snippets still add their new blocks.
const maxSnippets = 40

var (
	secondApply = pattern.New(`\b(?:first|1st)\b.*\b(?:second|2nd)\b|second (?:config|version|snippet|block)|one after|in turn|\b(?:change|update|modify|edit|switch|replace)\b`)
	removal     = pattern.New(`\b(?:remov|delet|drop)\w* (?:the )?\S*(?: \S+)? ?resource|without the`)
	valuesFile  = pattern.New(`tfvars`)
)

// sequence puts the snippets together.
func (d *document) sequence(kind Kind) sequence {
	main, others := d.mainSnippets(kind)
	a := assembly{twoApplies: d.says(secondApply, inSteps)}
	var fragments []snippet
	onlyFragments := !slices.ContainsFunc(main, func(s snippet) bool { return slices.ContainsFunc(s.blocks, block.isSubject) })
	var overflow body
	for i, s := range slices.Concat(main, others) {
		isMain := i < len(main)
		switch {
		case i >= maxSnippets && isMain:
			overflow = append(overflow, s.blocks...)
		case i >= maxSnippets:
		case s.blocks.isFragment() && s.old.isFragment() && !onlyFragments:
			fragments = append(fragments, s)
		case isMain || s.role != working && s.section != inExpected:
			a.add(s, isMain)
		}
	}
	a.addShared(overflow)
	for _, s := range fragments {
		a.addFragment(s, d.title)
	}
	a.completeBefore()
	return a.sequence
}

// mainSnippets separates the snippets that are offered as the configuration
// from those that are shown in passing.
func (d *document) mainSnippets(kind Kind) (main, others []snippet) {
	var usable []snippet
	for _, s := range d.snippets {
		s.blocks = slices.DeleteFunc(slices.Clone(s.blocks), func(b block) bool { return b.isAboutVersions(s.section) })
		if len(s.blocks)+len(s.old) > 0 {
			usable = append(usable, s)
		}
	}
	hasSubject := func(s snippet) bool { return slices.ContainsFunc(s.blocks, block.isSubject) }
	inPlace := func(s snippet) bool { return s.section == inConfig }
	offered := func(s snippet) bool { return s.section.tellsSymptom() || kind != Bug }
	anywhere := func(snippet) bool { return true }
	for _, needsSubject := range []bool{true, false} {
		for _, isMain := range []func(snippet) bool{inPlace, offered, anywhere} {
			if !slices.ContainsFunc(usable, func(s snippet) bool { return isMain(s) && (hasSubject(s) || !needsSubject) }) {
				continue
			}
			for _, s := range usable {
				if isMain(s) || inPlace(s) {
					main = append(main, s)
				} else if needsSubject {
					others = append(others, s)
				}
			}
			return main, others
		}
	}
	return nil, nil
}

// isAboutVersions reports whether b is part of a lock file, or a pin that
// stands alone.
func (b block) isAboutVersions(in section) bool {
	return b.keyword == "provider" && strings.Contains(b.name, "/") ||
		b.isMember() && (in.holdsVersions() || b.name == "required_providers" || strings.Contains(b.text, `"hashicorp/`))
}

// resources lists the resource types that are declared.
func (s sequence) resources() []string {
	types := map[string]bool{}
	for _, b := range slices.Concat(s.config, s.before) {
		if b.keyword == "resource" && b.typ != "" {
			types[b.typ] = true
		}
	}
	return slices.Sorted(maps.Keys(types))
}
