package report

import (
	"strings"

	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

var (
	// The comment above a resource in a plan or in `terraform show`.
	shownResource = pattern.New(`^\s*# (?:\S+\.\S+(?::$| (?:will|must|has|is tainted)\b)|\((?:because|moved|depends|config|imported))`)

	outputStart = pattern.New(`^(?:(?i:error): |Warning: |panic: |fatal error: |goroutine \d+ \[|Stack trace from |!!!!!|\d+ error(?:s|\(s\))? occurred|Error (?:applying|running|refreshing) \w+:|` +
		`(?:Terraform|OpenTofu) (?:will perform the|used the selected)|Note: Objects have changed|Plan: \d+ to|\{"@level"|` +
		`(?:~|-/\+|\+/-|<=) +\S|[+-] +(?:resource|data) "[^"]*" "|[*•] +(?:module\.\S+|\w+_\w+\.\S+): |[\w.#%-]+: +"[^"]*" => |\S+\.\S+: (?:Still \w+|\w+ing(?: state)?)\.\.\.)|` +
		`^[+!-] +\S+ += .*(?: -> |\(known after apply\))`)
	// How a later paragraph of the same output begins.
	outputGoesOn = pattern.New(`^(?:with \S+,$|on .* line \d+|\d+: |[~+-] +(?:\S+ +[={]|[{\["])|[}\])]|# \(|\w+ += |\S+\(.*\)$|\[signal |` +
		`When (?:applying|expanding)|This is (?:a bug in the|always)|The plugin|Provider "|Terraform does not automatically)`)
	excerptEnd   = pattern.New(`^\s*(?:\d+:|[│|] |with \S+,$|on .* line \d+)`)
	titledError  = pattern.New(`^\s*Error: [A-Z][\w -]*$`)
	authorsVoice = pattern.New(`\b(?:i|we|my|our|me|us)\b[ ']|^(?:this|the same|it|that|but|any|thanks)\b|\bworks?\b|[:?]$`)
)

// startsOutput reports whether only Terraform would have written line.
func startsOutput(line string) bool {
	if shownResource.In(line) || strings.ContainsAny(line, "│╷") {
		return true
	}
	return outputStart.In(strings.TrimSpace(output.Clean(line)))
}

// outputLength counts the lines of output that was pasted without a fence, up
// to where the author speaks again.
func outputLength(lines []string) int {
	last := 0
	for i := 1; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		if text == "" {
			continue
		}
		if !startsOutput(text) && !outputGoesOn.In(text) {
			_, isHeading := sectionOf(text)
			indented := strings.HasPrefix(lines[i], "  ") || strings.HasPrefix(lines[i], "\t")
			awaitsDetail := excerptEnd.In(lines[last]) && !strings.HasPrefix(lines[last], "│") || titledError.In(lines[last])
			follows := (last == i-1 || awaitsDetail) && !strings.Contains(lines[last], "╵") && !authorsVoice.In(pattern.Lower(text))
			if isHeading || ownHeading.In(text) || blockStart.In(text) && !shownResource.In(lines[last]) || !indented && !follows {
				break
			}
		}
		last = i
	}
	return last + 1
}

var (
	workaround = pattern.New(`work-?around|\bi (?:also |even )?tried\b|as an? (?:alternative|temporary)`)

	errorWords = pattern.New(`error|exception|invalid|fail|cannot|can't|could ?n[o']t|unable|unexpected|unsupported|expected |must |not (?:found|allowed|supported|valid|be|exist)|` +
		`denied|conflict|inconsistent|required|missing|malformed|timeout|too (?:many|long)|already exists|out of range|doesn't|no such`)
	// An error in the middle of a sentence, or one that a title starts with.
	errorInSentence = pattern.New(`(?:^|[\s"(:])error: +(\S.*)|^((?:error |failed to |unable to )?\w+ing [^:]+: \S.*)`)
	errorCode       = pattern.New(`\b(?:[A-Z][a-z]+)+(?:Exception|Fault|Error)\b(?:: .*)?|\b(?:Invalid|Malformed|NoSuch|Missing)[A-Z][\w.]+(?:: .*)?`)
	wellKnownError  = pattern.New(`provider produced (?:an )?(?:inconsistent (?:final plan|result(?: after apply)?)|invalid (?:plan|object))|provider returned invalid result object after apply|` +
		`value conversion error|root (?:resource|object) was present, but now absent|plugin did not respond|expected [\w. ]+ to be [^,]+, got \S+`)
	quotation       = pattern.New("`([^`]+)`|\"((?:[^\"]|\"\\w+\")+)\"|(?:^| )'([^']+)'")
	introducesError = pattern.New(`(?:error|fails?|failed|failing|says|message|complains?|ends|dies|stops|throws|returns|reports|rejected|refused|get|got|gives|results|output|prints)(?: \w+){0,2}[:, ]*$`)
	afterMessage    = pattern.New(` [-–—] .*|\s+(?:on|in|since|after|with) (?:provider |version )*v?\d+\.\d+.*`)
)

