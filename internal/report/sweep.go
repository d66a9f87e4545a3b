package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/text/secret"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// A sweep with more rounds than this shows only its slowest.
const (
	mostRoundsListed = 20
	slowestRounds    = 5
)

const (
	mostIgnoredListed = 8
	mostMethodsListed = 3
	mostGapsListed    = 10
)

// These keep a sweep in which thousands of tests fail to one screen.
const (
	mostFailuresInFull = 5
	mostFailuresNamed  = 8
	mostTestsListed    = 20
	worstTests         = 5
)

// writeFirst writes the first of some lines, and says how many are left.
func writeFirst[Item any](w io.Writer, lead string, items []Item, most int, line func(Item) string) {
	for _, item := range items[:min(len(items), most)] {
		fmt.Fprintln(w, lead+Plain(line(item)))
	}
	if more := len(items) - most; more > 0 {
		fmt.Fprintf(w, "%s%d more, which --json lists\n", lead, more)
	}
}

// writeSweepFailures writes a few failures in full. Of many, it shows the first and names the next.
func writeSweepFailures(w io.Writer, lead string, failures []sweep.Failure, inFull int) {
	if len(failures) > mostFailuresInFull {
		failures = slices.Clone(failures)
		slices.SortStableFunc(failures, func(a, b sweep.Failure) int { return len(b.Rounds) - len(a.Rounds) })
	} else {
		inFull = len(failures)
	}
	for _, failure := range failures[:inFull] {
		fmt.Fprint(w, "\n", lead)
		writeSweepFailure(w, failure)
	}
	if len(failures) > inFull {
		fmt.Fprintln(w)
	}
	writeFirst(w, cmp.Or(lead, "Also: "), failures[inFull:], mostFailuresNamed, func(f sweep.Failure) string {
		return fmt.Sprintf("%s, in %s", strings.TrimPrefix(f.Test+": "+f.Signature, ": "), Count(len(f.Rounds), "round"))
	})
}

// WriteSweep writes the result of sweep and report: the verdict and how far the
// stress reached, each failure with the commands to paste, the rounds, and
// last what was compared.
func WriteSweep(w io.Writer, s sweep.Summary) {
	fmt.Fprintln(w, Plain(SweepVerdict(s)))
	if own := OwnCodeReached(s.Tests...); own != "" {
		fmt.Fprintln(w, own)
	}
	gaps := s.Missing
	if at := slices.IndexFunc(gaps, func(m sweep.Missing) bool { return m.Unchecked }); at >= 0 && len(s.Failures) == 0 {
		gaps = slices.Delete(slices.Clone(gaps), at, at+1) // the verdict has given it
	}
	writeFirst(w, "Incomplete: ", gaps, mostGapsListed, func(m sweep.Missing) string {
		cause, _, _ := strings.Cut(m.String(), "\n")
		return cause
	})
	writeFirst(w, "Duplicate: ", s.Duplicate, mostGapsListed, func(d store.LeftOut) string { return d.Dir + ": " + d.Reason })
	writeFirst(w, "Left out: ", s.Foreign, mostGapsListed, func(f store.LeftOut) string { return f.Dir + ": " + f.Reason })
	writeSweepFailures(w, "", s.Failures, 1)
	writeSweepFailures(w, "Not counted: ", s.Unconfirmed, 0)
	fmt.Fprintln(w)
	if len(s.Tests) == 1 {
		writeSweptTest(w, s.Tests[0])
	} else {
		writeSweptSuite(w, s.Tests)
	}
	fmt.Fprintf(w, "\n%s\n", Plain(Compared(s.Tests...)))
}

// SweepVerdict is a sweep's result in a sentence or two.
func SweepVerdict(s sweep.Summary) string {
	rounds := fmt.Sprintf("in %s with seed %d.", Count(s.RoundsRun, "round"), s.Seed)
	switch {
	case s.StoppedEarly:
		return fmt.Sprintf("%s %s The sweep stopped there, as asked.", Count(len(s.Failures), "distinct failure"), rounds)
	case len(s.Failures) > 0:
		return Count(len(s.Failures), "distinct failure") + " " + rounds
	case s.Doubt() != nil:
		cause, _, _ := strings.Cut(s.Doubt().Error(), "\n")
		return fmt.Sprintf("No verdict %s It is no pass: %s", rounds, cause)
	}
	return "No failure " + rounds
}

