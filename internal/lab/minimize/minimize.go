// Package minimize shrinks a failure to the few items that cause it, in few runs
// of a target that may fail only some of the time. It does no I/O: the caller
// supplies the items and a predicate that runs the target on a subset.
//
// # Prefix search
//
// [Minimize] looks for a set that fails, and [Cure] for a set that stops a
// failure. Call such a set sufficient. Both find the shortest prefix of the
// items that is sufficient together with the culprits found so far. Its last
// item is the next culprit, and the rest of it is the field for the next stage.
// The search ends when the shortest prefix is empty. That takes about log2(n)
// runs a culprit when the target always fails. Of two independent bugs,
// Minimize follows the one that is complete first, and Cure covers both.
//
// # Flaky targets
//
// Unless told that the target is deterministic, a stage keeps a joint posterior
// over the length of that prefix and the failure rate, and probes where a run
// says most about the length. A pass is weak evidence when the rate is low. A
// failure is nearly proof, but not quite, so that one stray failure cannot send
// the search into a dead end. The posterior is kept for each span between two
// probes, so its cost depends on the number of runs and not of items. Each stage
// starts from what the last one learnt about the rate, with room for a change.
//
// # Verification
//
// The stages assume that adding items never makes a set insufficient, and that
// the rate is the same for all failing sets. Real stress modes mask each other
// and change the odds, so the answer is checked without either assumption. It is
// rerun, which gives its own failure rate, and then run without each of its
// items in turn, often enough for that rate. An item that proves needless is
// dropped. If the answer itself does not hold, or a stage finds that no prefix
// is sufficient, the search keeps its culprits and goes back to all the items.
//
// So an answer is minimal in that no single item can go. Items that can only go
// together, such as two that cancel each other, may stay.
//
// # Controls
//
// A target that fails at random lets any search end somewhere. So the reruns of
// an answer alternate with runs of the empty set, until their [Contrast] shows
// that the failure follows the answer.
//
// The opposite of the failure as it was given is the empty set for Minimize, and
// all the items for Cure. It is run when failures are rare or an answer does not
// hold. If it ever fails, the search stops to contrast it with the original.
// Either the items make no difference, which is then the result, or the failure
// has a second source, and the search starts again with that background rate.
package minimize

import (
	"context"
	"errors"
)

// Reasons for a search to end without a minimal set.
var (
	ErrNeverFails   = errors.New("the failure did not occur")
	ErrNeedsNothing = errors.New("the failure also occurs with nothing applied")
	ErrNoCure       = errors.New("the failure also occurs with everything applied")
	ErrUnsteady     = errors.New("the failure became too rare to follow")
	ErrBudget       = errors.New("the budget of runs is spent")
)

// A Predicate runs the target once with subset applied, and reports whether it
// failed in the way being searched for. The subset keeps the order of the items
// and is the predicate's to keep. Calls are never concurrent.
type Predicate[T any] func(ctx context.Context, subset []T) (bool, error)

// Options tune a search. The zero value suits a target that may be flaky.
type Options struct {
	// Deterministic says that a subset always gives the same outcome, which
	// saves runs. It is dropped if the few reruns disagree; if they agree by
	// luck, the answer may hold needless items.
	Deterministic bool
	// Expect counts earlier runs of a failure like this one. It only saves runs.
	Expect Tally
	// MaxRuns limits the calls of the predicate. Zero means no limit.
	MaxRuns int
	// Progress, if set, is called after each run.
	Progress func(Progress)
}

// Progress is the state of a search after a run.
type Progress struct {
	Runs     int
	Culprits int // found so far; verification may drop some
	Best     int // size of the set that would be returned now
}

// A Tally counts the runs of one set.
type Tally struct {
	Failures int `json:"failures"`
	Trials   int `json:"trials"`
}

// A Result is the best set that a search found. It is valid with any error.
type Result[T any] struct {
	// Items is all the items until a smaller set is known.
	Items []T
	// Minimal says that Items was rerun, and run without each of its members.
	Minimal bool
	// Runs counts every call of the predicate.
	Runs int
	// Tally counts the runs of exactly Items.
	Tally
	// Original counts the runs of the failure as it was given: with all items
	// for Minimize, and with none for Cure.
	Original Tally
	// Control holds the interleaved runs behind the answer, or behind
	// [ErrNeedsNothing] or [ErrNoCure]. With is the side that should fail.
	Control Contrast
}

// Minimize returns a subset of items that fails, and that stops failing when
// any one member is left out. Items near the front are found in fewer runs.
//
// The error is nil exactly when the result is Minimal. Otherwise the result is
// the smallest set seen to fail, and the error is [ErrNeverFails],
// [ErrNeedsNothing], [ErrUnsteady], [ErrBudget], the predicate's or the context's.
func Minimize[T any](ctx context.Context, items []T, fails Predicate[T], opts Options) (Result[T], error) {
	return solve(ctx, items, fails, opts, toFail)
}

// Cure is for a target that fails with nothing applied. It returns a subset of
// items with which the target passes, and fails again when any one member is
// left out. The predicate is given the items to apply, as in [Minimize].
//
// The error is nil exactly when the result is Minimal. Otherwise the result is
// the smallest set believed to cure, and the error is [ErrNeverFails],
// [ErrNoCure], [ErrUnsteady], [ErrBudget], the predicate's or the context's.
func Cure[T any](ctx context.Context, items []T, fails Predicate[T], opts Options) (Result[T], error) {
	return solve(ctx, items, fails, opts, toPass)
}

func solve[T any](ctx context.Context, items []T, fails Predicate[T], opts Options, g goal) (Result[T], error) {
	s := newSearch(len(items), g, opts, func(ctx context.Context, set subset) (bool, error) {
		return fails(ctx, pick(items, set))
	})
	err := s.run(ctx)
	return Result[T]{
		Items:    pick(items, s.best),
		Minimal:  err == nil,
		Runs:     s.runs,
		Tally:    s.tally(s.best),
		Original: s.tally(s.original()),
		Control:  s.control,
	}, err
}
