package shrink

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/trial"
)

// mostSearchRuns bounds each search over the stress. What it has found by then is sound, if not least.
const mostSearchRuns = 120

// focus makes the stress steady, small and confined, as far as the failure allows.
func (s *search) focus(ctx context.Context) error {
	if s.focused {
		return nil
	}
	s.show("narrowing the stress")
	if err := s.benches[0].load(ctx, s.best); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{s.dropBulk, s.steady, s.pin, s.descend, s.dropPairs, s.dropModes} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	s.focused = true
	return s.adopt(s.best, s.question)
}

// prefer changes to another stress if the loaded best program fails under it
// about as often, and reports whether it did.
func (s *search) prefer(ctx context.Context, stress trial.Stress) (bool, error) {
	const steadyRuns, flakyFailures = 2, 3
	q := &s.question
	wanted, allowed := steadyRuns, steadyRuns
	if !q.isSteady() {
		wanted, allowed = flakyFailures, flakyFailures*q.tries()
	}
	var rate minimize.Tally
	seconds := 0.0
	for rate.Failures < wanted {
		if passes := rate.Trials - rate.Failures; passes > allowed-wanted {
			return false, nil
		}
		failed, seen, err := q.fails(ctx, s.benches[0], stress, s.trialLimit())
		if err != nil {
			return false, ctx.Err() // a stress that cannot be applied is no better
		}
		rate.Add(failed)
		seconds = max(seconds, seen.Metrics[trial.ElapsedSeconds])
	}
	q.Stress, q.StressedSeconds = stress, seconds
	if !q.isSteady() {
		q.Rate = q.Rate.Plus(rate)
	}
	return true, nil
}

// trialLimit is the timeout for a stress that has not been timed.
func (s *search) trialLimit() time.Duration {
	if s.question.HangSeconds > 0 {
		return s.question.stressedLimit()
	}
	return 3 * s.question.stressedLimit()
}

