package lab

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/jitstress/jitstress/internal/trial"
)

// overlapKey names in a journal the runs that showed whether copies of the program can overlap.
const overlapKey = "side by side"

// overlap is what is known of whether runs can be made side by side.
type overlap struct {
	tested, safe bool
	// passing is a case that has passed by itself.
	passing *Case
}

func (v *overlap) restore(runs []Entry) {
	v.tested = len(runs) > 0
	v.safe = v.tested && !slices.ContainsFunc(runs, func(e Entry) bool { return e.Outcome != trial.Pass })
}

// AssumeOverlap skips the test of whether runs can overlap, for a job that would notice by itself.
func (o *Oracle) AssumeOverlap() { o.overlap.tested, o.overlap.safe = true, true }

// mayOverlap runs two copies of a passing case at once, the first time that it can.
func (o *Oracle) mayOverlap(ctx context.Context) bool {
	o.mu.Lock()
	known := o.overlap
	// A limit on runs must end a search at the same point every time.
	if o.Jobs == 1 || o.MaxRuns > 0 || known.tested || known.passing == nil {
		o.mu.Unlock()
		return known.safe && o.Jobs > 1 && o.MaxRuns == 0
	}
	o.overlap.tested = true
	o.mu.Unlock()

	runs := make([]Entry, 2)
	var both sync.WaitGroup
	for i := range runs {
		both.Go(func() { runs[i], _ = o.record(ctx, overlapKey, Experiment{Case: *known.passing}, result) })
	}
	both.Wait()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.overlap.restore(runs)
	return o.overlap.safe
}

// Each asks the same of several items, side by side where runs may overlap, and
// returns the answers in order. Every finished run is kept, even beside an error.
func Each[T, Answer any](ctx context.Context, o *Oracle, items []T, ask func(T) (Answer, error)) ([]Answer, error) {
	answers, errs := make([]Answer, len(items)), make([]error, len(items))
	var asking errgroup.Group
	asking.SetLimit(1)
	if len(items) > 1 && o.mayOverlap(ctx) {
		asking.SetLimit(o.Jobs)
	}
	for i, item := range items {
		asking.Go(func() error {
			answers[i], errs[i] = ask(item)
			return nil
		})
	}
	_ = asking.Wait() // the errors are kept in order
	return answers, cmp.Or(errs...)
}
