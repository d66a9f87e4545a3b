package measure

import (
	"context"
	"fmt"
)

// A Repetition is a variance campaign: one command, run again and again. Its
// journal belongs to it alone.
type Repetition struct {
	// Name is the command as the user would type it.
	Name   string `json:"name"`
	Stress bool   `json:"stress"`
	// Reproduce is a command that measures the same again.
	Reproduce string `json:"reproduce"`
	// Runtime is the runtime's version and the inherited settings that bear on it.
	Runtime string `json:"runtime"`
	// Steadying names, for a metric, the settings that make it repeat better.
	Steadying map[string]string `json:"steadying,omitempty"`
}

// A Repeater carries out a Repetition.
type Repeater struct {
	Repetition
	Runs, Warmup int
	Target       Target
	// Progress tells the user where things stand.
	Progress func(string)
}

// Measure runs the target until there are enough runs, counting those in the
// journal in dir, if one is given. With an error, it still returns every
// finished run.
func (r Repeater) Measure(ctx context.Context, dir string) ([]Run, error) {
	done, err := openLog[Repetition, Run](dir, varianceKind, r.Repetition)
	if err != nil {
		return nil, err
	}
	return done.close(r.measure(ctx, done))
}

func (r Repeater) measure(ctx context.Context, done *log[Run]) error {
	for i := 0; i < r.Warmup && len(done.entries) < r.Runs; i++ {
		r.Progress(fmt.Sprintf("warm-up run %d of %d", i+1, r.Warmup))
		if _, err := r.Target(ctx); err != nil {
			return err
		}
	}
	decided := ledgerOf(done.entries)
	for len(done.entries) < r.Runs {
		r.Progress(fmt.Sprintf("run %d of %d", len(done.entries)+1, r.Runs))
		seen, err := r.Target(ctx)
		if err != nil {
			return err
		}
		run := newRun(seen)
		if r.Stress {
			run.Decisions = decided.add(decisionsOf(seen))
		}
		if err := done.add(run); err != nil {
			return err
		}
	}
	return nil
}
