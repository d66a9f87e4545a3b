package page

import (
	"cmp"
	"io"
	"slices"

	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	mostRoundsNamed = 24
	leastApplied    = 6
)

// sweptMetrics are those by which a round's stress shows its cost.
var sweptMetrics = []string{trial.ElapsedSeconds, trial.JITSeconds, trial.GCCount}

type sweepView struct {
	sweep.Summary
	Diagnoses                  listing[diagnosisView]
	Verdict, OwnCode, Compared string
	Doubtful                   bool
	Gaps                       listing[sweep.Missing]
	Failed                     listing[failureView]
	Suite                      listing[testView]
	Sections                   listing[testView]
	Charts                     chartBudget
}

type failureView struct {
	sweep.Failure
	Named    listing[uint64]
	Commands []string
	Evidence string
	Counted  bool
}

type testView struct {
	sweep.TestSummary
	Failed  int
	Share   string
	Remarks []string
	Modes   listing[sweep.ModeReach]
	Reach   *chart
	Charts  []*chart
}

// Sweep writes the page of sweep and report. Tests that failed come first.
func Sweep(w io.Writer, s sweep.Summary) error { return sweepPage(w, s, listing[diagnosisView]{}) }

func sweepPage(w io.Writer, s sweep.Summary, diagnoses listing[diagnosisView]) error {
	failures := firstOf(slices.Concat(s.Failures, s.Unconfirmed), mostSections)
	view := sweepView{Summary: s, Diagnoses: diagnoses, Gaps: firstOf(s.Missing, mostSections), Failed: listing[failureView]{More: failures.More}}
	view.Verdict, view.OwnCode, view.Compared = report.SweepVerdict(s), report.OwnCodeReached(s.Tests...), report.Compared(s.Tests...)
	view.Doubtful = len(s.Missing) > 0 || s.Doubt() != nil
	for i, f := range failures.Shown {
		view.Failed.Shown = append(view.Failed.Shown, failureView{f, firstOf(f.Rounds, mostRoundsNamed), report.NextCommands(f), report.ControlOf(f), i < len(s.Failures)})
	}
	tests := make([]testView, len(s.Tests))
	for i, t := range s.Tests {
		tests[i] = testView{TestSummary: t, Share: report.ReachedShare(t.Coverage), Remarks: report.TestNotes(t)}
		for _, round := range t.Rounds {
			if round.Outcome != trial.Pass {
				tests[i].Failed++
			}
		}
	}
	slices.SortStableFunc(tests, func(a, b testView) int {
		return cmp.Or(cmp.Compare(b.Failed, a.Failed), cmp.Compare(len(b.Problem), len(a.Problem)))
	})
	view.Suite, view.Sections = firstOf(tests, mostRows), firstOf(tests, mostSections)
	for i := range view.Sections.Shown {
		view.Sections.Shown[i].draw(&view.Charts)
	}
	return render(w, "sweep.html", view)
}

func (t *testView) draw(budget *chartBudget) {
	t.Modes = firstOf(t.Coverage.Modes, leastApplied)
	if t.Coverage.Pairs > 0 && len(t.Rounds) > 0 && budget.allows(1) {
		reached := series{Class: "a"}
		for _, round := range t.Rounds {
			reached.x = append(reached.x, float64(round.Round))
			reached.y = append(reached.y, 100*float64(round.Reached)/float64(t.Coverage.Pairs))
		}
		t.Reach = progress("Pairs of a method and a mode reached, by round", reached)
	}
	for _, metric := range sweptMetrics {
		passed, failed := series{Name: "passed", Class: "a"}, series{Name: "failed", Class: "b"}
		for _, round := range t.Rounds {
			into := &failed
			if round.Outcome == trial.Pass {
				into = &passed
			}
			if value, ok := round.Metrics[metric]; ok {
				into.x, into.y = append(into.x, float64(round.Round)), append(into.y, value)
			}
		}
		t.Charts = append(t.Charts, sampleCharts(budget, metric, passed, failed)...)
	}
}
