// Package reduce runs the searches of package minimize on a real target.
//
// Its steps each take a [Case], which is a failure and a way to bring it about:
//
//   - [Search.FirstFailure] makes one from a program that fails with no stress.
//   - [Search.Trigger] drops the stress that the failure does not need.
//   - [Search.Locate] finds the compilations that it needs.
//   - [Search.Cures] finds the optimisations that it needs.
//
// [Search.Reduce] and [Search.Cure] join them into the two forms of the reduce
// command, and package diagnose joins them all.
//
// # What an answer may get wrong
//
// Two pairs that cancel each other may both stay, and at a low or shifting failure rate
// about 2% of answers keep a needless pair. The signature of a crash in compiled code names
// the frame, so if inlining moves the crash to a caller, the mode that prevents that stays
// among the culprits. A mode such as Xbatch stays, with a note, if it makes a flaky failure
// steady. If a program also fails by itself, only the strongest cure may be found.
package reduce

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// A change can turn a failure into a hang. Where the user set no timeout, a
	// run may take this many times the longest pass, and at least leastPatience.
	patienceFactor = 15
	leastPatience  = 20 * time.Second
	// slowSeconds is the length of a run beyond which a search leaves out what is only nice to know.
	slowSeconds = 2
	// steadyRuns is how many failures in a row make a failure count as steady.
	steadyRuns = 4
)

// Search looks for the cause of one failure.
type Search struct {
	Lab     *lab.Lab
	Subject *subject.Subject
	// Modes are those of the catalog that this runtime can apply.
	Modes  []catalog.Mode
	Advice engine.Advice
	// Dir takes the evidence, and any file that a printed command needs. It is absolute.
	Dir string
	// Deterministic trusts every pass.
	Deterministic bool
	// Stage says what the search is doing, for a status line.
	Stage string
}

// NewSearch readies a search whose runs go through a lab.
func NewSearch(l *lab.Lab, s *subject.Subject, dir string) (*Search, error) {
	listed, err := s.Options.Catalog(s.Harness.Command.Runtime)
	if err != nil {
		return nil, err
	}
	search := &Search{Lab: l, Subject: s, Dir: dir}
	for _, mode := range listed.Modes {
		if s.Harness.Runtime.Lacks(mode) == "" && !forbids(s.Options.Forbid, mode) {
			search.Modes = append(search.Modes, mode)
		}
	}
	if advisor, ok := s.Harness.Runtime.(engine.Advisor); ok {
		search.Advice = advisor.Advice()
	}
	return search, nil
}

// Mode looks up a mode that this runtime can apply.
func (s *Search) Mode(name string) (catalog.Mode, bool) {
	i := slices.IndexFunc(s.Modes, func(mode catalog.Mode) bool { return mode.Name == name })
	if i < 0 {
		return catalog.Mode{}, false
	}
	return s.Modes[i], true
}

// References are the modes under which a program can be trusted, the fastest first.
func (s *Search) References() []catalog.Mode {
	modes := slices.DeleteFunc(slices.Clone(s.Modes), func(mode catalog.Mode) bool { return mode.Reference == 0 })
	slices.SortStableFunc(modes, func(a, b catalog.Mode) int { return a.Reference - b.Reference })
	return modes
}

// Confinable reports whether the compilers can be kept to some methods.
func (s *Search) Confinable() bool { return s.Subject.Harness.Runtime.Info().Confinable }

// Experiment is one run of a case.
func (s *Search) Experiment(c Case) lab.Experiment {
	x := lab.Experiment{Command: c.Command, Stress: c.Stress, Baseline: c.Baseline, Timeout: c.Timeout()}
	if longest := s.Lab.LongestPass(); x.Timeout == 0 && longest > 0 {
		x.Timeout = max(leastPatience, patienceFactor*longest)
	}
	return x
}

// listing is one run of a case that lists its methods.
func (s *Search) listing(c Case) lab.Experiment {
	x := s.Experiment(c)
	x.ListMethods = true
	// An embedded JIT asks only about the modes that it is given, though they be off.
	for _, mode := range s.Modes {
		given := slices.ContainsFunc(x.Stress.Modes, func(other catalog.Mode) bool { return other.Name == mode.Name })
		if !given && !s.Confinable() {
			x.Stress.Modes = append(slices.Clip(x.Stress.Modes), mode)
		}
	}
	return x
}

