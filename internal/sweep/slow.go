package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// runTellingSlowFromHung runs a round. No multiple of the baseline's time is
// enough for an interpreted hot loop, so a round that passes a derived timeout
// is run again without the slow modes that it drew, and that run counts.
func (t *testRun) runTellingSlowFromHung(ctx context.Context, request harness.Request) (trial.Observation, error) {
	process, err := request.Stress.Process()
	if err != nil {
		return trial.Observation{}, err
	}
	excused := func(seen trial.Observation) []string {
		if seen.Outcome != trial.Timeout || t.TimeoutSeconds > 0 {
			return nil
		}
		return drawnSlowModes(request.Stress, seen.Applied)
	}
	first := request
	// Under -Xcomp the list would be of every method that ran, and its log huge.
	first.ListMethods = len(drawnSlowModes(request.Stress, process.Applied)) == 0
	first.LogDir = func(seen trial.Observation) string {
		if len(excused(seen)) > 0 {
			return ""
		}
		return request.LogDir(seen)
	}
	seen, err := t.Harness.Run(ctx, first)
	slow := excused(seen)
	if err != nil || len(slow) == 0 {
		return seen, err
	}
	request.Stress.Modes = slices.Clone(request.Stress.Modes)
	for i, mode := range request.Stress.Modes {
		if mode.Slow {
			request.Stress.Modes[i].Weight = 0
		}
	}
	if seen, err = t.Harness.Run(ctx, request); seen.Outcome != trial.Timeout {
		seen.Notes = append(seen.Notes, fmt.Sprintf("round %d took over %v, and was run again without its slow modes (%s); with --timeout, that is a failure",
			request.Stress.Round, request.Timeout, strings.Join(slow, ", ")))
	}
	return seen, err
}

// drawnSlowModes names the slow modes among some pairs that the user did not force.
func drawnSlowModes(stress trial.Stress, applied []selection.Pair) (names []string) {
	for _, mode := range stress.Modes {
		forced := slices.ContainsFunc(stress.Rules, func(r selection.Rule) bool { return r.Force && r.Mode == mode.Name })
		if mode.Slow && !forced && slices.ContainsFunc(applied, func(p selection.Pair) bool { return p.Mode == mode.Name }) {
			names = append(names, mode.Name)
		}
	}
	return names
}
