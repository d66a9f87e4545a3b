package harness

import (
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness/runner"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

// Repro records how to rerun a failed run, from any folder and any shell.
func (h *Harness) Repro(names catalog.NameRule, request Request, seen trial.Observation) trial.Repro {
	info, command := h.Runtime.Info(), h.Command
	command.Env = slices.Concat(info.Settings, command.Env)
	command.Tests = h.selection(request)
	command.Dir, command.Stdin = command.Resolve("."), command.Input()
	return trial.Repro{
		Failure: seen.Failure(), Command: command, RuntimeVersion: info.Version, Names: names,
		TimeoutSeconds: request.Timeout.Seconds(), Baseline: request.Baseline, Stress: request.Stress.Only(seen.Applied),
	}
}

// Export returns plain commands that apply an explicit stress, as engine.Exporter
// does. Where the test runner allows, they also keep to Command.Tests.
func (h *Harness) Export(stress trial.Stress, dir string) ([]engine.Launch, error) {
	exporter, ok := h.Runtime.(engine.Exporter)
	if !ok {
		return nil, nil
	}
	launches, err := exporter.Export(stress, dir)
	if tests, ok := h.runner.(runner.Exporter); ok {
		for i := range launches {
			launches[i] = tests.Export(launches[i], h.Command.Tests)
		}
	}
	return launches, err
}
