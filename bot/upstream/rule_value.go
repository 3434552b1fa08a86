package upstream

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"

	"github.com/tfbisect/tfbisect/bot/upstream/cfn"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// refusedValue finds a value that an enum, a pattern or a limit refuses, and
// that AWS allows. Where the report does not say so, only a later schema that
// widens the keyword does: AWS also drops keywords that still hold.
func refusedValue(e *evidence) (found []finding) {
	for _, failure := range e.failures {
		r, ok := refusalOf(failure)
		if !ok {
			continue
		}
		p, ok := e.subject(&r, failure)
		if !ok {
			continue
		}
		var f finding
		switch r.measure {
		case membership:
			f = outsideEnum(e.says, p, e.refusedText(p, r))
		case shape:
			f = outsidePattern(p, e.refusedText(p, r))
		default:
			f = outsideLimits(e, p, r)
		}
		if f.persists == nil || !f.persists(e.schema, p) {
			if f.doubt == "" {
				f = notTheCause("it accepts the value of `%s` that was refused", p)
			}
			found = append(found, finding{doubt: f.doubt})
			continue
		}
		f.property, f.proof = p, min(f.proof, e.says.awsAllows())
		if f.proof == shown {
			f.cause += " The report says that AWS allows it."
		} else {
			f.cause += " AWS has since widened it to allow that."
		}
		f.doubt = unproven("its `%s` refuses the value of `%s`, and the report does not show that AWS allows that value", f.keyword, p)
		found = append(found, f)
	}
	return found
}