// Fails runs a case once, and reports whether it failed in its own way.
func (s *Search) Fails(ctx context.Context, c Case) (bool, error) {
	result, err := s.Lab.Try(ctx, s.Experiment(c))
	return result.FailedAs(c.Signature), err
}

// Recurs runs a case until it fails in its own way, or has passed so often that
// it cannot be failing at its former rate.
func (s *Search) Recurs(ctx context.Context, c Case) (bool, error) {
	for range s.tries(c) {
		if failed, err := s.Fails(ctx, c); failed || err != nil {
			return failed, err
		}
	}
	return false, nil
}

// Passes runs a case once. Another failure is no pass, unless it is another test's.
func (s *Search) Passes(ctx context.Context, c Case) (bool, error) {
	result, err := s.Lab.Try(ctx, s.Experiment(c))
	if c.TestCase != "" && result.Outcome == trial.Fail {
		return !slices.Contains(result.TestCases, c.TestCase) && len(result.TestCases) > 0, err
	}
	return result.Outcome == trial.Pass, err
}

// KeepsPassing reports whether a case passes so often that it cannot be failing
// at its former rate. A case that the runtime refuses does not.
func (s *Search) KeepsPassing(ctx context.Context, c Case) (bool, error) {
	for range s.tries(c) {
		passed, err := s.Passes(ctx, c)
		if lab.Refused(err) {
			return false, nil
		}
		if !passed || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (s *Search) tries(c Case) int {
	if s.Deterministic {
		return 1
	}
	return minimize.PassesToCure(c.Tally.Failures, c.Tally.Trials)
}

// Measure reruns a case until its failure rate is roughly known.
func (s *Search) Measure(ctx context.Context, c Case) (Case, error) { return s.measure(ctx, c, false) }

// MeasureSteadied is Measure, but turns to [Search.Steady] as soon as a case
// with dear runs proves flaky. Every later step then costs far fewer runs.
func (s *Search) MeasureSteadied(ctx context.Context, c Case) (Narrowing, error) {
	c, err := s.measure(ctx, c, true)
	if err != nil || !c.dearAndFlaky() {
		return Narrowing{Case: c}, err
	}
	n, err := s.Steady(ctx, c)
	if err == nil && n.Steadying == "" {
		n.Case, err = s.Measure(ctx, c)
	}
	return n, err
}

func (c Case) dearAndFlaky() bool { return c.Slow() && c.Tally.Failures < c.Tally.Trials }

func (s *Search) measure(ctx context.Context, c Case, untilFlaky bool) (Case, error) {
	s.Stage = "the failure rate"
	for passes := 0; c.Tally.Failures <= steadyRuns && passes < firstTries; passes++ {
		if untilFlaky && c.dearAndFlaky() {
			break
		}
		result, err := s.Lab.Try(ctx, s.Experiment(c))
		if err != nil {
			return c, err
		}
		failed := result.FailedAs(c.Signature)
		c.Tally.Add(failed)
		if failed {
			passes, c.Seconds = -1, result.Seconds
		}
	}
	return c, nil
}

// Observe runs a case until it fails in its own way, and returns that run with its methods.
func (s *Search) Observe(ctx context.Context, c Case) (seen trial.Observation, failed bool, err error) {
	x := s.listing(c)
	for range max(s.tries(c), 2) {
		seen, err = s.Lab.Observe(ctx, x)
		if err != nil || seen.FailedAs(c.Signature) {
			return seen, err == nil, err
		}
	}
	return seen, false, nil
}

func (s *Search) options(c Case) minimize.Options {
	return minimize.Options{Deterministic: s.Deterministic || c.Slow() && c.Steady(), Expect: c.Tally}
}

// StoppedEarly says why a search ended with results that are sound but not
// final, or returns "" for any other error.
func StoppedEarly(err error) string {
	for _, early := range []error{lab.ErrOutOfRuns, lab.ErrOutOfTime, minimize.ErrUnsteady} {
		if errors.Is(err, early) {
			return early.Error()
		}
	}
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	return ""
}
