package hcltext

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

var (
	changedLine = pattern.New(`^(\s*)[+-]\s*(?:"?[\w-]+"?\s*=|[\w-]+(?: +"[^"]*")* *\{|"[^"]*",?$)`)
	gitLine     = pattern.New(`^(?:diff --git|index \w+\.\.|--- |\+\+\+ |\\ No newline)|^@@.*?@@ ?(.*)`)
)

// SplitDiff returns the two sides of lines, if they are a diff and not a plan.
func SplitDiff(lines []string) (old, next Body, ok bool) {
	if !slices.ContainsFunc(lines, changedLine.In) || slices.ContainsFunc(lines, output.IsPlanLine) {
		return nil, nil, false
	}
	atMargin, indented := findMarkers(lines)
	if !atMargin && (!indented || !slices.ContainsFunc(lines, IsHeader)) {
		return nil, nil, false
	}
	var oldLines, nextLines []string
	shown := map[string]bool{}
	for _, line := range lines {
		if m := gitLine.Find(line); m != nil {
			// Git names the enclosing block after the line numbers.
			if line = m[1]; !IsHeader(line) || shown[line] {
				continue
			}
		}
		marked := line
		if !atMargin {
			marked = strings.TrimLeft(line, " \t")
		}
		switch {
		case strings.HasPrefix(marked, "-"):
			oldLines = append(oldLines, marked[1:])
		case strings.HasPrefix(marked, "+"):
			nextLines = append(nextLines, marked[1:])
		default:
			line = strings.TrimPrefix(line, " ")
			oldLines, nextLines, shown[line] = append(oldLines, line), append(nextLines, line), true
		}
	}
	return Blocks(oldLines), Blocks(nextLines), true
}

// findMarkers reports where lines have a + or a - before code, outside heredocs.
func findMarkers(lines []string) (atMargin, indented bool) {
	var b Brackets
	for _, line := range lines {
		if m := changedLine.Find(line); m != nil && b.heredoc == "" {
			atMargin, indented = atMargin || m[1] == "", indented || m[1] != ""
		}
		b.Read(line)
	}
	return atMargin, indented
}
