package harness

import (
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

// Repro records how to rerun a failed run, from any folder and any shell.
func (h *Harness) Repro(names catalog.NameRule, request Request, seen trial.Observation) trial.Repro {
	info, command := h.Runtime.Info(), h.Command
	command.Env = slices.Concat(info.Settings, command.Env)
	command.Tests = h.selection(request)
	if dir, err := filepath.Abs(command.Dir); err == nil {
		command.Dir = dir
	}
	return trial.Repro{
		Signature: seen.Signature(), Command: command, RuntimeVersion: info.Version, Names: names,
		TimeoutSeconds: request.Timeout.Seconds(), Baseline: request.Baseline, Stress: request.Stress.Only(seen.Applied),
	}
}
