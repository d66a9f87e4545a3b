package isolate

import (
	"context"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/trial"
)

// FollowHang asks where a case that hangs is stuck. If it needs the optimiser only there, it
// comes back confined to those methods, which spares a search many runs to the time limit.
func (s *Search) FollowHang(ctx context.Context, c lab.Case) (_ lab.Case, _ *trial.Stuck, err error) {
	if c.Failure.Outcome != trial.Timeout || c.Stress.Confined || !s.Confinable() {
		return c, nil, nil
	}
	s.Stage = "where it is stuck"
	seen, err := s.Witness(ctx, s.Listing(c))
	if seen.Stuck == nil || err != nil {
		return c, nil, err
	}
	stuck := seen.Stuck
	if anyway, err := s.Fails(ctx, c.ConfinedTo(nil, false).Labelled("with the optimiser off")); anyway || err != nil {
		return c, stuck, err
	}
	// A stack does not give signatures.
	compiled := slices.DeleteFunc(slices.Clone(seen.Methods), func(method string) bool { return !stuck.In(method) })
	if len(compiled) == 0 {
		return c, stuck, nil
	}
	confined := c.ConfinedTo(compiled, false)
	if hangs, err := s.Recurs(ctx, confined); !hangs {
		return c, stuck, err
	}
	return confined, stuck, nil
}