// dropBulk tries the guesses that make every later run cheaper.
func (s *search) dropBulk(ctx context.Context) error {
	ownership := s.benches[0].harness.Ownership()
	for _, needless := range []func(selection.Pair) bool{
		isPerMethod,
		func(pair selection.Pair) bool { return isPerMethod(pair) && !ownership.Owns(pair.Method) },
		func(pair selection.Pair) bool { return modeOf(s.question.Stress, pair).Slow },
	} {
		if !slices.ContainsFunc(s.question.Stress.Pairs, needless) {
			continue
		}
		if _, err := s.prefer(ctx, without(s.question.Stress, needless)); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) steady(ctx context.Context) error {
	q := &s.question
	timing := timings[s.spec.Command.Runtime]
	mode, usable := s.mode(timing.steady)
	if !usable || timing.settled.MatchString(settingsOf(q.Stress)) {
		return nil
	}
	wasSteady := q.isSteady()
	changed, err := s.prefer(ctx, with(q.Stress, mode))
	if changed && !wasSteady {
		_, err = q.measure(ctx, s.benches[0], s.trialLimit(), patience)
	}
	return err
}

// pin confines the optimiser to the methods that the failure needs.
func (s *search) pin(ctx context.Context) error {
	q := &s.question
	info := s.benches[0].harness.Runtime.Info()
	if !info.Confinable || info.ConfinesByPrefix {
		return nil
	}
	if !q.Stress.Confined {
		if err := s.confine(ctx); err != nil || !q.Stress.Confined {
			return err
		}
	}
	// The control must be right every time, or it would refuse good candidates.
	pinned := *q
	pinned.Pinned = true
	for range q.tries() {
		_, seen, err := q.fails(ctx, s.benches[0], pinned.control(), s.trialLimit())
		if err != nil || seen.Outcome != trial.Pass {
			return ctx.Err()
		}
	}
	q.Pinned = true
	return nil
}

func (s *search) confine(ctx context.Context) error {
	q := &s.question
	methods, hinted, err := s.suspects(ctx)
	if err != nil || len(methods) == 0 {
		return err
	}
	for _, allTiers := range []bool{false, true} {
		confined := func(methods []string) trial.Stress {
			stress := q.Stress
			stress.Confined, stress.Optimized, stress.AllTiers = true, methods, allTiers
			return stress
		}
		failed, _, err := q.fails(ctx, s.benches[0], confined(nil), s.trialLimit())
		if err != nil {
			return ctx.Err()
		}
		if failed {
			continue
		}
		if hinted {
			if guessed, err := s.prefer(ctx, confined(methods[:1])); guessed || err != nil {
				return err
			}
		}
		_, err = s.confineAmong(ctx, methods, confined)
		return err
	}
	return nil
}

// suspects lists the compiled methods: first those that the failure or the
// stress names, then the program's own, and then the libraries'. It reports
// whether the first was named.
func (s *search) suspects(ctx context.Context) (methods []string, hinted bool, err error) {
	q, w := &s.question, s.benches[0]
	var seen trial.Observation
	for try := 0; try < 2*q.tries() && !q.sameFailure(seen); try++ {
		s.counts.runs.Add(1)
		seen, err = w.harness.Run(ctx, harness.Request{Stress: q.Stress, Timeout: s.trialLimit(), Baseline: q.Right, ListMethods: true})
		if err != nil {
			return nil, false, ctx.Err()
		}
	}
	named := q.Signature
	if seen.Fatal != nil {
		named += " " + seen.Fatal.Detail
	}
	words := strings.Fields(source.Loose(named))
	// A method whose compilation crashed, or a run that was killed, may be in no list.
	methods = slices.Clone(seen.Methods)
	for _, method := range w.product.Methods {
		if slices.Contains(words, source.Loose(method)) || seen.Outcome != trial.Mismatch && seen.Outcome != trial.Fail {
			methods = append(methods, method)
		}
	}
	stressed := map[string]bool{}
	for _, pair := range q.Stress.Pairs {
		stressed[pair.Method] = true
	}
	ownership := w.harness.Ownership()
	ranks := map[string]int{}
	methods = slices.DeleteFunc(methods, func(method string) bool {
		_, listed := ranks[method]
		switch {
		case slices.Contains(words, source.Loose(method)):
			ranks[method] = 0
		case !ownership.Owns(method):
			ranks[method] = 3
		case stressed[method]:
			ranks[method] = 1
		default:
			ranks[method] = 2
		}
		return listed
	})
	slices.SortStableFunc(methods, func(a, b string) int { return cmp.Compare(ranks[a], ranks[b]) })
	return methods, len(methods) > 0 && ranks[methods[0]] <= 1, nil
}

// dropPairs drops the per-method pairs and the optimiser's modes that the failure
// can do without.
func (s *search) dropPairs(ctx context.Context) error {
	whole := s.question.Stress
	var fixed, likely, others []selection.Pair
	for _, pair := range whole.Pairs {
		switch {
		case !isPerMethod(pair) && !modeOf(whole, pair).Optimizer:
			fixed = append(fixed, pair)
		case !isPerMethod(pair) || slices.Contains(whole.Optimized, pair.Method):
			likely = append(likely, pair)
		default:
			others = append(others, pair)
		}
	}
	if len(likely)+len(others) < 2 {
		return nil
	}
	narrowed := func(pairs []selection.Pair) trial.Stress { return whole.Narrowed(slices.Concat(fixed, pairs)) }
	changed, err := s.prefer(ctx, narrowed(nil))
	if changed || err != nil {
		return err
	}
	found, err := least(ctx, s, slices.Concat(likely, others), narrowed)
	if found != nil {
		_, err = s.prefer(ctx, narrowed(found))
	}
	return err
}

// dropModes drops the other process-wide modes that the failure can do without,
// before cuts come to rely on them. Those that take the clock out of compilation
// stay, or the failure might show on a busy machine and not on an idle one.
func (s *search) dropModes(ctx context.Context) error {
	timing := timings[s.spec.Command.Runtime]
	for _, pair := range s.question.Stress.Pairs {
		less := without(s.question.Stress, func(other selection.Pair) bool { return other == pair })
		loses := func(settings *regexp.Regexp) bool {
			return settings != nil && settings.MatchString(settingsOf(s.question.Stress)) && !settings.MatchString(settingsOf(less))
		}
		if isPerMethod(pair) || !less.Active() || loses(timing.settled) || loses(timing.foreground) {
			continue
		}
		if _, err := s.prefer(ctx, less); err != nil {
			return err
		}
	}
	return nil
}

// least returns few items under whose stress the loaded best program fails, or nil.
func least[T any](ctx context.Context, s *search, items []T, stressOf func([]T) trial.Stress) ([]T, error) {
	q := &s.question
	result, err := minimize.Minimize(ctx, items, func(ctx context.Context, subset []T) (bool, error) {
		s.show(s.stage)
		failed, _, _ := q.fails(ctx, s.benches[0], stressOf(subset), s.trialLimit())
		return failed, ctx.Err()
	}, minimize.Options{Deterministic: q.isSteady(), Expect: q.Rate, MaxRuns: mostSearchRuns})
	if errors.Is(err, minimize.ErrNeedsNothing) || result.Failures == 0 || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result.Items, nil
}

// needed lists the methods without which the failure cannot show.
func (s *search) needed() (methods []string) {
	const mostPinned = 4
	if s.question.Pinned && len(s.question.Stress.Optimized) <= mostPinned {
		for _, method := range s.question.Stress.Optimized {
			methods = append(methods, source.Loose(method))
		}
	}
	return methods
}
