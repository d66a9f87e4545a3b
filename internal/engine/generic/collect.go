package generic

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/protocol"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

var metricName = regexp.MustCompile(`^[\w.-]+$`)

func (p program) Collect(run engine.Run, seen *trial.Observation) error {
	records, err := protocol.ReadRecords(filepath.Join(run.Dir, recordFile))
	if err != nil {
		return err
	}
	addMetrics(records.Metrics, seen)
	for _, method := range records.Methods {
		if method != "" { // the name with which a process-wide mode is asked about
			seen.Methods = append(seen.Methods, method)
		}
	}
	if !run.Stress.Active() {
		return nil
	}
	// Stress at launch can end a target before it asks anything, and that is a finding.
	cutShort := len(seen.Applied) > 0 && p.failed(seen)
	settled := processWide(run.Stress)
	for _, pair := range records.Applied {
		wholeProcess, known := settled[pair.Mode]
		if !known {
			return fmt.Errorf("the target recorded mode %q as on, which is not in its plan", pair.Mode)
		}
		if wholeProcess {
			pair = selection.Pair{Mode: pair.Mode}
		}
		seen.Applied = append(seen.Applied, pair)
	}
	if err := checkDelivery(run.Stress, records, seen); err != nil && !cutShort {
		return err
	}
	if len(run.Stress.Pairs) > 0 && len(seen.Applied) == 0 {
		seen.Notes = append(seen.Notes, "the target asked about none of the listed pairs, so this run had no stress")
	}
	return nil
}

func (p program) failed(seen *trial.Observation) bool {
	return seen.Outcome != "" || seen.ExitCode != p.command.ExpectExit || seen.Reason != ""
}

func addMetrics(metrics map[string]float64, seen *trial.Observation) {
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		if _, taken := seen.Metrics[name]; taken {
			seen.Notes = append(seen.Notes, fmt.Sprintf("the target's metric %s is left out, since jitstress measures one of that name", name))
		} else if !metricName.MatchString(name) {
			seen.Notes = append(seen.Notes, fmt.Sprintf("the target's metric %.60q is left out; name it with letters, digits, _, . and -", name))
		} else {
			seen.Metrics[name] = metrics[name]
		}
	}
}
