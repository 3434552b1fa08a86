package upstream

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/bot/upstream/cfn"
	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/report"
)

// An account is what the author of a report says in their own words.
type account struct {
	// clauses are in lower case, with "not" spelt out.
	clauses []string
	// edited holds the words of each statement that the configuration was edited.
	edited [][]string
	// paired is set when the report shows the configuration before and after.
	paired bool
}

// How people put things. Each is tried on one clause at a time.
var (
	clauseBreak = pattern.New(`[.!;]\s+|\n\s*\n|\n\s*(?:[-*+•]|\d+[.)])\s|\s[-–—]+\s|,? \b(?:but|yet|while|whereas|although|though|however|because|since)\b|, (?:as|so)\b`)
	contraction = pattern.New(`(?:n['’]t|\bcannot)\b`)
	// The provider and its schema are no authority on what AWS does.
	theProvider = pattern.New(`(?:aws )?cloud ?control (?:api )?provider|(?:(?:aws|cloudformation|cfn|resource|upstream) )+schemas?|\bawscc\w*`)

	authority = pattern.New(`\b(?:console|cli|api|aws|amazon|docs?|documentation|documented|guide|reference|quotas?|sdk|boto3?|cdk|cloudformation|cfn|service|portal|ui|release notes|announce\w+|blog|aws_\w+)\b`)
	allowing  = pattern.New(`\b(?:allow(?:s|ed|ing)?|accept(?:s|ed)?|permit(?:s|ted)?|support(?:s|ed)?|work(?:s|ed|ing)?|succe\w+|lets?|offers?|lists?|listed|says?|states?|saves?|saved|takes?|took|shows?|gives?|mentions?|includes?|documents|documented|valid|legal|fine|happ\w+|ok|okay|possible|able|can|could|may|raised|increased|added|up to|according to|per|created|creates|attached|edits|updates|changes|generate[sd]|issued|returns|goes through|went through|no (?:such )?(?:problem|issue|trouble|limit|restriction|interruption)s?|without (?:any )?(?:problem|issue|error|complain|trouble|replac|recreat)\w*|(?:limit|maximum|max|quota)\b.{0,60}\b(?:is|of|as)\b)`)
	refusing  = pattern.New(`\b(?:rejects?|rejected|refuses?|refused|fails?|failed|denie[sd]|errors?|same (?:error|limit|restriction))\b|\bnot (?:be |let me )?(?:allow|accept|permit|support|possible|valid|work|chang|edit|updat|modif)|\bimmutable\b`)
	alsoAWS   = pattern.New(`\b(?:also|too|either|as well|same|know|understand|aware|realise|realize|indeed|really)\b`)
	hedge     = pattern.New(`\?|\b(?:if|whether|unless|assumed?|guess|thought|hope|wonder|maybe|perhaps|probably|presumably)\b`)
	// A verb is void when one of these comes just before it.
	voiding = pattern.New(`\b(?:not|never|no|nor|neither|nothing|none|nobody|without|should|would|must|ought to|expect(?:ed)?)\b(?: [\w']+){0,3} $`)

	editing    = pattern.New(`(?:^|\b(?:i|we|you|then|and|after|when|on|by|to|now|just) )(?:have |had |only |just |tried |first )*(?:chang|edit|updat|modif|add|remov|renam|bump|switch|toggl|flipp?|increas|decreas|rais|lower|swapp?|re-?order|sort|revers|rotat|enabl|disabl|turn|retagg?|sett?)(?:e|ed|ing|y|ied|ying)?\b|\b(?:a|any|every|each) (?:\w+ )?(?:change|edit|update) (?:to|of|in)\b|\b(?:is|are|was|were|gets?) (?:changed|edited|modified|added|removed)\b`)
	byTheTool  = pattern.New(`\b(?:terraform|plan|provider|it) (?:\w+ ){0,2}(?:wants|tries|proposes|plans|attempts|keeps|is going)\b`)
	recurring  = pattern.New(`\b(?:(?:every|each|subsequent|later|following|further|repeated|successive|consecutive) (?:single |new |terraform |.terraform )*(?:plan|apply|applie|run|time|deploy|refresh)|always|forever|perpetual|perma-?diff|permanent|persistent|constant(?:ly)?|endless|continu(?:ous|al)|keeps? (?:on )?\w+ing|over and over|again and again|(?:never|not) (?:\w+ ){0,2}(?:settl|converg|clean|empty|stabil|stable|go(?:es)? away|idempotent|ends)|comes? back|returns? on|reappear|no matter how)`)
	unchanged  = pattern.New(`\b(?:drift|no changes?|(?:without|not|no|never) (?:\w+ ){0,2}(?:chang|edit|touch|modif)|nothing (?:\w+ ){0,2}(?:chang|edit|to do)|unchanged|untouched|same (?:config|files|code)|(?:plan|apply)\W* again|(?:second|next|another) .?(?:terraform )?(?:plan|apply)|(?:empty|clean) plan|plan (?:is|be) (?:empty|clean))`)
	settling   = pattern.New(`\b(?:(?:after|once) (?:\w+ ){0,3}appl\w+.{0,50}\b(?:clean|empty|gone|no changes|stable)|goes away|went away|settles|disappears|only (?:happens )?once|one-(?:off|time))`)
	leavingOut = pattern.New(`\b(?:(?:never|not) (?:\w+ )?(?:set|specif|configur|pass|provid|defin)|omit|le(?:ave|aving|ft) (?:\S+ )?out|nowhere in|without (?:set|specif))`)
)

