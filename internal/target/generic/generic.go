// Package generic drives any program. Process-wide modes reach it as
// arguments and environment variables.
package generic

import (
	"context"
	"slices"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/target"
	"github.com/jitstress/jitstress/internal/trial"
)

type program struct{ command trial.Command }

// Probe accepts any command.
func Probe(_ context.Context, command trial.Command) (target.Runtime, error) {
	return program{command}, nil
}

func (program) Info() target.Info { return target.Info{} }

func (program) Lacks(mode catalog.Mode) string {
	if mode.Scope == catalog.PerMethod {
		return "a generic target takes only process-wide modes"
	}
	return ""
}

func (p program) Prepare(run target.Run) (target.Launch, error) {
	process, err := run.Stress.Process()
	args := slices.Concat(p.command.Args[:1], process.Args, p.command.Args[1:])
	return target.Launch{Args: args, Env: process.Env, Applied: process.Applied}, err
}

func (program) Collect(target.Run, *trial.Observation) error { return nil }
