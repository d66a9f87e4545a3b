package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// noteMissingMetrics explains a run that ended well and has none of the runtime's
// own metrics, which a runtime saves as it exits.
func (h *Harness) noteMissingMetrics(seen *trial.Observation) {
	_, compiled := seen.Metrics[trial.CompiledMethods]
	_, collected := seen.Metrics[trial.GCCount]
	explained := slices.ContainsFunc(seen.Notes, func(note string) bool { return strings.Contains(note, "metrics") })
	if h.info.Version == "" || h.info.NoMetrics || compiled || collected || explained || seen.Outcome != "" || seen.Fatal != nil {
		return
	}
	if seen.ExitCode == h.Command.ExpectExit || seen.Signal == "SIGKILL" {
		seen.Notes = append(seen.Notes, "the runtime's metrics are missing, as they are when one of its processes is ended by SIGKILL or left running; "+
			"stop a service with SIGTERM and wait for it")
	}
}

// judge gives the run its outcome.
func (h *Harness) judge(seen *trial.Observation, baseline *trial.Baseline) error {
	seen.Metrics.Fill(trial.PauseMetrics(seen.Pauses))
	var unmeasured error
	switch {
	case seen.Outcome != "":
	case seen.Fatal != nil || seen.Signal != "":
		seen.Outcome = trial.Crash
	case seen.ExitCode != h.Command.ExpectExit || seen.Reason != "" || len(seen.FailedTests()) > 0:
		seen.Outcome = trial.Fail
	default:
		seen.Outcome = trial.Pass
	}
	// Conditions come first, as a baseline that learns more may yet excuse the rest.
	if seen.CanBeBaseline() {
		seen.Reason, unmeasured = h.conditionMet(seen.Metrics)
	}
	*seen = baseline.Judge(*seen)
	if seen.Outcome == trial.Pass {
		return unmeasured
	}
	return nil
}

// conditionMet returns the first of the user's conditions that holds, or "".
func (h *Harness) conditionMet(metrics trial.Metrics) (string, error) {
	for _, condition := range h.conditions {
		holds, err := condition.Holds(metrics)
		if err != nil {
			return "", err
		}
		if holds {
			return condition.String(), nil
		}
	}
	return "", nil
}

// checkForced keeps a mistyped pattern from passing as a stress run.
func checkForced(stress trial.Stress, seen *trial.Observation) error {
	for _, rule := range stress.Rules {
		reached := func(pair selection.Pair) bool {
			return pair.Mode == rule.Mode && selection.Match(rule.Pattern, pair.Method)
		}
		if !rule.Force || slices.ContainsFunc(seen.Applied, reached) {
			continue
		}
		problem := fmt.Sprintf("--force %s=%s reached no method", rule.Mode, rule.Pattern)
		if seen.Outcome == trial.Pass {
			return fmt.Errorf("%s, so the run proves nothing; see the names with: jitstress methods -- CMD", problem)
		}
		seen.Notes = append(seen.Notes, problem)
	}
	return nil
}