func accountOf(r report.Report) account {
	a := account{paired: r.Before != ""}
	text := strings.ToLower(r.Title + "\n\n" + strings.TrimPrefix(r.Prose, r.Title))
	text = theProvider.Replace(contraction.Replace(strings.ReplaceAll(text, "can't", "cannot"), " not"), "provider")
	for clause := range strings.SplitSeq(clauseBreak.Replace(text, "\n"), "\n") {
		if clause = strings.Join(strings.Fields(clause), " "); clause == "" {
			continue
		}
		a.clauses = append(a.clauses, clause)
		if affirms(editing, clause) && !byTheTool.In(clause[:editing.Locate(clause)[0][1]]) {
			a.edited = append(a.edited, words(clause))
		}
	}
	for _, change := range r.Changes {
		a.edited = append(a.edited, words(change.Name))
	}
	return a
}

// affirms reports whether a clause holds a match that is neither denied nor wished for.
func affirms(p *pattern.Pattern, clause string) bool {
	const lookBack = 60
	return slices.ContainsFunc(p.Locate(clause), func(m []int) bool { return !voiding.In(clause[max(0, m[0]-lookBack):m[0]]) })
}

func (a account) any(p *pattern.Pattern) bool { return slices.ContainsFunc(a.clauses, p.In) }

func (a account) affirm(p *pattern.Pattern) bool {
	return slices.ContainsFunc(a.clauses, func(clause string) bool { return affirms(p, clause) })
}

// claims lists the clauses which say that AWS, or its documentation, allows something.
func (a account) claims() []string {
	return slices.DeleteFunc(slices.Clone(a.clauses), func(clause string) bool {
		return !authority.In(clause) || !affirms(allowing, clause) || hedge.In(clause) || affirms(refusing, clause) && !strings.Contains(clause, "provider") && !strings.Contains(clause, "terraform")
	})
}

// concedes reports whether the author grants that AWS refuses the same.
func (a account) concedes() bool {
	return slices.ContainsFunc(a.clauses, func(clause string) bool {
		return authority.In(clause) && alsoAWS.In(clause) && affirms(refusing, clause)
	})
}

// awsAllows is how far the author shows that AWS allows what the schema does not.
func (a account) awsAllows() proof {
	switch {
	case a.concedes():
		return refuted
	case len(a.claims()) > 0:
		return shown
	case a.any(authority):
		return suggested
	default:
		return refuted
	}
}

// neverSettles reports whether an unchanged configuration keeps planning a change.
func (a account) neverSettles() bool {
	if a.affirm(settling) {
		return false
	}
	return a.any(recurring) || a.any(unchanged) && !a.editsAnything()
}

func (a account) editsAnything() bool { return a.paired || len(a.edited) > 0 }

// edits reports whether the author says that they edited p.
func (a account) edits(p cfn.Property) bool {
	return slices.ContainsFunc(a.edited, func(statement []string) bool {
		return slices.ContainsFunc(p.Attributes(), func(name string) bool { return spells(statement, name) })
	})
}

// about lists the clauses that name p or a property that holds it.
func (a account) about(p cfn.Property) []string {
	names := p.Attributes()
	return slices.DeleteFunc(slices.Clone(a.clauses), func(clause string) bool {
		text := words(clause)
		return !slices.ContainsFunc(names, func(name string) bool { return spells(text, name) })
	})
}

func (a account) leavesOut() bool { return a.any(leavingOut) }

// mostDiscussed sorts things by how often the author names their properties.
func mostDiscussed[T any](a account, things []T, property func(T) cfn.Property) []T {
	mentions := map[string]int{}
	for _, thing := range things {
		if p := property(thing); mentions[p.Pointer()] == 0 {
			mentions[p.Pointer()] = 1 + len(a.about(p))
		}
	}
	return slices.SortedStableFunc(slices.Values(things), func(x, y T) int {
		return mentions[property(y).Pointer()] - mentions[property(x).Pointer()]
	})
}
