package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// A failure that did not recur is sought without stress for so many runs, or
	// so many seconds of them. That finds one of 2% of a quick target's runs.
	mostLastRuns    = 300
	mostLastSeconds = 15
	// steadyingStreak is how many failures in a row show that a mode steadies a failure.
	steadyingStreak = 10
	// releaseRuns show whether a failure needs the mode that steadies it.
	releaseRuns = 6
)

// A NotRecurringError is a failure that was not seen again.
type NotRecurringError struct {
	Signature string
	Runs      int
}

func (e *NotRecurringError) Error() string {
	return fmt.Sprintf("the failure (%s) did not recur in %d runs", e.Signature, e.Runs)
}

// A FailsAnywayError is a failure that does not follow its stress.
type FailsAnywayError struct {
	// Unstressed is the failure without its stress, and Stressed counts the runs with it.
	Unstressed Case
	Stressed   minimize.Tally
}

func (e *FailsAnywayError) Error() string {
	return fmt.Sprintf("the target fails anyway: with no stress at all, %d of %d runs failed in the same way, against %d of %d with it",
		e.Unstressed.Tally.Failures, e.Unstressed.Tally.Trials, e.Stressed.Failures, e.Stressed.Trials)
}

// A Narrowing is a case from which a search has taken what it could.
type Narrowing struct {
	Case
	// Minimal says that the case was verified, and that nothing more can go.
	Minimal bool
	// Control counts the case's runs, and interleaved ones without what is left in it.
	Control minimize.Contrast
	// Steadying is the mode, if any, that the failure does not need but that makes it steady.
	Steadying string
	Notes     []string
}

// CaseOf makes a case of a repro. Any forced or forbidden modes of the subject
// cost one run, which turns them into pairs like the others.
func (s *Search) CaseOf(ctx context.Context, repro trial.Repro) (Case, error) {
	c := Case{Repro: repro}
	c.Command, c.Stress, c.RuntimeVersion = s.Subject.Harness.Command, s.Subject.Request.Stress, s.Subject.Harness.Runtime.Info().Version
	if len(c.Stress.Rules) == 0 {
		return c.Only(c.Stress.Pairs), nil
	}
	seen, err := s.Lab.Observe(ctx, s.Experiment(c))
	return c.Only(seen.Applied), err
}

// Trigger drops the pairs that a failure does not need. Beside an error, the
// result is the smallest stress that was seen to fail.
func (s *Search) Trigger(ctx context.Context, whole Case) (Narrowing, error) {
	s.Stage = "which stress"
	pairs, held, err := s.likelyPairs(ctx, whole)
	if err != nil {
		return Narrowing{Case: whole}, err
	}
	n, err := s.minimizePairs(ctx, whole, pairs, held)
	if _, anyway := errors.AsType[*FailsAnywayError](err); anyway && len(held) > 0 {
		n, err = s.minimizePairs(ctx, whole, held, nil)
		held = nil
	}
	if err == nil && len(held) > 0 {
		err = s.release(ctx, &n, held[0])
	}
	if err != nil {
		return n, err
	}
	if without := n.Control.Without; without.Failures > 0 {
		n.Notes = append(n.Notes, fmt.Sprintf("the target also fails by itself, less often: %d of %d runs without the culprits did", without.Failures, without.Trials))
	}
	return n, s.steady(ctx, &n, whole.Stress.Modes)
}

// minimizePairs searches among some pairs, while others are on in every run.
func (s *Search) minimizePairs(ctx context.Context, whole Case, pairs, held []selection.Pair) (Narrowing, error) {
	result, err := minimize.Minimize(ctx, pairs, func(ctx context.Context, pairs []selection.Pair) (bool, error) {
		return s.Fails(ctx, whole.Only(slices.Concat(held, pairs)))
	}, s.options(whole))
	n := Narrowing{Case: whole.Only(slices.Concat(held, result.Items)), Minimal: result.Minimal, Control: result.Control}
	n.Tally = result.Tally
	switch {
	case errors.Is(err, minimize.ErrNeverFails):
		return n, s.neverFailed(ctx, whole, result.Original)
	case errors.Is(err, minimize.ErrNeedsNothing):
		return n, &FailsAnywayError{Unstressed: n.Case, Stressed: result.Original}
	}
	return n, err
}

