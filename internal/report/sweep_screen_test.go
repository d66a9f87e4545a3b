package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestThousandsOfFailuresFitOneScreen(t *testing.T) {
	s := sweep.Summary{RoundsRun: 5000}
	for i := range 5000 {
		name := fmt.Sprint("test", i)
		s.Tests = append(s.Tests, sweep.TestSummary{Name: name, Rounds: []sweep.Round{{Outcome: trial.Fail}}, Notes: []string{"a note"}})
		s.Failures = append(s.Failures, sweep.Failure{Test: name, Signature: "fail", Rounds: []uint64{0}, Repro: "r", Reproduce: "jitstress replay r"})
	}
	got := asText(Sweep(s))
	if strings.Count(got, "\n") > 40 || !strings.Contains(got, "jitstress replay r") || !strings.Contains(got, "4991 more") {
		t.Errorf("got %.3000s", got)
	}
}
