package report

import (
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A section says what a part of an issue is for.
type section int

const (
	inDescription section = iota // Also all of an issue that has no template.
	inTitle
	inVersions // Of both Terraform and the provider.
	inCLIVersion
	inProviderVersion
	inAffected
	inConfig
	inExpected
	inActual
	inOutput
	inSteps
	inNotes
	inWorkaround
	inReferences
	inBoilerplate
)

// A heading is one that the issue templates of Terraform and its providers
// have, or that people write in their place.
type heading struct {
	words   *pattern.Pattern
	section section
	// kind is set when only the template for that kind has the heading.
	kind Kind
}

func headed(words string, s section, k Kind) heading {
	return heading{pattern.New(`^(?:` + words + `)$`), s, k}
}

// In headings, the first that fits counts.
var headings = []heading{
	headed(`community (?:note|guidelines)|is there an existing issue.*|would you like to (?:implement|work).*|.*llm assisted.*|code of conduct|checklist|prerequisites`, inBoilerplate, ""),
	headed(`(?:terraform|opentofu|tofu) (?:core|cli) versions?|(?:opentofu|tofu) version`, inCLIVersion, ""),
	headed(`(?:terraform|opentofu)[a-z /]*(?:and|&|,|/)[a-z /&]* versions?|terraform versions?|versions?(?: used| info\w*)?|(?:my |our )?environment`, inVersions, ""),
	headed(`(?:[a-z-]+ ){0,4}provider versions?`, inProviderVersion, ""),
	headed(`new or affected resources?.*|requested resources?.*`, inAffected, Feature),
	headed(`(?:affected|impacted) (?:resource|data source)s?(?:(?: and| or|/).*)?|resources? affected`, inAffected, ""),
	headed(`(?:potential|proposed|desired) (?:terraform )?config\w*`, inConfig, Feature),
	headed(`(?:(?:sample|example|minimal|relevant|my) )?(?:(?:terraform|opentofu|tf|hcl) )?(?:config|configuration|code|hcl)s?(?: files?| snippet| sample)?`, inConfig, ""),
	headed(`expected(?: behaviou?r| results?| output| outcome)?|what (?:i|did you) expect.*|what should (?:have )?happen\w*`, inExpected, Bug),
	headed(`(?:actual|current|observed)(?: behaviou?r| results?| output| outcome)|actual|observed|what (?:actually )?happen(?:s|ed)(?: instead)?`, inActual, Bug),
	headed(`(?:relevant )?(?:(?:error|panic|debug|crash|plan|log)s?[ /]*)+(?:output|logging|logs?|messages?)(?: snippet|/panic output)?|logs|stack ?trace`, inOutput, ""),
	headed(`steps(?: to (?:reproduce|repro|replicate).*)?|(?:how )?to reproduce|repro(?:duction)?(?: steps)?`, inSteps, Bug),
	headed(`important fact.*|(?:additional|more|other) (?:context|information|info|notes|details)|notes|anything else.*`, inNotes, ""),
	headed(`(?:(?:known|current|possible|temporary|my) )?work-?arounds?|attempted solutions|what i tried|(?:possible|suggested|proposed) fix`, inWorkaround, ""),
	headed(`references|related(?: issues)?|links`, inReferences, ""),
	headed(`documentation links?`, inReferences, Docs),
	headed(`use[ -]cases?|proposal|feature (?:request|description)|describe the (?:feature|solution).*|is your (?:feature )?request related.*`, inDescription, Feature),
	headed(`description|summary|background|(?:the )?problem|describe the bug|bug description`, inDescription, ""),
}

var headingMarks = strings.NewReplacer("#", "", "*", "", "_", "", "(s)", "s", "(", "", ")", "", "?", "", ":", "", "`", "")

// sectionOf returns the heading that line is, however it is marked up.
func sectionOf(line string) (heading, bool) {
	const longest = 100
	if len(line) > longest || len(line) < len("code") || strings.ContainsAny(line, "={}.") {
		return heading{}, false
	}
	words := strings.Join(strings.Fields(headingMarks.Replace(pattern.Lower(line))), " ")
	// An emoji may come first, but no bullet or marker.
	words = strings.TrimLeftFunc(words, func(r rune) bool { return r >= '\u2600' || r == ' ' })
	for _, h := range headings {
		if h.words.In(words) {
			return h, true
		}
	}
	return heading{}, false
}

// boilerplate matches, in lower case, the lines that templates leave in an issue.
var boilerplate = pattern.New(`^(?:[-*•] +)?(?:` +
	`_?no response_?$|n/?a\.?$|none\.?$|\[[ x]\] |\w+_x{4,}$|#0000$|gh-1234$|opc_instance$|opc_storage_volume$|hi there,$|click to expand|` +
	`please (?:vote on this issue|do not leave|include all terraform|list the (?:resources|steps|affected)|provider? a link to a github gist)|` +
	`if you are interested in working on this|the resources and data sources in this provider are generated|` +
	`if (?:an issue is assigned to|this issue appears to affect multiple|terraform produced a panic)|thank you for opening an issue|` +
	"run `terraform -v` to show|what (?:should have|actually) happened\\?$|are there any(?:thing atypical| other github issues)|" +
	`_?this issue was originally opened by|` +
	`# (?:copy-paste your terraform|please use a service like dropbox|security, you can also encrypt|if reproducing the bug involves modifying)|` +
	`\.\.\.(?:terraform config|output of|debug output))`)
