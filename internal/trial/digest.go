package trial

import (
	"fmt"
	"strings"
)

// A baseline of version 1 has no patterns. It compares standard output by its
// digest, and stops comparing once good runs have differed.

func (b *Baseline) digestDifference(stdout Output) string {
	if b.Varies || stdout.Digest == b.Stdout.Digest {
		return ""
	}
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