// OwnCodeReached says how much of the programs' own code the optimiser had, where that is known.
func OwnCodeReached(tests ...sweep.TestSummary) string {
	var sum sweep.OwnCode
	for _, t := range tests {
		if own := t.Coverage.Own; own != nil {
			sum.Ran, sum.Optimized, sum.Profiled = sum.Ran+own.Ran, sum.Optimized+own.Optimized, sum.Profiled+own.Profiled
		}
	}
	if sum.Ran == 0 {
		return ""
	}
	return fmt.Sprintf("%d of your methods ran, %d were optimised, %d with a profile.", sum.Ran, sum.Optimized, sum.Profiled)
}

// Compared says what the rounds were judged on.
func Compared(tests ...sweep.TestSummary) string {
	var kinds []string
	blind, ignoring := 0, false
	for _, t := range tests {
		if t.Compared == "" {
			blind++
		} else if !slices.Contains(kinds, t.Compared) {
			kinds = append(kinds, t.Compared)
		}
		ignoring = ignoring || len(t.Ignored) > 0
	}
	compared := "Compared with the baseline: how each run ended, and " + strings.Join(kinds, "; ")
	if ignoring {
		compared += ", but for what is ignored above"
	}
	switch {
	case len(kinds) == 0 && ignoring:
		return "No output was compared, since the output varies with no stress; only crashes, exit codes and hangs could show."
	case len(kinds) == 0:
		return "No output was compared, so only crashes, exit codes and hangs could show; " + trial.CompareMore + "."
	case blind > 0:
		return fmt.Sprintf("%s. No output was compared for %d of the %d tests; %s.", compared, blind, len(tests), trial.CompareMore)
	}
	return compared + "."
}

// ControlOf says whether a failure follows its stress, and on what evidence.
func ControlOf(f sweep.Failure) string {
	verdict := "Too rare to tell whether it follows its stress"
	switch {
	case f.Allowed != "":
		return "It is no fault of the runtime. " + f.Allowed
	case f.Control == nil && f.Unstressed:
		return "A run with no stress failed in the same way."
	case f.Control == nil:
		return "It has not been rerun beside unstressed runs."
	case f.Confirmed() && f.FollowsStress != nil && !*f.FollowsStress:
		verdict = "It needs no stress, and does not come with the optimiser off"
	case f.Confirmed():
		verdict = "It follows its stress"
	case f.Unstressed:
		verdict = "Not caused by the stress: a run with no stress failed in the same way (if copies of the target clash over a file or a port, use --jobs 1)"
	}
	return fmt.Sprintf("%s. In %s of each, it came %d times with the stress and %d without.", verdict, Count(f.Control.Runs, "rerun"), f.Control.StressedFailures, f.Control.UnstressedFailures)
}

