package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/shell"
	"github.com/jitstress/jitstress/internal/sweep"
	"github.com/jitstress/jitstress/internal/trial"
)

// A sweep with more rounds than this shows only its slowest.
const (
	mostRoundsListed = 40
	slowestRounds    = 5
)

// WriteSweep writes the result of sweep and report. Failures come last, each
// ending in the commands to paste.
func WriteSweep(w io.Writer, s sweep.Summary) {
	if len(s.Tests) == 1 {
		writeSweptTest(w, s.Tests[0])
	} else {
		writeSweptSuite(w, s.Tests)
	}
	var gaps []string
	for _, missing := range s.Missing {
		gaps = append(gaps, "Incomplete: "+strings.TrimPrefix(missing.Test+": "+missing.Reason, ": "))
	}
	for _, duplicate := range s.Duplicate {
		gaps = append(gaps, "Duplicate: "+duplicate.Dir+": "+duplicate.Reason)
	}
	for _, foreign := range s.Foreign {
		gaps = append(gaps, "Left out: "+foreign.Dir+": "+foreign.Reason)
	}
	fmt.Fprintln(w)
	for _, gap := range gaps {
		fmt.Fprintln(w, Plain(gap))
	}
	if len(s.Failures) == 0 {
		fmt.Fprintf(w, "No failure in %s with seed %d.\n", Count(s.RoundsRun, "round"), s.Seed)
		return
	}
	fmt.Fprintf(w, "%s in %s with seed %d.\n", Count(len(s.Failures), "distinct failure"), Count(s.RoundsRun, "round"), s.Seed)
	for _, failure := range s.Failures {
		fmt.Fprintln(w)
		writeSweepFailure(w, failure)
	}
}

func writeSweepFailure(w io.Writer, f sweep.Failure) {
	fmt.Fprintln(w, Plain(strings.TrimPrefix(f.Test+": "+f.Signature, ": ")))
	rounds := strings.Trim(fmt.Sprint(f.Rounds[:min(len(f.Rounds), 12)]), "[]")
	if len(f.Rounds) > 12 {
		rounds += " ..."
	}
	fmt.Fprintf(w, "  in %s: %s\n", Count(len(f.Rounds), "round"), rounds)
	for line := range strings.Lines(f.Detail) {
		fmt.Fprintf(w, "  | %.200s\n", Plain(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")))
	}
	if f.Unstressed {
		fmt.Fprintln(w, "  A run with no stress failed in the same way.")
	}
	fmt.Fprintf(w, "  %s\n  %s\n", f.Reproduce, shell.Join("jitstress", "reduce", f.Repro))
}

func writeSweptTest(w io.Writer, t sweep.TestSummary) {
	fmt.Fprintf(w, "%s\n%s; baseline %s, the median of %s\n\n", Plain(t.Command),
		Plain(strings.TrimSpace(t.Runtime+" "+t.RuntimeVersion)), seconds(t.BaselineSeconds), Count(t.BaselineRuns, "run"))
	rounds := t.Rounds
	if len(rounds) > mostRoundsListed {
		fmt.Fprintf(w, "The %d slowest of %d rounds:\n", slowestRounds, len(rounds))
		rounds = slowest(rounds)
	}
	rows := [][]string{{"ROUND", "OUTCOME", "ELAPSED", "COST", "JIT", "GCS", "PAIRS", "PROCESS-WIDE"}}
	for _, r := range rounds {
		rows = append(rows, []string{
			fmt.Sprint(r.Round), string(r.Outcome), measured(r.Metrics, trial.ElapsedSeconds),
			fmt.Sprintf("%.1fx", r.Metrics[trial.ElapsedSeconds]/t.BaselineSeconds),
			measured(r.Metrics, trial.JITSeconds), measured(r.Metrics, trial.GCCount), fmt.Sprint(r.Pairs), strings.Join(r.Process, " "),
		})
	}
	if len(rounds) > 0 {
		writeTable(w, "", rows)
		writeReach(w, t.Coverage)
	}
	writeNotes(w, TestNotes(t))
}

// slowest picks in one pass, since sorting a long campaign costs as much as reading it.
func slowest(rounds []sweep.Round) []sweep.Round {
	var kept []sweep.Round
	for _, round := range rounds {
		place, elapsed := len(kept), round.Metrics[trial.ElapsedSeconds]
		for place > 0 && kept[place-1].Metrics[trial.ElapsedSeconds] < elapsed {
			place--
		}
		kept = slices.Insert(kept, place, round)[:min(len(kept)+1, slowestRounds)]
	}
	return kept
}

func measured(metrics trial.Metrics, name string) string {
	if value, ok := metrics[name]; ok {
		return Value(name, value)
	}
	return "-"
}

func writeReach(w io.Writer, c sweep.Coverage) {
	if c.Pairs > 0 {
		fmt.Fprintf(w, "\nReached %d of %d pairs (%s): %s by %s, masked pairs left out.\n",
			c.Reached, c.Pairs, ReachedShare(c), Count(c.Methods, "method"), Count(len(c.Modes), "mode"))
		fmt.Fprintf(w, "Methods compiled only under stress: %d. The least applied mode is %s, on %s.\n",
			c.StressOnly, Plain(c.Modes[0].Name), Count(c.Modes[0].Count, "method"))
	}
	var never []string
	for _, mode := range c.Process {
		if mode.Count == 0 {
			never = append(never, Plain(mode.Name))
		}
	}
	if len(never) > 0 {
		fmt.Fprintf(w, "Process-wide modes that were never on: %s.\n", strings.Join(never, ", "))
	}
}

// ReachedShare is the percentage of pairs that a sweep reached.
func ReachedShare(c sweep.Coverage) string {
	if c.Pairs == 0 {
		return "-"
	}
	// Rounded down, so that 100% means all.
	return fmt.Sprintf("%.1f%%", float64(c.Reached*1000/c.Pairs)/10)
}

// TestNotes is what a reader should know about the sweep of one test.
func TestNotes(t sweep.TestSummary) []string {
	var notes []string
	if t.Problem != "" {
		notes = append(notes, "not swept: "+strings.Join(strings.Fields(t.Problem), " "))
	}
	if t.OutputVaries {
		notes = append(notes, "the output varies with no stress, so it was not compared; leave the varying lines out with --ignore-output REGEX")
	}
	return append(notes, t.Notes...)
}

func writeSweptSuite(w io.Writer, tests []sweep.TestSummary) {
	rows := [][]string{{"TEST", "ROUNDS", "FAILED", "BASELINE", "SLOWEST", "METHODS", "REACHED"}}
	var notes []string
	for _, t := range tests {
		failed, slowest := 0, 0.0
		for _, round := range t.Rounds {
			slowest = max(slowest, round.Metrics[trial.ElapsedSeconds])
			if round.Outcome != trial.Pass {
				failed++
			}
		}
		row := []string{t.Name, "0", "-", "-", "-", "-", "-"}
		if len(t.Rounds) > 0 {
			row = []string{
				t.Name, fmt.Sprint(len(t.Rounds)), fmt.Sprint(failed), seconds(t.BaselineSeconds), seconds(slowest),
				fmt.Sprint(t.Coverage.Methods), ReachedShare(t.Coverage),
			}
		}
		rows = append(rows, row)
		for _, note := range TestNotes(t) {
			notes = append(notes, t.Name+": "+note)
		}
	}
	writeTable(w, "", rows)
	writeNotes(w, notes)
}