// refusedText is the value as the configuration has it, or else as the error prints it.
func (e *evidence) refusedText(p cfn.Property, r refusal) string {
	got := r.got
	if quoted, err := strconv.QuotedPrefix(got); err == nil && r.measure == membership {
		got = strings.Trim(quoted, `"\`)
	}
	// What follows an error that was pasted without its box can run into the value.
	whole := ""
	for _, text := range e.config.texts(p) {
		if unwrapped(text) == unwrapped(got) {
			return text
		}
		if len(text) > len(whole) && strings.HasPrefix(got, text+" ") {
			whole = text
		}
	}
	if whole != "" {
		return whole
	}
	return got
}

func outsideEnum(says account, p cfn.Property, value string) finding {
	f := finding{
		proof: shown, keyword: "enum", excerpt: p.Excerpt("enum"),
		persists: func(_ *cfn.Schema, later cfn.Property) bool {
			return len(later.Enum) > 0 && !slices.Contains(enumOf(later), value)
		},
		confirms: func(later cfn.Property) bool { return len(later.Enum) > 0 },
		cause:    fmt.Sprintf("The `enum` of `%s` lacks `%s`.", p, value),
		request:  fmt.Sprintf("Add `%s` to the `enum`.", value),
	}
	// That AWS has the feature does not show that this is its name for it.
	vouched := slices.ContainsFunc(says.claims(), func(claim string) bool { return naming.In(claim) || spells(words(claim), value) })
	if !vouched || slices.ContainsFunc(enumOf(p), func(member string) bool { return isTypoOf(value, member) }) {
		f.proof = suggested
	}
	return f
}

// isTypoOf reports whether value is member but for its case, its punctuation or
// a slip of a letter or two. Other digits make another value, as in python3.13.
func isTypoOf(value, member string) bool {
	only := func(keep func(rune) bool, text string) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !keep(r) }), ""))
	}
	a, b := only(unicode.IsLetter, value), only(unicode.IsLetter, member)
	slips := min(2, len(b)/4)
	return only(unicode.IsDigit, value) == only(unicode.IsDigit, member) && len(a) <= len(b)+slips && levenshtein.Distance(a, b, nil) <= slips
}

func outsidePattern(p cfn.Property, value string) finding {
	f := finding{
		proof: shown, keyword: "pattern", excerpt: p.Excerpt(""),
		persists: func(_ *cfn.Schema, later cfn.Property) bool {
			// The provider blanks the patterns that Go cannot compile.
			re, err := regexp.Compile(later.Pattern)
			return err == nil && !re.MatchString(value)
		},
		confirms: func(later cfn.Property) bool { return later.Pattern != "" },
		cause:    fmt.Sprintf("The `pattern` of `%s` refuses `%s`.", p, shorten(value)),
		request:  "Widen the `pattern` to what the service accepts.",
	}
	if strings.TrimSpace(value) != value || placeholder.In(value) || misspells(value, p.Pattern) {
		f.proof = suggested
	}
	return f
}

// misspells reports whether a value has a near miss in place of a word that a pattern spells out.
func misspells(value, expr string) bool {
	own := longWord.FindAll(value)
	return slices.ContainsFunc(longWord.FindAll(expr), func(word []string) bool {
		return !strings.Contains(value, word[0]) &&
			slices.ContainsFunc(own, func(w []string) bool { return !strings.Contains(expr, w[0]) && isTypoOf(w[0], word[0]) })
	})
}

var longWord = pattern.New(`[A-Za-z]{4,}`)

var placeholder = pattern.New(`^$|^<[\w -]+>$|\$\{|(?i:redacted|x{6})|\*{3}`)

func shorten(value string) string {
	const limit = 120
	if runes := []rune(value); len(runes) > limit {
		value = string(runes[:limit]) + "…"
	}
	return strings.ReplaceAll(value, "`", "'")
}

// limits lists, for each measure, its lower and its upper keyword.
var limits = map[measure]struct {
	keywords [2]string
	of       func(cfn.Property) [2]*float64
	unit     string
}{
	length:    {[2]string{"minLength", "maxLength"}, func(p cfn.Property) [2]*float64 { return [2]*float64{p.MinLength, p.MaxLength} }, " characters"},
	size:      {[2]string{"minItems", "maxItems"}, func(p cfn.Property) [2]*float64 { return [2]*float64{p.MinItems, p.MaxItems} }, " items"},
	magnitude: {[2]string{"minimum", "maximum"}, func(p cfn.Property) [2]*float64 { return [2]*float64{p.Minimum, p.Maximum} }, ""},
}

var (
	wideText     = pattern.New(`\b(?:multi-?byte|bytes|unicode|utf-?8|non-?ascii|non-?latin|emojis?|accent\w*|umlauts?|japanese|chinese|korean|cyrillic|russian|greek|arabic|hebrew|thai|cjk)\b`)
	claimedLimit = pattern.New(`\b(?:up to|at most|(?:maximum|max|limit|quota)(?: \w+)? (?:is|of)(?: now)?) (\d[\d,]*)(?: (?:char|item|entr|element|polic|tag)|[.)]?$)`)
)

func outsideLimits(e *evidence, p cfn.Property, r refusal) finding {
	got, _ := strconv.ParseFloat(r.got, 64) // The wordings match only numbers.
	limit, proof := limits[r.measure], shown
	if r.measure == length {
		// The provider counts bytes, and the schema characters.
		texts := e.config.texts(p)
		if i := slices.IndexFunc(texts, func(text string) bool { return float64(len(text)) == got }); i >= 0 {
			got = float64(utf8.RuneCountInString(texts[i]))
		} else if e.says.any(wideText) || slices.ContainsFunc(texts, func(text string) bool { return utf8.RuneCountInString(text) < len(text) }) {
			proof = suggested
		}
	}
	for end, bound := range limit.of(p) {
		breaks := func(bound *float64) bool {
			return bound != nil && (end == 0 && got < *bound || end == 1 && got > *bound)
		}
		if !breaks(bound) {
			continue
		}
		if !r.quotes(bound) {
			return notTheCause("the limit that refused `%s` is not the schema's", p)
		}
		// A value beyond the limit that the author cites is too large for AWS as well.
		for _, claim := range e.says.claims() {
			if m := claimedLimit.Find(claim); m != nil && end == 1 && numbersIn(strings.ReplaceAll(m[1], ",", ""))[0] < got {
				proof = min(proof, suggested)
			}
		}
		keyword := limit.keywords[end]
		return finding{
			proof: proof, keyword: keyword, excerpt: p.Excerpt(""),
			persists: func(_ *cfn.Schema, later cfn.Property) bool { return breaks(limit.of(later)[end]) },
			confirms: func(later cfn.Property) bool { return limit.of(later)[end] != nil },
			cause:    fmt.Sprintf("The `%s` of `%s` is %s, which refuses %s%s.", keyword, p, plain(*bound), plain(got), limit.unit),
			request:  fmt.Sprintf("Set `%s` to the service's own limit.", keyword),
		}
	}
	return finding{}
}

func plain(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