func writeSweepFailure(w io.Writer, f sweep.Failure) {
	fmt.Fprintln(w, Plain(strings.TrimPrefix(f.Test+": "+f.Signature, ": ")))
	rounds := strings.Trim(fmt.Sprint(f.Rounds[:min(len(f.Rounds), 12)]), "[]")
	if len(f.Rounds) > 12 {
		rounds += " ..."
	}
	fmt.Fprintf(w, "  in %s: %s\n", Count(len(f.Rounds), "round"), rounds)
	if f.ReducesTo != "" {
		fmt.Fprintf(w, "  reduces to: %s\n", Plain(f.ReducesTo))
	}
	for line := range strings.Lines(secret.Mask(f.Detail)) {
		fmt.Fprintf(w, "  | %.200s\n", Plain(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")))
	}
	fmt.Fprintf(w, "  %s\n", ControlOf(f))
	for _, command := range NextCommands(f) {
		fmt.Fprintf(w, "  %s\n", command)
	}
}

// NextCommands are those that take a failure further.
func NextCommands(f sweep.Failure) []string {
	if f.Repro == "" {
		return nil
	}
	commands := []string{f.Reproduce}
	if f.Allowed == "" {
		commands = append(commands, shell.Join("jitstress", "reduce", f.Repro))
	}
	if f.Confirmed() {
		commands = append(commands, shell.Join("jitstress", "diagnose", "--out", filepath.Join(filepath.Dir(f.Repro), "diagnosis"), f.Repro))
	}
	return commands
}

func writeSweptTest(w io.Writer, t sweep.TestSummary) {
	fmt.Fprintf(w, "%s\n%s; baseline %s, the median of %s\n\n", Plain(t.Command),
		Plain(strings.TrimSpace(t.Runtime+" "+t.RuntimeVersion)), seconds(t.BaselineSeconds), Count(t.BaselineRuns, "run"))
	rounds := t.Rounds
	if len(rounds) > mostRoundsListed {
		fmt.Fprintf(w, "The %d slowest of %d rounds:\n", slowestRounds, len(rounds))
		rounds = slowest(rounds)
	}
	rows := [][]string{{"ROUND", "OUTCOME", "ELAPSED", "COST", "JIT", "GCS", "PAIRS", "TIERING", "PROCESS-WIDE"}}
	for _, r := range rounds {
		rows = append(rows, []string{
			fmt.Sprint(r.Round), string(r.Outcome), measured(r.Metrics, trial.ElapsedSeconds),
			fmt.Sprintf("%.1fx", r.Metrics[trial.ElapsedSeconds]/t.BaselineSeconds),
			measured(r.Metrics, trial.JITSeconds), measured(r.Metrics, trial.GCCount), fmt.Sprint(r.Pairs), cmp.Or(r.Tiering, "-"), fewOf(r.Process),
		})
	}
	if len(rounds) > 0 {
		writeTable(w, "", rows)
		writeReach(w, t.Coverage)
	}
	writeNotes(w, TestNotes(t))
}

func fewOf(modes []string) string {
	const most = 5
	if len(modes) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(modes[:most-1], " "), len(modes)-most+1)
	}
	return strings.Join(modes, " ")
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
		fmt.Fprintf(w, "Process-wide modes that were never on: %s.\n", fewOf(never))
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
	for _, ignored := range t.Ignored[:min(len(t.Ignored), mostIgnoredListed)] {
		notes = append(notes, "ignored, as it varies with no stress: "+ignored)
	}
	if more := len(t.Ignored) - mostIgnoredListed; more > 0 {
		notes = append(notes, fmt.Sprintf("%d more are ignored; --json lists them", more))
	}
	if own := t.Coverage.Own; own != nil && len(own.NeverOptimized) > 0 {
		never := "never optimised: " + strings.Join(own.NeverOptimized[:min(len(own.NeverOptimized), mostMethodsListed)], ", ")
		if more := len(own.NeverOptimized) - mostMethodsListed; more > 0 {
			never += fmt.Sprintf(" and %d more, which --json lists", more)
		}
		notes = append(notes, never)
	}
	return append(notes, t.Notes...)
}

func writeSweptSuite(w io.Writer, tests []sweep.TestSummary) {
	rows := [][]string{{"TEST", "ROUNDS", "FAILED", "BASELINE", "SLOWEST", "METHODS", "REACHED"}}
	var notes []string
	isLong := len(tests) > mostTestsListed
	if isLong {
		fmt.Fprintf(w, "The %d of %d tests that failed most; --json lists all:\n", worstTests, len(tests))
		tests = slices.Clone(tests)
		slices.SortStableFunc(tests, func(a, b sweep.TestSummary) int { return failedRounds(b) - failedRounds(a) })
		tests = tests[:worstTests]
	}
	for _, t := range tests {
		failed, slowest := failedRounds(t), 0.0
		for _, round := range t.Rounds {
			slowest = max(slowest, round.Metrics[trial.ElapsedSeconds])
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
	if isLong {
		notes = notes[:min(len(notes), worstTests)]
	}
	writeNotes(w, notes)
}

func failedRounds(t sweep.TestSummary) (failed int) {
	for _, round := range t.Rounds {
		if round.Outcome != trial.Pass {
			failed++
		}
	}
	return failed
}
