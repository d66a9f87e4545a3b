package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestSlowestRoundsComeFirstAndTiesKeepTheirOrder(t *testing.T) {
	var rounds []sweep.Round
	for number, elapsed := range []float64{3, 1, 9, 2, 7, 7, 1, 8, 3, 2} {
		rounds = append(rounds, sweep.Round{Round: uint64(number), Metrics: trial.Metrics{trial.ElapsedSeconds: elapsed}})
	}
	var got []uint64
	for _, round := range slowest(rounds) {
		got = append(got, round.Round)
	}
	if want := []uint64{2, 7, 4, 5, 0}; !slices.Equal(got, want) {
		t.Errorf("slowest rounds = %v, want %v", got, want)
	}
}

func TestManyGapsDoNotBuryTheFailures(t *testing.T) {
	got := asText(Sweep(sweep.Summary{Missing: slices.Repeat([]sweep.Missing{{Reason: "the sweep ran no round"}}, 500)}))
	if strings.Count(got, "ran no round") != 10 || !strings.Contains(got, "Incomplete: 490 more") {
		t.Errorf("got:\n%s", got)
	}
}

func TestASweepShowsWhatIsUnresolvedAndWhatItReducesTo(t *testing.T) {
	s := sweep.Summary{Failures: []sweep.Failure{{Signature: "fail", Unresolved: true, ReducesTo: "Ledger.refund"}, {Signature: "crash"}}}
	for _, got := range []string{asText(Sweep(s)), html(t, Sweep, s)} {
		if !strings.Contains(got, "Unresolved: 1.") || strings.Count(got, "It is unresolved") != 1 || !strings.Contains(got, "Ledger.refund") {
			t.Errorf("got:\n%s", got)
		}
	}
}
