package upstream

import (
	"slices"
)

// awsAllows is how far the author says that AWS allows what the schema does not.
func (a account) awsAllows() proof {
	switch {
	case a.concedes():
		return refuted
	case len(a.claims()) > 0:
		return shown
	case slices.ContainsFunc(a.clauses, citesAWS):
		return suggested // Perhaps a claim, in words that are not known here.
	default:
		return refuted
	}
}

// claims lists the clauses which say that AWS, or its documentation, allows something.
func (a account) claims() []string {
	return slices.DeleteFunc(slices.Clone(a.clauses), func(clause string) bool { return !citesAWS(clause) || !affirms(allowing, clause) })
}

// citesAWS reports whether a clause states something of AWS or its documentation
// that may speak for the author.
func citesAWS(clause string) bool {
	refuses := affirms(refusing, clause) && !theTool.In(clause)
	return authority.In(clause) && !refuses && !hedge.In(clause) && !besideThePoint.In(clause)
}

// allowsAmount is how far the claims cover a length, a count or a number that is
// too large or too small for the schema.
func (a account) allowsAmount(got float64, tooLarge bool) proof {
	result := suggested
	for _, claim := range a.claims() {
		claim = thousands.Replace(claim, "$1$2")
		if tooLarge && affirms(claimedLimit, claim) && !theTool.In(claim) && numbersIn(claimedLimit.Find(claim)[1])[0] < got {
			return refuted // It is beyond the limit that the author cites.
		}
		covers := slices.ContainsFunc(numbersIn(claim), func(n float64) bool { return n == got || n > got == tooLarge })
		if covers || pointing.In(claim) || exceeding.In(claim) {
			result = shown
		}
	}
	return result
}

// concedes reports whether the author grants that AWS refuses the same.
func (a account) concedes() bool {
	return slices.ContainsFunc(a.clauses, func(clause string) bool {
		return authority.In(clause) && granting.In(clause) && affirms(refusing, clause)
	})
}
