package diagnose

import (
	"context"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

// imitationRuns teach a baseline what varies under an imitation.
const imitationRuns = 2

func (q *inquiry) ruleOutFreedoms(ctx context.Context) (closed bool, err error) {
	return q.tryFreedoms(ctx, false)
}

// tryFreedoms closes the inquiry if the program depends on something that a correct runtime may change.
func (q *inquiry) tryFreedoms(ctx context.Context, everyTier bool) (closed bool, err error) {
	if q.crashedTheRuntime() {
		return false, nil
	}
	q.search.Stage = "what the runtime may change"
	for _, freedom := range q.search.Advice.Freedoms {
		if freedom.EveryTier != everyTier || len(freedom.Symbols) > 0 && !q.mentions(freedom.Symbols) {
			continue
		}
		explains, err := q.pinCures(ctx, freedom)
		if !explains && err == nil {
			explains, err = q.imitationFails(ctx, freedom)
		}
		if err != nil && !lab.Refused(err) {
			return false, err
		}
		if explains {
			return q.conclude(NotTheJIT, freedom.Reason, freedom.Remedy)
		}
	}
	return false, nil
}

// crashedTheRuntime reports a failure that no freedom excuses. An exception
// that nothing catches ends some runtimes with a signal, and is not one.
func (q *inquiry) crashedTheRuntime() bool {
	return q.failing.Outcome() == trial.Crash && !strings.Contains(q.failing.Signature, "Exception")
}

func (q *inquiry) applies(mode *catalog.Mode) bool {
	return mode != nil && q.job.Subject.Harness.Runtime.Lacks(*mode) == ""
}

func (q *inquiry) pinCures(ctx context.Context, freedom engine.Freedom) (bool, error) {
	if !q.applies(freedom.Pin) {
		return false, nil
	}
	failing := q.failing
	if unseeded, hadSeeds := failing.Stress.Unseeded(); hadSeeds && freedom.Reshapes {
		failing.Stress = unseeded
		if failed, err := q.search.Recurs(ctx, failing); !failed || err != nil {
			return false, err
		}
	}
	pinned := failing.With(*freedom.Pin)
	// Twice, since this ends the inquiry and a few early failures overstate a rate.
	for range 2 {
		if passes, err := q.search.KeepsPassing(ctx, pinned); !passes || err != nil {
			return false, err
		}
	}
	return true, nil
}

// imitationFails reports whether the failure comes with the optimiser off. For a
// wrong output, it is enough that the same parts of the output change.
func (q *inquiry) imitationFails(ctx context.Context, freedom engine.Freedom) (bool, error) {
	references := q.search.References()
	if !q.applies(freedom.Imitation) || len(references) == 0 {
		return false, nil
	}
	trusted := q.failing.Unstressed().With(references[0])
	imitated := trusted.With(*freedom.Imitation)
	if failed, err := q.search.Fails(ctx, imitated); !failed || err != nil {
		return false, err
	}
	// It is the imitation that counts only if the reference alone passes, or prints something else again.
	if q.failing.Outcome() != trial.Mismatch {
		failed, err := q.search.Fails(ctx, trusted)
		return !failed && err == nil, err
	}
	_, own, err := q.search.Lab.NewBaseline(ctx, q.search.Experiment(trusted))
	if own == nil {
		return false, err
	}
	imitated.Baseline = own
	if differs, err := q.search.Fails(ctx, imitated); !differs || err != nil {
		return false, err
	}
	imitated.Baseline = q.failing.Baseline
	for range imitationRuns {
		_, imitated.Baseline, err = q.search.Lab.Learn(ctx, q.search.Experiment(imitated))
		if err != nil {
			return false, err
		}
	}
	excused := q.failing
	excused.Baseline = imitated.Baseline
	passes, err := q.search.KeepsPassing(ctx, excused)
	if !passes && err == nil {
		// The rest of the search should follow what is wrong beyond that.
		q.failing, q.suspected = excused, &freedom
	}
	return passes, err
}

// likelyFreedom returns one that the program can observe, though no test has shown that it explains the failure.
func (q *inquiry) likelyFreedom() *engine.Freedom {
	if q.suspected != nil || q.crashedTheRuntime() {
		return q.suspected
	}
	for _, freedom := range q.search.Advice.Freedoms {
		if freedom.Common && q.failing.Outcome() != trial.Mismatch {
			continue
		}
		if freedom.Pin == nil && freedom.EveryTier == q.pinned.EveryTier && q.mentions(freedom.Symbols) {
			return &freedom
		}
	}
	return nil
}