// readOutput fills in the errors, the panic and the plan.
func (d *document) readOutput(r *Report) {
	seen := map[output.Diagnostic]bool{}
	add := func(found []output.Diagnostic) {
		for _, e := range found {
			if !seen[e] {
				r.Errors, seen[e] = append(r.Errors, e), true
			}
		}
	}
	var all []string
	// Under the notes of a report of drift, an error is from a way round it that failed.
	isAside := func(in section) bool { return in == inNotes && (len(r.Plan) > 0 || driftWords.In(d.title)) }
	for _, p := range d.pastes {
		// What was expected, or what a workaround gives, is not the symptom.
		if p.section != inExpected && p.section != inWorkaround && !workaround.In(p.lead) && !isAside(p.section) {
			add(output.Errors(p.text))
			r.Plan = append(r.Plan, output.Plan(p.text)...)
			all = append(all, p.text)
		}
	}
	for _, s := range d.sentences {
		if s.section.tellsSymptom() && s.section != inTitle && !isAside(s.section) && strings.Contains(s.lower, "`") {
			add(output.Errors(s.text))
		}
	}
	// The line that says who crashed may be in another fence than the panic.
	r.Panic = output.FindPanic(strings.Join(all, "\n```\n"))
	if r.Panic == nil {
		r.Panic = d.quotedPanic()
	}
	if len(r.Errors) == 0 && r.Panic == nil {
		add(d.unmarkedErrors(len(r.Plan) > 0))
	}
}

func (s section) tellsSymptom() bool {
	return s != inExpected && s != inWorkaround && s != inReferences
}

var panicInSentence = pattern.New("(?:^|[\\s`\"])panic: +([^`\"]+)|(runtime error: [^`\"]+|interface conversion: [^`\"]+)")

func (d *document) quotedPanic() *output.Panic {
	for _, s := range d.sentences {
		for _, at := range panicInSentence.Locate(s.lower) {
			if s.section.tellsSymptom() {
				return &output.Panic{Message: afterMessage.Replace(s.text[max(at[2], at[4]):max(at[3], at[5])], "")}
			}
		}
	}
	return nil
}

// unmarkedErrors finds a message that lacks its "Error:" line: alone in a
// fence, quoted in a sentence, or in the title.
func (d *document) unmarkedErrors(hasPlan bool) []output.Diagnostic {
	for _, p := range d.pastes {
		first, _, _ := strings.Cut(p.clean, "\n\n")
		if hasPlan || !p.section.isAccount() || len(first) > maxSentence || strings.Contains(p.text, "[DEBUG]") {
			continue
		}
		isPlace := p.section == inOutput || p.section == inActual || introducesError.In(p.lead) || wellKnownError.In(pattern.Lower(first))
		if isPlace && !noSymptom.In(pattern.Lower(first)) && errorWords.In(pattern.Lower(first)) {
			return output.Errors("Error: " + p.clean)
		}
	}
	var fromTitle string
	for _, s := range d.sentences {
		switch message := s.message(); {
		case message == "" || !s.section.tellsSymptom() || s.section == inNotes && (hasPlan || driftWords.In(d.title)):
		case s.section == inTitle:
			fromTitle = afterMessage.Replace(message, "")
		default:
			return output.Errors("Error: " + message)
		}
	}
	return output.Errors("Error: " + fromTitle)
}

// message returns the error message that the sentence quotes, if any.
func (s sentence) message() string {
	start := 0
	if s.section == inTitle {
		start = len(titleTag.Find(s.lower)[0])
	}
	text, lower := s.text[start:len(s.lower)], s.lower[start:]
	for _, at := range quotation.Locate(lower) {
		from, to := max(at[2], at[4], at[6]), max(at[3], at[5], at[7])
		before := lower[max(0, at[0]-40):at[0]]
		isSentence := strings.Count(lower[from:to], " ") >= 2 && !strings.Contains(lower[from:to], " = ") && !strings.HasPrefix(lower[from:to], "terraform ")
		isMarked := introducesError.In(before) || s.section.isAccount() && !quotesDocs.In(before)
		if isSentence && !strings.HasSuffix(before, "error: ") && (isMarked && errorWords.In(lower[from:to]) || failsWith.In(before)) {
			return errorPrefix.Replace(text[from:to], "")
		}
	}
	if at := errorInSentence.Locate(lower); at != nil && (at[0][2] >= 0 || errorWords.In(lower)) {
		return strings.Trim(text[max(at[0][2], at[0][4]):], "`")
	}
	if (s.isQuote || s.section == inOutput) && errorWords.In(lower) && !strings.Contains(lower, "n't ") && !authorsVoice.In(lower) && !noSymptom.In(lower) && !url.In(lower) {
		return text
	}
	if at := wellKnownError.Locate(lower); at != nil {
		return text[at[0][0]:at[0][1]]
	}
	if m := errorCode.Find(text); m != nil {
		return strings.TrimRight(m[0], "`\".")
	}
	return ""
}

var (
	failsWith   = pattern.New(`(?:(?:fails?|failed|failing|errors?(?: out)?) with|the error(?: message)?(?: is)?)[: ]*$`)
	quotesDocs  = pattern.New(`\bdoc|guide|page|changelog|notes`)
	errorPrefix = pattern.New(`^(?i:error): *`)
)
