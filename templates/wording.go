package templates

import (
	"fmt"
	"slices"
	"strings"
)

// The functions of this file word findings for the comment, the page and the
// terminal alike. They return plain text with names of code in backticks, which
// may hold a stranger's words: each medium does its own escaping.

// Headline is the verdict in one sentence.
func Headline(f Findings) string {
	if b := f.Terraform; b != nil && f.Verdict != Inconclusive {
		if start := b.start(); start != "" {
			return "Caused by Terraform, not the provider: it broke in " + start + b.ending() + "."
		}
		return "Caused by Terraform, not the provider" + b.ending() + "."
	}
	switch f.Verdict {
	case Regression:
		if len(f.BreakingChanges()) > 0 && !slices.Contains(f.Labels, LabelRegression) {
			return "Changed" + prefixed(" in ", f.start()) + ", perhaps on purpose" + f.ending() + "."
		}
		return "Regression" + prefixed(" in ", f.start()) + f.ending() + "."
	case NotARegression:
		return "Reproduced, not a regression" + f.ending() + "."
	case NotReproduced:
		return "Not reproduced."
	case UpstreamSchema:
		return f.Upstream.headline()
	case NeedsInfo:
		return "More is needed to reproduce this."
	case NotABugReport:
		return "This does not read as a bug report."
	default:
		if f.Flaky != nil {
			return "Inconclusive: the symptom comes and goes."
		}
		return "Inconclusive."
	}
}

// Advice says which release to use. It is empty when none is known to work.
func Advice(f Findings) string {
	if f.Verdict == UpstreamSchema {
		return f.Upstream.advice()
	}
	b, product := f.boundaries(), ""
	if f.Terraform != nil {
		product = "Terraform "
	}
	strip := Strip(f)
	fix, pin := b.goodAfter(strip), b.goodBefore(strip)
	var advice string
	switch {
	case fix != "":
		advice = "Upgrade to " + product + andLater(fix, b.Newest, b.NewestOutcome) + prefixed(", or pin ", pin) + "."
	case pin != "":
		advice = "Pin " + product + pin + "."
	}
	if fix != "" && b.NewestOutcome == Bad {
		advice += " The symptom is back in " + b.Newest + ", the newest release."
	}
	return advice
}

// Symptom says how the bug showed, to stand before a colon and Failure.Message.
// It is empty when the bug did not show.
func Symptom(f Findings) string {
	if f.Failure == nil {
		return ""
	}
	command, address := "`terraform "+f.Failure.Command+"`", ""
	if f.Failure.Address != "" {
		address = "`" + f.Failure.Address + "`"
	}
	var sentence string
	switch {
	case f.Failure.Frame != "" || f.Symptom == "crash" && f.Failure.AsReported:
		sentence = command + " crashes" + prefixed(" on ", address)
	case f.Symptom == "drift" && f.Failure.AsReported:
		sentence = command + " shows unwanted changes" + prefixed(" to ", address)
	case f.Symptom == "error" && f.Failure.AsReported:
		sentence = command + " fails" + prefixed(" on ", address)
	default:
		sentence = command + " shows the symptom" + prefixed(" on ", address)
	}
	if f.Repro != nil && f.Repro.From != "" {
		return sentence + ", with state written by " + f.Repro.From
	}
	return sentence + stageContexts[string(f.Stage)]
}

var stageContexts = map[string]string{
	"replan":  ", straight after an apply",
	"update":  ", once the configuration is changed",
	"upgrade": ", with state written by an older release",
}

var stepsPassed = map[string]string{
	"validate": "`terraform validate`",
	"plan":     "`terraform plan`",
	"apply":    "`terraform apply`",
	"replan":   "`terraform apply` and the plan after it",
	"update":   "the update",
	"upgrade":  "the upgrade",
}

