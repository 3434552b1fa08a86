package symptom

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/report"
)

var (
	varying = pattern.New(`\[recovered.*|\[signal.*|0x[0-9a-f]+|\d+|\*?\w+\.\w+`)
	// Frames of these packages pass a panic on; the fault lies in their caller.
	messenger = pattern.New(`^(?:runtime|reflect|panic|strings|sync)\b|/errs(?:/fwdiag)?\.|\.must$|go-cty|terraform-plugin-|/helper/schema\.|logging\.PanicHandler`)
	closure   = pattern.New(`(?:\.func\d+|\.\d+|\[\.\.\.\])+`)
)

func (s Symptom) findPanic(step repro.StepResult) *Sighting {
	seen := step.Panic
	if seen == nil || len(s.panics) > 0 && !slices.ContainsFunc(s.panics, func(want *output.Panic) bool { return samePanic(want, seen) }) {
		return nil
	}
	sighting := &Sighting{
		Message: headline(seen), InTerraform: seen.InTerraform,
		Exactly: Symptom{Kind: report.Crash, panics: append(slices.Clone(s.panics), seen)},
	}
	var top string
	if frames := ownFrames(seen); len(frames) > 0 {
		top = functionName(frames[0])
		sighting.Frame = path.Base(frames[0].Function)
		if frames[0].File != "" {
			sighting.Frame += fmt.Sprintf(" (%s:%d)", path.Base(frames[0].File), frames[0].Line)
		}
	}
	sighting.Fingerprint = fingerprint(report.Crash, steadyMessage(seen), top)
	// Every call under way fails with the provider, so only a lone one is to blame.
	if blamed := slices.DeleteFunc(slices.Clone(step.Errors), func(d output.Diagnostic) bool { return d.Address == "" }); len(blamed) == 1 {
		sighting.Address, sighting.Type = blamed[0].Address, blamed[0].Type()
	}
	return sighting
}

// samePanic compares the messages and, where both have a stack, the places. A
// function that was renamed or split keeps its caller.
func samePanic(want, seen *output.Panic) bool {
	a, b := steadyMessage(want), steadyMessage(seen)
	if !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a) {
		return false
	}
	const depth = 2
	wanted, found := ownFrames(want), ownFrames(seen)
	return len(wanted) == 0 || len(found) == 0 || slices.ContainsFunc(wanted[:min(len(wanted), depth)], func(w output.Frame) bool {
		return slices.ContainsFunc(found[:min(len(found), depth)], func(f output.Frame) bool { return sameFunction(f, w) })
	})
}

func headline(p *output.Panic) string {
	line, _, _ := strings.Cut(strings.TrimSpace(p.Message), "\n")
	return line
}

func steadyMessage(p *output.Panic) string { return squeeze(varying.Replace(headline(p), "")) }

func ownFrames(p *output.Panic) []output.Frame {
	return slices.DeleteFunc(slices.Clone(p.Frames), func(f output.Frame) bool { return messenger.In(f.Function) })
}

func functionName(f output.Frame) string {
	_, name, _ := strings.Cut(path.Base(closure.Replace(f.Function, "")), ".")
	return name
}

// leadingWord splits expandEcsCluster into its verb and the rest.
var leadingWord = pattern.New(`^([a-z]*)(.*)`)

// sameFunction allows for what names lost when the provider's one package was
// split by service: resourceAwsEcsClusterCreate became resourceClusterCreate.
func sameFunction(a, b output.Frame) bool {
	x, y := leadingWord.Find(functionName(a)), leadingWord.Find(functionName(b))
	long, short := strings.ToLower(x[2]), strings.ToLower(y[2])
	if len(long) < len(short) {
		long, short = short, long
	}
	const telling = 8
	return x[1] == y[1] && (long == short || len(short) >= telling && strings.HasSuffix(long, short))
}
