package reduce

import (
	"context"
	"slices"

	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// verdict runs a command as often as it needs, and says whether it behaves as wanted.
type verdict func(next func() (trial.Observation, error)) (bool, error)

// plainCommand returns a command line that applies a stress without jitstress
// and that passed the verdict, or "" if the runtime has none.
func (s *Search) plainCommand(ctx context.Context, stress trial.Stress, accepts verdict) (string, error) {
	exporter, ok := s.Harness.Runtime.(adapter.Exporter)
	if !ok {
		return "", nil
	}
	candidates, err := exporter.Export(stress, s.Dir)
	if err != nil {
		return "", err
	}
	for _, candidate := range candidates {
		command := s.Harness.Command
		command.Args, command.Env = candidate.Args, slices.Concat(command.Env, candidate.Env)
		plain, err := s.Reopen(ctx, command)
		if err != nil {
			return "", err
		}
		accepted, err := accepts(func() (trial.Observation, error) {
			return s.run(ctx, plain, harness.Request{Timeout: s.Request.Timeout, Baseline: s.Request.Baseline})
		})
		plain.Close()
		if err != nil {
			return "", err
		}
		if accepted {
			return command.EnterFolder() + shell.Command(command.Env, command.Args), nil
		}
	}
	return "", nil
}