// Remarks are the sentences that qualify a verdict, f.Notes among them.
func Remarks(f Findings) []string {
	var remarks []string
	b, strip := f.boundaries(), Strip(f)
	if good := find(strip, b.goodBefore(strip)); good != nil {
		if step, ok := stepsPassed[good.Last().Stage]; ok {
			remarks = append(remarks, good.Version+" gets through "+step+" without the symptom.")
		}
	}
	if f.Verdict == NotARegression && f.Terraform == nil && f.OldestBad != "" {
		remarks = append(remarks, "It shows as far back as "+f.OldestBad+", the oldest release that could run this configuration.")
	}
	if len(b.FirstBadCandidates)+len(b.FixedInCandidates) > 0 {
		remarks = append(remarks, "Releases that could not be tested hide the exact one.")
	}
	if flaky := f.Flaky; flaky != nil {
		remarks = append(remarks, fmt.Sprintf("The symptom showed in %d of %d runs on %s.", flaky.Bad, flaky.Runs, flaky.Version))
	}
	if f.Repro != nil && f.Repro.ByModel {
		remarks = append(remarks, "A language model wrote or repaired the configuration. The verdict comes from running it.")
	}
	return append(remarks, f.Notes...)
}

// BreakingChanges lists the entries of the evidence that the changelog calls breaking.
func (f Findings) BreakingChanges() []ChangelogEntry {
	if f.Evidence == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Evidence.Changelog), func(e ChangelogEntry) bool { return !e.Breaking })
}

// Empty reports whether there is nothing to show.
func (e Evidence) Empty() bool {
	return len(e.Changelog)+len(e.Schema)+len(e.CallsAdded)+len(e.CallsRemoved)+len(e.CompareURL) == 0
}

// boundaries returns those of whichever program the symptom follows.
func (f Findings) boundaries() Boundaries {
	if f.Terraform != nil {
		return *f.Terraform
	}
	return f.Boundaries
}

func (b Boundaries) start() string {
	return boundary(b.FirstBad, b.FirstBadCandidates, b.SkipsBeforeFirstBad)
}

// ending is the clause that says whether the bug is fixed.
func (b Boundaries) ending() string {
	fix := boundary(b.FixedIn, b.FixedInCandidates, b.SkipsBeforeFix)
	switch {
	case fix != "":
		return ", fixed in " + fix
	case b.NewestOutcome == Bad:
		return prefixed(", still there in ", b.Newest)
	default:
		return ""
	}
}

func boundary(release Nullable, candidates []string, skips bool) string {
	switch {
	case release != "" && skips:
		return string(release) + " (the first available release)"
	case release != "":
		return string(release)
	case len(candidates) > 2:
		return "one of " + candidates[0] + " to " + candidates[len(candidates)-1]
	default:
		return strings.Join(candidates, " or ")
	}
}

// goodBefore is the nearest release before the bad stretch that ran well.
func (b Boundaries) goodBefore(strip []Release) string {
	if b.LastGood != "" {
		return string(b.LastGood)
	}
	good := ""
	for _, r := range strip {
		if slices.Contains(b.FirstBadCandidates, r.Version) {
			return good
		}
		if r.Outcome == Good {
			good = r.Version
		}
	}
	return ""
}

// goodAfter is the nearest release after the bad stretch that ran well.
func (b Boundaries) goodAfter(strip []Release) string {
	for _, r := range strip {
		if r.Outcome == Good && slices.Contains(b.FixedInCandidates, r.Version) {
			return r.Version
		}
	}
	return string(b.FixedIn)
}

// andLater vouches for the releases after a fix only when the newest is good.
func andLater(fix, newest string, outcome Outcome) string {
	if outcome == Good && newest != fix {
		return fix + " or later"
	}
	return fix
}

func (s *SchemaFault) headline() string {
	const verdict = "A fault of the upstream schema"
	if s == nil {
		return verdict + "."
	}
	return verdict + Boundaries{FixedIn: s.FixedIn, Newest: s.Newest, NewestOutcome: s.NewestOutcome}.ending() + "."
}

func (s *SchemaFault) advice() string {
	switch {
	case s == nil:
		return ""
	case s.FixedIn != "" && s.NewestOutcome == Bad:
		return "Upgrade to " + string(s.FixedIn) + ". The fault is back in " + s.Newest + ", the newest release."
	case s.FixedIn != "":
		return "Upgrade to " + andLater(string(s.FixedIn), s.Newest, s.NewestOutcome) + "."
	case s.NewestOutcome == Good:
		return "Upgrade to " + s.Newest + ", whose schema no longer has it."
	case s.NewestOutcome == Bad:
		return "Only AWS can change the schema."
	default:
		return ""
	}
}

// prefixed is empty when s is.
func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}