// likelyPairs returns the pairs to search among. It leaves out the many
// per-method ones if it can. It holds the runtime's steadying mode apart, since
// a search that drops that early pays for a flaky failure from then on.
func (s *Search) likelyPairs(ctx context.Context, c Case) (pairs, held []selection.Pair, err error) {
	const many = 64
	pairs = inSearchOrder(c.Stress.Pairs)
	if i := slices.Index(pairs, selection.Pair{Mode: s.Advice.Steadying}); i >= 0 && len(pairs) > 1 {
		held = []selection.Pair{pairs[i]}
		pairs = slices.Delete(pairs, i, i+1)
		if failed, err := s.failsTwice(ctx, c.Only(held)); failed || err != nil {
			return held, nil, err
		}
	}
	processWide := slices.IndexFunc(pairs, func(pair selection.Pair) bool { return pair.Method != "" })
	if processWide <= 0 || len(pairs)-processWide < many {
		return pairs, held, nil
	}
	failed, err := s.failsTwice(ctx, c.Only(slices.Concat(held, pairs[:processWide])))
	if failed {
		pairs = pairs[:processWide]
	}
	return pairs, held, err
}

// release drops the pair that was held, unless the failure is less steady without it.
func (s *Search) release(ctx context.Context, n *Narrowing, held selection.Pair) error {
	without := n.Only(slices.DeleteFunc(slices.Clone(n.Stress.Pairs), func(pair selection.Pair) bool { return pair == held }))
	tries := max(s.tries(n.Case), releaseRuns)
	if s.Deterministic || n.Slow() {
		tries = max(s.tries(n.Case), steadyRuns)
	}
	without.Tally = minimize.Tally{}
	for range tries {
		failed, err := s.Fails(ctx, without)
		if err != nil {
			n.Minimal = false
			return err
		}
		without.Tally.Add(failed)
	}
	switch tally := without.Tally; {
	case tally.Failures*n.Tally.Trials >= n.Tally.Failures*tally.Trials:
		n.Case = without
	case tally.Failures > 0:
		n.noteSteadying(held.Mode, tally)
	}
	return nil
}

func (n *Narrowing) noteSteadying(mode string, without minimize.Tally) {
	n.Steadying = mode
	n.Notes = append(n.Notes, fmt.Sprintf("%s only makes the failure steady: without it, %d of %d runs failed", mode, without.Failures, without.Trials))
}

// neverFailed tells a failure that is gone from a rare one that needs no stress.
func (s *Search) neverFailed(ctx context.Context, c Case, stressed minimize.Tally) error {
	bare := c.Unstressed()
	var err error
	bare.Tally, err = s.lastRuns(ctx, bare)
	switch {
	case err != nil:
		return err
	case bare.Tally.Failures > 0:
		return &FailsAnywayError{Unstressed: bare, Stressed: stressed}
	}
	return &NotRecurringError{Signature: c.Signature, Runs: stressed.Trials}
}

// lastRuns waits for one failure, for as long as runs are quick and the budget lasts.
func (s *Search) lastRuns(ctx context.Context, c Case) (minimize.Tally, error) {
	var tally minimize.Tally
	for spent := 0.0; !s.Deterministic && tally.Failures == 0 && tally.Trials < mostLastRuns && spent < mostLastSeconds; {
		result, err := s.Lab.Try(ctx, s.Experiment(c))
		if StoppedEarly(err) != "" && ctx.Err() == nil {
			break
		}
		if err != nil {
			return tally, err
		}
		spent += result.Seconds
		tally.Add(result.FailedAs(c.Signature))
	}
	return tally, nil
}

// Steady adds the runtime's steadying mode to a flaky case, if it then fails every time.
func (s *Search) Steady(ctx context.Context, c Case) (Narrowing, error) {
	n := Narrowing{Case: c}
	mode, known := s.Mode(s.Advice.Steadying)
	if !known {
		return n, nil
	}
	err := s.steady(ctx, &n, []catalog.Mode{mode})
	return n, err
}

// steady adds the first process-wide mode, such as compiling in the foreground,
// that a flaky failure can do without but that makes it fail every time.
func (s *Search) steady(ctx context.Context, n *Narrowing, modes []catalog.Mode) error {
	if n.Control.Without.Failures > 0 {
		return nil // any mode might bring a second failure's streak
	}
	streak := steadyingStreak
	if n.Slow() {
		streak = steadyRuns + 1
	}
	for _, mode := range modes {
		if n.Tally.Failures == n.Tally.Trials || mode.Scope != catalog.ProcessWide || n.Has(mode.Name) {
			continue
		}
		steadied := n.With(mode)
		steadied.Tally = minimize.Tally{}
		for steadied.Tally.Failures == steadied.Tally.Trials && steadied.Tally.Trials < streak {
			failed, err := s.Fails(ctx, steadied)
			if err != nil {
				return err
			}
			steadied.Tally.Add(failed)
		}
		// A streak that the minimal stress gives by luck would blame an innocent mode.
		if (minimize.Contrast{With: steadied.Tally, Without: n.Tally}).Verdict() != minimize.Unrelated && steadied.Steady() {
			n.noteSteadying(mode.Name, n.Tally)
			n.Case = steadied
		}
	}
	return nil
}
