package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/trial"
)

func addSweptTest(d *doc.Doc, t sweep.TestSummary) {
	d.Say(doc.Code(t.Command))
	d.Sayf("%s; baseline %s, the median of %s", strings.TrimSpace(t.Runtime+" "+t.RuntimeVersion), seconds(t.BaselineSeconds), Count(t.BaselineRuns, "run"))
	table, rounds := d.Columns("Round", "Outcome", "Elapsed", "Cost", "JIT", "GCs", "Pairs", "Tiering", "Process-wide"), t.Rounds
	if len(rounds) > mostRows {
		table.Under(fmt.Sprintf("The %d slowest of %d rounds:", worstRows, len(rounds)))
		rounds = slowest(rounds)
	}
	for _, r := range rounds {
		table.Row(fmt.Sprint(r.Round), badIf(r.Outcome != trial.Pass, string(r.Outcome)), measured(r.Metrics, trial.ElapsedSeconds),
			fmt.Sprintf("%.1fx", r.Metrics[trial.ElapsedSeconds]/t.BaselineSeconds),
			measured(r.Metrics, trial.JITSeconds), measured(r.Metrics, trial.GCCount), fmt.Sprint(r.Pairs), cmp.Or(r.Tiering, "-"), doc.Few(r.Process, " ", worstRows))
	}
	if len(rounds) > 0 {
		addReach(d, t.Coverage)
	}
	d.List("Note", testNotes(t)...)
	drawRounds(d, t)
}

func addReach(d *doc.Doc, c sweep.Coverage) {
	if c.Pairs > 0 {
		d.Sayf("Reached %d of %d pairs (%s): %s by %s, masked pairs left out.", c.Reached, c.Pairs, reachedShare(c), Count(c.Methods, "method"), Count(len(c.Modes), "mode"))
		d.Sayf("Methods compiled only under stress: %d. The least applied mode is %s, on %s.", c.StressOnly, doc.Code(c.Modes[0].Name), Count(c.Modes[0].Count, "method"))
	}
	var never []string
	counts := d.In(doc.HTML).Fold("How often each mode was on").Facts()
	for _, mode := range c.Modes {
		counts.Fact(doc.Code(mode.Name), Count(mode.Count, "method"))
	}
	for _, mode := range c.Process {
		counts.Fact(doc.Code(mode.Name), Count(mode.Count, "round"))
		if mode.Count == 0 {
			never = append(never, doc.Code(mode.Name))
		}
	}
	if len(never) > 0 {
		d.Sayf("Process-wide modes that were never on: %s.", doc.Few(never, " ", worstRows))
	}
}

// drawRounds draws how far the stress reached, and what it cost.
func drawRounds(d *doc.Doc, t sweep.TestSummary) {
	for _, metric := range []string{trial.ElapsedSeconds, trial.JITSeconds, trial.GCCount} {
		passed, failed := doc.Series{Name: "passed"}, doc.Series{Name: "failed"}
		for _, round := range t.Rounds {
			if value, ok := round.Metrics[metric]; ok && round.Outcome == trial.Pass {
				passed.Add(float64(round.Round), value)
			} else if ok {
				failed.Add(float64(round.Round), value)
			}
		}
		d.Samples(metric, passed, failed)
	}
	if t.Coverage.Pairs > 0 {
		reached := doc.Series{Shape: doc.Line}
		for _, round := range t.Rounds {
			reached.Add(float64(round.Round), 100*float64(round.Reached)/float64(t.Coverage.Pairs))
		}
		d.Plot(doc.Plot{Title: "Pairs of a method and a mode reached, by round", X: doc.Whole, Y: doc.Percent, Series: []doc.Series{reached}})
	}
}

// slowest picks in one pass, since sorting a long campaign costs as much as reading it.
func slowest(rounds []sweep.Round) []sweep.Round {
	var kept []sweep.Round
	for _, round := range rounds {
		place, elapsed := len(kept), round.Metrics[trial.ElapsedSeconds]
		for place > 0 && kept[place-1].Metrics[trial.ElapsedSeconds] < elapsed {
			place--
		}
		kept = slices.Insert(kept, place, round)[:min(len(kept)+1, worstRows)]
	}
	return kept
}

func measured(metrics trial.Metrics, name string) string {
	if value, ok := metrics[name]; ok {
		return Value(name, value)
	}
	return "-"
}

// reachedShare is the percentage of pairs that a sweep reached.
func reachedShare(c sweep.Coverage) string {
	if c.Pairs == 0 {
		return "-"
	}
	// Rounded down, so that 100% means all.
	return fmt.Sprintf("%.1f%%", float64(c.Reached*1000/c.Pairs)/10)
}

// testNotes is what a reader should know about the sweep of one test.
func testNotes(t sweep.TestSummary) []string {
	var notes []string
	if t.Problem != "" {
		notes = append(notes, "not swept: "+strings.Join(strings.Fields(t.Problem), " "))
	}
	for _, ignored := range doc.Cut(t.Ignored, mostIgnoredListed) {
		notes = append(notes, "ignored, as it varies with no stress: "+ignored)
	}
	if own := t.Coverage.Own; own != nil && len(own.NeverOptimized) > 0 {
		notes = append(notes, "never optimised: "+doc.Few(each(own.NeverOptimized, doc.Code), ", ", 3))
	}
	return append(notes, t.Notes...)
}

// addSweptSuite puts the tests that failed most first.
func addSweptSuite(d *doc.Doc, tests []sweep.TestSummary) {
	tests = slices.SortedStableFunc(slices.Values(tests), func(a, b sweep.TestSummary) int {
		return cmp.Or(failedRounds(b)-failedRounds(a), len(b.Problem)-len(a.Problem))
	})
	table := d.Columns("Test", "Rounds", "Failed", "Baseline", "Slowest", "Methods", "Reached")
	sections := d.In(doc.HTML).OnPage(mostSections)
	var notes []string
	for _, t := range tests {
		failed, add := failedRounds(t), sections.Fold
		if len(t.Rounds) == 0 {
			table.Row(doc.Code(t.Name), doc.Bad("0"), "-", "-", "-", "-", "-")
		} else {
			table.Row(doc.Code(t.Name), fmt.Sprint(len(t.Rounds)), badIf(failed > 0, fmt.Sprint(failed)), seconds(t.BaselineSeconds),
				measured(slowest(t.Rounds)[0].Metrics, trial.ElapsedSeconds), fmt.Sprint(t.Coverage.Methods), reachedShare(t.Coverage))
		}
		if failed > 0 || t.Problem != "" {
			add = sections.Section
		}
		addSweptTest(add(doc.Code(t.Name)), t)
		for _, note := range testNotes(t) {
			notes = append(notes, t.Name+": "+note)
		}
	}
	listed := d.In(doc.Text).List("Note", notes...)
	if len(tests) > mostRows {
		table.Under(fmt.Sprintf("The %d tests, from those that failed most:", len(tests))).First(worstRows)
		listed.First(worstRows)
	}
}

func failedRounds(t sweep.TestSummary) (failed int) {
	for _, round := range t.Rounds {
		if round.Outcome != trial.Pass {
			failed++
		}
	}
	return failed
}
