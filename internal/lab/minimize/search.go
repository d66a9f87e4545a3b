package minimize

import (
	"context"
	"errors"
	"slices"
)

// A goal is the outcome that makes a set sufficient.
type goal int

const (
	toFail goal = iota // Minimize
	toPass             // Cure
)

// fails says whether a set that is sufficient, or is not, is a failing one.
func (g goal) fails(sufficient bool) bool { return sufficient == (g == toFail) }

// maxRestarts bounds how often a search goes back to all the items.
const maxRestarts = 8

// A search is the state of one call of Minimize or Cure. It knows items only by
// their indexes.
type search struct {
	items int
	goal  goal
	opts  Options
	fails func(context.Context, subset) (bool, error)

	runs    int
	overall Tally
	tallies map[string]Tally // by subset.key
	best    subset
	found   []int // ascending
	rate    rates // what the stages so far say of the failure rate

	// background is the failure rate of sets that should pass. It is zero
	// unless a control has shown that the failure has two sources.
	background float64
	control    Contrast // the latest that an answer passed, or that ended the search
}

func newSearch(items int, g goal, opts Options, fails func(context.Context, subset) (bool, error)) *search {
	return &search{items: items, goal: g, opts: opts, fails: fails, tallies: map[string]Tally{}, best: subset{prefix: items}}
}

// original is the set that the caller says fails.
func (s *search) original() subset {
	if s.goal == toFail {
		return subset{prefix: s.items}
	}
	return subset{}
}

// opposite is the set that should pass if any does.
func (s *search) opposite() subset {
	if s.goal == toFail {
		return subset{}
	}
	return subset{prefix: s.items}
}

// withFound is the culprits found so far and a prefix of this length.
func (s *search) withFound(length int) subset { return newSubset(length, s.found) }

func (s *search) tally(set subset) Tally { return s.tallies[set.key()] }

func (s *search) run(ctx context.Context) error {
	err := s.reproduce(ctx)
	if err == nil {
		err = s.attempt(ctx)
	}
	if !errors.Is(err, errOppositeFailed) {
		return err
	}
	if err := s.weighBackground(ctx); err != nil {
		return err
	}
	return s.attempt(ctx)
}

// attempt searches from the start, and again whenever its answer does not hold.
func (s *search) attempt(ctx context.Context) error {
	// Cure has just seen that the empty set is not sufficient.
	refuted := s.goal == toPass
	for range 1 + maxRestarts {
		complete, err := s.collect(ctx, refuted)
		if err != nil {
			return err
		}
		if complete {
			if holds, err := s.verify(ctx); holds || err != nil {
				return err
			}
		}
		if err := s.afterMiss(ctx); err != nil {
			return err
		}
		refuted = complete
	}
	return ErrUnsteady
}

// collect adds culprits, one a stage, until they seem sufficient alone. It
// reports false if an earlier stage turns out to have discarded a needed item.
// With refuted, the culprits found so far are known not to be sufficient.
func (s *search) collect(ctx context.Context, refuted bool) (bool, error) {
	for field := s.items; ; refuted = false {
		length, err := s.shortestPrefix(ctx, field, refuted)
		switch {
		case err != nil:
			return false, err
		case length == 0:
			return true, nil
		case length > field:
			return false, s.deadEnd(field)
		}
		// This may grow the best set, if that rested on a stray outcome.
		if set := s.withFound(length); s.goal == toPass || s.tally(set).Failures > 0 {
			s.best = set
		}
		field = length - 1
		if at, known := slices.BinarySearch(s.found, field); !known {
			s.found = slices.Insert(s.found, at, field)
		}
	}
}

// deadEnd handles a field of which no prefix is sufficient. It returns an error
// if there is no larger field to go back to.
func (s *search) deadEnd(field int) error {
	reason := ErrUnsteady
	if s.goal == toPass {
		s.best, reason = subset{prefix: s.items}, ErrNoCure
	}
	if field < s.items {
		return nil
	}
	return reason
}

// try runs a set for the search, which cannot go on if the opposite set fails.
func (s *search) try(ctx context.Context, set subset) (bool, error) {
	if err := s.watchOpposite(ctx); err != nil {
		return false, err
	}
	failed, err := s.runOnce(ctx, set)
	if failed && s.background == 0 && set.key() == s.opposite().key() {
		return true, errOppositeFailed
	}
	return failed, err
}

// runOnce runs the target. Every run goes through here.
func (s *search) runOnce(ctx context.Context, set subset) (bool, error) {
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	if s.opts.MaxRuns > 0 && s.runs >= s.opts.MaxRuns {
		return false, ErrBudget
	}
	s.runs++
	failed, err := s.fails(ctx, set)
	if ctx.Err() != nil {
		// The outcome of a run that was cut short means nothing.
		return false, context.Cause(ctx)
	}
	if err != nil {
		return false, err
	}
	s.record(set, failed)
	if s.opts.Progress != nil {
		s.opts.Progress(Progress{Runs: s.runs, Culprits: len(s.found), Best: s.best.size()})
	}
	return failed, nil
}

func (s *search) record(set subset, failed bool) {
	t := s.tally(set)
	t.Add(failed)
	s.overall.Add(failed)
	s.tallies[set.key()] = t
	if t.Failures > 0 && t.Failures < t.Trials {
		s.opts.Deterministic = false // the caller was mistaken
	}
	switch {
	case s.background > 0: // one failure says little
	case failed && s.goal == toFail && set.size() < s.best.size():
		s.best = set
	case failed && s.goal == toPass && set.key() == s.best.key():
		s.best = subset{prefix: s.items}
	}
}
