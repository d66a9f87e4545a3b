package trial

import (
	"fmt"
	"strings"
)

// Baseline is the standard output of a good run. Standard error is not
// compared, since runtimes write their own warnings there.
type Baseline struct {
	Stdout Output `json:"stdout"`
	// Varies is set when good runs printed different things.
	Varies bool `json:"varies,omitempty"`
}

// Differs reports whether an output is wrong. Nothing is wrong by a nil
// baseline, or by one that varies.
func (b *Baseline) Differs(stdout Output) bool {
	return b != nil && !b.Varies && stdout.Digest != b.Stdout.Digest
}

// Difference shows where an output first departs from the baseline's, as far
// as their excerpts tell.
func (b *Baseline) Difference(stdout Output) string {
	want, got := strings.Split(b.Stdout.Head, "\n"), strings.Split(stdout.Head, "\n")
	for i := range max(len(want), len(got)) {
		if lineAt(want, i) != lineAt(got, i) {
			return fmt.Sprintf("line %d is %.200q, and in the baseline %.200q", i+1, lineAt(got, i), lineAt(want, i))
		}
	}
	if got, want := stdout.Last(1), b.Stdout.Last(1); got != want {
		return fmt.Sprintf("the last line is %.200q, and in the baseline %.200q", got, want)
	}
	return "the outputs start and end alike"
}

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}
