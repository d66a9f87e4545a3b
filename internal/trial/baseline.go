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

// NewBaseline starts from one good run.
func NewBaseline(good Observation) *Baseline { return &Baseline{Stdout: good.Stdout} }

// Learn takes in another unstressed run, and returns a baseline by which that
// run is good too. If it was already, that is b itself, which never changes.
func (b *Baseline) Learn(good Observation) *Baseline {
	if !good.CanBeBaseline() || !b.Differs(good) {
		return b
	}
	return &Baseline{Stdout: b.Stdout, Varies: true}
}

// Compared says what runs are judged on, such as "standard output", or is empty
// if nothing is compared.
func (b *Baseline) Compared() string {
	if b == nil || b.Varies {
		return ""
	}
	return "standard output"
}

// Ignored shows what is left out of the comparison because it varies by itself.
func (b *Baseline) Ignored() []string {
	if b == nil || !b.Varies {
		return nil
	}
	return []string{"all of standard output"}
}

// Judge returns a finished run as this baseline sees it. The run may have been
// judged before, by a baseline that had learnt less.
func (b *Baseline) Judge(seen Observation) Observation {
	if seen.Outcome == Mismatch {
		seen.Outcome, seen.Difference = Pass, ""
	}
	if seen.Outcome == Pass && b.Differs(seen) {
		seen.Outcome, seen.Difference = Mismatch, b.difference(seen.Stdout)
	}
	return seen
}

// Differs reports whether a run's output is wrong. Nothing is wrong by a nil
// baseline, or by one that varies.
func (b *Baseline) Differs(seen Observation) bool {
	return b != nil && !b.Varies && seen.Stdout.Digest != b.Stdout.Digest
}

// difference shows where an output first departs from the baseline's, as far
// as their excerpts tell.
func (b *Baseline) difference(stdout Output) string {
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
