package isolate

import (
	"context"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/trial"
)

// Hasten gives a case that hangs a shorter time limit, which is a few times what it takes with the
// optimiser off. The first limit had to allow for any stress, and a search would wait it out many times.
func (s *Search) Hasten(ctx context.Context, c lab.Case) (lab.Case, error) {
	if c.Failure.Outcome != trial.Timeout || !s.Confinable() {
		return c, nil
	}
	s.Stage = "how long a passing run takes"
	control, err := s.Try(ctx, lab.Experiment{Case: c.ConfinedTo(nil, false).Labelled("with the optimiser off")})
	if control.Outcome == trial.Pass {
		c.TimeoutSeconds = min(s.TimeoutOf(c), SecondOpinion(time.Duration(control.Seconds*float64(time.Second)))).Seconds()
	}
	return c, lab.UnlessRefused(err)
}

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
