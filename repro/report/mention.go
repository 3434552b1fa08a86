package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A release is a version number.
type release struct{ major, minor, patch int }

func (r release) String() string { return fmt.Sprintf("%d.%d.%d", r.major, r.minor, r.patch) }

func (r release) compare(other release) int {
	return cmp.Or(r.major-other.major, r.minor-other.minor, r.patch-other.patch)
}

// An origin is where a mention was found. The later ones are better evidence of what ran.
type origin int

const (
	fromProse origin = iota
	fromPin
	fromLog
	fromField
)

// A mention is a version number in an issue.
type mention struct {
	release
	owner owner
	// provider and namespace are set as far as the text names them.
	provider, namespace string
	origin              origin
	section             section
	stance              stance
	// isPartial is set for two parts, isBound after "~>" and the like, and
	// isDoubtful after a word that may be the name of another product.
	isPartial, isBound, isDoubtful bool
	// start and end are offsets in its sentence.
	start, end int
}

var (
	number = pattern.New(`(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?`)
	// After these, a number is part of something else.
	notAVersion = pattern.New(`^(?:[a-z0-9%/]|\.[\dx*]|-(?:gke|eks|preview)|\.\w+_| ?(?:[kmgt]i?b|ms|sec(?:ond)?s?|min(?:ute)?s?|hours?|days?|times|v?cpus?|acus?|percent)\b)`)
	bound       = pattern.New(`(?:~>?|>=?|<=?|!=|\^|≥) *"?v?$`)
	arrow       = pattern.New(`(?:->|=>|→) *v?$`)

	outOfDate = pattern.New(`out of date|you can update by|latest version\s*$|^is \d`)
)

// mentions finds every version number, and says whose it is and what is claimed about it.
func (d *document) mentions() []mention {
	var all []mention
	label := map[section]string{}
	read := func(in section, text string, isPaste bool) {
		found := mentionsIn(text)
		if len(found) == 0 && (strings.HasSuffix(text, ":") || strings.HasPrefix(text, "#")) {
			label[in] = text
		}
		if len(found) > 0 && (!isPaste || in.holdsVersions()) {
			readStances(found, text, in, label[in])
		}
		for _, m := range found {
			if m.place(in, text, isPaste) {
				all = append(all, m)
			}
		}
		if len(found) == 0 && !in.holdsVersions() && !strings.HasSuffix(text, ":") {
			label[in] = ""
		}
	}
	for _, s := range d.sentences {
		if s.isHeading && !number.In(s.lower) {
			label[s.section] = s.lower
		} else {
			read(s.section, url.Replace(s.lower, ""), false)
		}
	}
	for _, p := range d.pastes {
		label[p.section] = p.lead
		first := len(all)
		// A debug log names the plugin in the prefix that was cleaned away.
		if i := strings.Index(p.text, ".terraform-provider-"); i >= 0 {
			read(p.section, firstLine(p.text[i:min(len(p.text), i+60)]), true)
		}
		for line := range strings.Lines(pattern.Lower(p.clean)) {
			if line = strings.TrimSpace(line); p.section.holdsVersions() || namesRelease.In(line) || strings.Contains(line, "terraform-provider-") {
				read(p.section, line[:min(len(line), maxSentence)], true)
			}
		}
		if !p.section.holdsVersions() && !number.In(p.lead) && stanceOf(p.lead) == good {
			for i := first; i < len(all); i++ {
				all[i].stance = good
			}
		}
	}
	return append(all, d.pins()...)
}

// namesRelease matches the lines of output that say what is running.
var namesRelease = pattern.New(`^(?:(?:terraform|opentofu|tofu)[ :]+(?:version:? )?v?\d|[+*-] (?:provider|install|using|downloading)|(?:aws|awscc|azurerm|google|provider)\b)`)

// place settles what the section adds to a mention, and reports whether it counts.
func (m *mention) place(in section, text string, isPaste bool) bool {
	m.section = in
	switch {
	case outOfDate.In(text) || in == inReferences && m.owner != aProvider:
		return false
	case in.holdsVersions():
		m.origin = fromField
	case isPaste || listing.In(text):
		m.origin = fromLog
		return m.owner != unowned
	}
	if m.owner == unowned && in == inCLIVersion && m.major <= 1 {
		m.owner = cli
	} else if m.owner == unowned && in == inProviderVersion {
		m.owner = aProvider
	}
	return true
}

var listing = pattern.New(`^provider[ .]\S+ v\d|^terraform v[\d.]+(?: on \w+)?$|^install(?:ed|ing) \w+/`)

// mentionsIn finds the version numbers of one sentence in lower case.
func mentionsIn(text string) []mention {
	var found []mention
	for _, at := range number.Locate(text) {
		const context = 80
		before, after := text[max(0, at[0]-context):at[0]], text[at[1]:min(len(text), at[1]+context)]
		if notAVersion.In(after) && !strings.HasPrefix(after, "/ ") && !userAgent.In(before) && !bareSlash.In(after) || isGlued(before) {
			continue
		}
		part := func(i int) int {
			n, _ := strconv.Atoi(text[max(at[2*i], 0):max(at[2*i+1], 0)]) // A missing patch is 0.
			return n
		}
		m := mention{release: release{part(1), part(2), part(3)}, isPartial: at[6] < 0, start: at[0], end: at[1]}
		m.isBound = bound.In(before) && !arrow.In(before)
		if len(found) > 0 {
			before = text[max(found[len(found)-1].end, at[0]-context):at[0]]
		}
		m.findOwner(before, after)
		// In "Terraform 1.5.7 works and 1.6.0 fails", both are Terraform's.
		if len(found) > 0 && m.owner == unowned {
			if last := found[len(found)-1]; last.owner != cli || m.major <= 1 {
				m.owner, m.provider, m.isDoubtful = last.owner, last.provider, last.isDoubtful
			}
		}
		found = append(found, m)
	}
	return found
}

var (
	userAgent = pattern.New(`(?:terraform-provider-[\w-]+|^terraform| terraform)/$`)
	bareSlash = pattern.New(`^/v?\d+\.`)
	glued     = pattern.New(`(?:[\d.$]|[a-uw-z][_-]?|[a-z]v|@v)$`)
	prefixed  = pattern.New(`(?:\bv\.|provider-[\w-]+[_@-]v?|\baws[@-]v?|\bpre-|\bpost-|\.\.)$`)
)

// isGlued reports whether a number after this text is the end of a longer word.
func isGlued(before string) bool {
	return glued.In(before[max(0, len(before)-2):]) && !prefixed.In(before)
}
