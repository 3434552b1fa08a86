package report

import (
	"html"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A document is an issue sorted into what its author wrote, configured and
// pasted from a terminal. Every fact is read from these three.
type document struct {
	// title is in lower case.
	title     string
	sentences []sentence
	snippets  []snippet
	pastes    []paste
	// headings are those of the template, with their words in lower case.
	headings map[string]heading
	urls     []located
	// affirmed remembers the answers of affirms.
	affirmed map[*pattern.Pattern]bool

	// Where the reader is: the section, the level of its heading, and the words
	// that introduce what comes next.
	section section
	level   int
	lead    string
}

// A located text knows its section.
type located struct {
	section section
	text    string
}

// A sentence is prose. Cues are looked for in lower, which has the same offsets.
type sentence struct {
	located
	lower string
	// isHeading is set for a heading of the author's own, isQuote under ">".
	isHeading, isQuote bool
}

// A paste is output, or anything else in a fence that is not configuration.
type paste struct {
	located
	// clean is the text without colours, prefixes and edges.
	clean string
	// lead is the sentence or heading before it, in lower case.
	lead string
}

func readDocument(title, body string) *document {
	d := &document{headings: map[string]heading{}, affirmed: map[*pattern.Pattern]bool{}, section: inTitle}
	d.addSentence(sentence{located: located{inTitle, title}})
	d.title, d.section, d.lead = d.lead, inDescription, ""
	for _, p := range passages(body) {
		p.lines = slices.DeleteFunc(p.lines, func(line string) bool { return boilerplate.In(pattern.Lower(strings.TrimSpace(line))) })
		if p.fenced {
			d.readFenced(p.lines)
		} else {
			d.readLoose(p.lines)
		}
	}
	return d
}

// notHCL matches the first lines of JSON, logs and programs, which have assignments too.
var notHCL = pattern.New(`^(?:\{|\d{4}[-/]\d\d|func |def |import \w|#!/)`)

func (d *document) readFenced(lines []string) {
	if old, next, ok := splitDiff(lines); ok {
		d.addDiff(old, next)
		return
	}
	if converted := fromJSON(strings.Join(lines, "\n")); converted != nil {
		lines = converted
	}
	var rest []string
	var blocks body
	inPaste := false
	for s := (scanner{lines: lines}); len(s.lines) > 0; {
		// Plans and state have lines that look like arguments, and even like blocks.
		isShown := len(rest) > 0 && shownResource.In(rest[len(rest)-1])
		if b, ok := s.block(!inPaste && !isShown, !isShown); ok {
			blocks, inPaste = append(blocks, b), false
			continue
		}
		line := s.take()
		inPaste = inPaste || startsOutput(line) || notHCL.In(line)
		rest = append(rest, line)
	}
	d.addSnippet(blocks, rest)
	d.addPaste(rest)
	d.lead = ""
}

var (
	quoteMarks = pattern.New(`^ {0,3}(?:> ?)+`)
	tag        = pattern.New(`</?(?i:details|summary|pre|code|p|b|i|em|strong|br|hr|div|h\d|ul|ol|li|sub|blockquote)(?: [^<>]*|/)?>`)
)

func (d *document) readLoose(lines []string) {
	quoted := make([]bool, len(lines))
	escaped := false
	for i, line := range lines {
		if m := quoteMarks.Find(line); m != nil {
			line, quoted[i] = line[len(m[0]):], true
		}
		escaped = escaped || strings.Contains(line, "<pre") || strings.Contains(line, "<code")
		if line = tag.Replace(line, ""); escaped {
			line = html.UnescapeString(line)
		}
		lines[i] = withoutLoneBacktick(line)
	}
	var blocks body
	flush := func() {
		if len(blocks) > 0 {
			d.addSnippet(blocks, nil)
			blocks, d.lead = nil, ""
		}
	}
	for s := (scanner{lines: lines, loose: true}); len(s.lines) > 0; {
		if strings.TrimSpace(s.lines[0]) == "" {
			s.take()
		} else if b, ok := s.block(true, true); ok {
			blocks = append(blocks, b)
		} else if flush(); startsOutput(s.lines[0]) {
			n := outputLength(s.lines)
			d.addPaste(s.lines[:n])
			s.lines = s.lines[n:]
		} else {
			isQuote := quoted[len(lines)-len(s.lines)]
			d.readLine(s.takeProse(), isQuote)
		}
	}
	flush()
}

// withoutLoneBacktick unwraps code that stands between single backticks, over
// several lines or as one whole block.
func withoutLoneBacktick(line string) string {
	trimmed := strings.TrimSpace(line)
	if count := strings.Count(line, "`"); count == 1 || count == 2 && blockStart.In(strings.TrimPrefix(trimmed, "`")) && strings.HasSuffix(trimmed, "}`") {
		if bare := strings.Trim(trimmed, "`"); !strings.Contains(bare, "`") {
			return bare
		}
	}
	return line
}

var (
	ownHeading = pattern.New(`^(#{1,6}) +\S|^\*\*[^*]+\*\*:?$`)
	// A heading with text after it, as in "**Expected:** no diff".
	runInHeading = pattern.New(`^(\*\*[^*]{4,60}\*\*:?|[A-Za-z ()/]{4,40}:) +(\S.*)`)
	bullet       = pattern.New(`^(?:[-*•+]|\d+[.)]) +`)
	url          = pattern.New(`https?://[^\s<>"')\]]+`)
	sentenceEnd  = pattern.New("`[^`]*`|\"[^\"]*\"|\\b(?:e\\.g|i\\.e|vs|ver)\\. |([.!?])\\** +")
)

func (d *document) readLine(line string, isQuote bool) {
	line = strings.TrimSpace(line)
	own := ownHeading.Find(line)
	level := len(line) - len(strings.TrimLeft(line, "#"))
	if !bullet.In(line) && d.enter(line, level) {
		return
	}
	if m := runInHeading.Find(line); m != nil && !strings.Contains(pattern.Lower(m[1]), "version") && d.enter(m[1], 0) {
		line = m[2]
	} else if level > 1 && level <= d.level || own != nil && d.section == inBoilerplate {
		d.section = inNotes
	}
	isBullet := bullet.In(line)
	// A note is a list. Text after it is the author's, even without a new heading.
	if d.section == inBoilerplate && (isBullet || isQuote || len(line) < 5) {
		return
	}
	if d.section == inBoilerplate {
		d.section = inDescription
	}
	d.addURLs(line)
	line = strings.TrimLeft(bullet.Replace(line, ""), "# ")
	s := sentence{located: located{section: d.section}, isHeading: own != nil && (level > 0 || len(line) < 40), isQuote: isQuote}
	done := 0
	for _, at := range sentenceEnd.Locate(line) {
		if at[2] >= 0 && !isQuote {
			s.text, done = line[done:at[3]], at[1]
			d.addSentence(s)
		}
	}
	s.text = line[done:]
	d.addSentence(s)
}

// enter moves to the section that line is the heading of, if it is one.
func (d *document) enter(line string, level int) bool {
	h, ok := sectionOf(line)
	if ok {
		d.headings[pattern.Lower(line)] = h
		d.section, d.level, d.lead = h.section, level, ""
	}
	return ok
}

// maxSentence bounds the text that is searched for cues around one word.
const maxSentence = 2000

func (d *document) addSentence(s sentence) {
	s.text = strings.TrimSpace(strings.ReplaceAll(s.text, "**", ""))
	if strings.Trim(s.text, "-=_* ") == "" {
		return
	}
	s.lower = pattern.Lower(s.text[:min(len(s.text), maxSentence)])
	d.sentences, d.lead = append(d.sentences, s), s.lower
}

func (d *document) addPaste(lines []string) {
	text := strings.Join(lines, "\n")
	clean := strings.TrimSpace(output.Clean(text))
	if clean == "" {
		return
	}
	d.pastes = append(d.pastes, paste{located{d.section, text}, clean, d.lead})
	// A form puts a fence round a field that holds only a link.
	if strings.Count(clean, "\n") < 3 && !startsOutput(clean) {
		d.addURLs(clean)
	}
}

func (d *document) addURLs(text string) {
	for _, u := range url.FindAll(text) {
		d.urls = append(d.urls, located{d.section, strings.TrimRight(u[0], ".,;`")})
	}
}

// says reports whether a sentence has the cue, in one of the sections if any are given.
func (d *document) says(cue *pattern.Pattern, sections ...section) bool {
	return slices.ContainsFunc(d.sentences, func(s sentence) bool {
		return (len(sections) == 0 || slices.Contains(sections, s.section)) && cue.In(s.lower)
	})
}

func (d *document) has(s section) bool {
	for _, h := range d.headings {
		if h.section == s {
			return true
		}
	}
	return false
}

func (d *document) prose() string {
	var texts []string
	for _, s := range d.sentences {
		if !s.isHeading && !s.section.holdsVersions() && s.section != inAffected {
			texts = append(texts, s.text)
		}
	}
	return strings.Join(texts, "\n")
}

func (s section) holdsVersions() bool {
	return s == inVersions || s == inCLIVersion || s == inProviderVersion
}

var attachment = pattern.New(`^https?://(?:gist\.github|pastebin\.|(?:[\w-]+\.)*(?:githubusercontent|dropbox|imgur)\.com|drive\.google\.)|/user-attachments/|github\.com/[^/]+/[^/]+/(?:files|assets)/|\.(?:png|jpe?g|gif|zip|gz|log|tf)$`)

// links returns the URLs that stand where a configuration or output should.
func (d *document) links() []string {
	var links []string
	seen := map[string]bool{}
	for _, u := range d.urls {
		standsIn := (u.section == inConfig || u.section == inOutput) && !strings.Contains(u.text, "docs")
		if (standsIn || attachment.In(u.text)) && u.section != inReferences && !seen[u.text] {
			links, seen[u.text] = append(links, u.text), true
		}
	}
	return links
}
