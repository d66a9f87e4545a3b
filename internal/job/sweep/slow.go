package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// secondChance multiplies a derived timeout for a round that has passed it once.
const secondChance = 3

// runTellingSlowFromHung runs a round. No multiple of the baseline's time is enough for an
// interpreted hot loop, or for a machine that has become busy. So if a round times out and
// the user set no timeout, it is run again with more time and without the slow modes that it
// drew. That run counts, unless the same modes were quick in it: then the first one hung.
func (t *testRun) runTellingSlowFromHung(ctx context.Context, request harness.Request) (trial.Observation, error) {
	first := request
	first.LogDir = func(seen trial.Observation) string {
		if seen.Outcome == trial.Timeout && t.session.job.Options.Timeout == 0 {
			return ""
		}
		return request.LogDir(seen)
	}
	late, err := t.run(ctx, first)
	if err != nil || late.Outcome != trial.Timeout || t.session.job.Options.Timeout > 0 {
		return late, err
	}
	how, slow := "with more time", drawnSlowModes(request.Stress, late.Applied)
	if len(slow) > 0 {
		how = "without its slow modes (" + strings.Join(slow, ", ") + ")"
	}
	request.Stress.Modes = slices.Clone(request.Stress.Modes)
	for i, mode := range request.Stress.Modes {
		if mode.Slow {
			request.Stress.Modes[i].Weight = 0
		}
	}
	request.Timeout *= secondChance
	seen, err := t.run(ctx, request)
	if err == nil && seen.Outcome == trial.Pass && len(slow) == 0 && seen.Metrics[trial.ElapsedSeconds] < first.Timeout.Seconds()/secondChance {
		request.LogDir(late)
		return late, nil
	}
	if seen.Outcome != trial.Timeout {
		seen.Notes = append(seen.Notes, fmt.Sprintf("round %d took over %v, and was run again %s; with --timeout, that is a failure", request.Stress.Round, first.Timeout, how))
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
