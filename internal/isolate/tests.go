package isolate

import (
	"context"
	"errors"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// aloneTries is how often a test runs by itself before others are brought in.
	aloneTries = 3
	// mostTestRuns bounds the search for the tests that a failure needs.
	mostTestRuns = 60
)

// NarrowTests keeps a case to the test that fails, and to any others that must
// warm it up. For a crash, it finds the tests that bring it. A case that is no
// suite, or cannot be narrowed, comes back as it was.
func (s *Search) NarrowTests(ctx context.Context, c lab.Case) (lab.Case, error) {
	s.Stage = "which tests"
	// Output is compared only between runs of the same tests.
	if !s.Subject.Harness.CanNarrow() || len(c.Command.Tests) == 1 || c.Failure.Outcome == trial.Mismatch {
		return c, nil
	}
	if c.Failure.Test != "" {
		for range aloneTries {
			failed, err := s.failsWithTests(ctx, c, nil)
			if err != nil {
				return c, err
			}
			if failed {
				return withTests(c, nil), nil
			}
		}
	}
	others, err := s.otherTests(ctx, c)
	if err != nil || len(others) == 0 {
		return c, err
	}
	result, err := minimize.Minimize(ctx, others, func(ctx context.Context, others []string) (bool, error) {
		return s.failsWithTests(ctx, c, others)
	}, minimize.Options{Deterministic: true, MaxRuns: mostTestRuns})
	switch {
	case errors.Is(err, minimize.ErrNeverFails):
		return c, nil
	case errors.Is(err, minimize.ErrNeedsNothing), errors.Is(err, minimize.ErrBudget), errors.Is(err, minimize.ErrUnsteady):
		err = nil
	}
	if result.Failures == 0 || len(result.Items) == len(others) && c.Failure.Test != "" {
		return c, err
	}
	return withTests(c, result.Items), err
}

func namesOf(tests []trial.TestResult) []string {
	names := make([]string, len(tests))
	for i, test := range tests {
		names[i] = test.Name
	}
	return names
}

// otherTests come from a run that is least likely to be cut short.
func (s *Search) otherTests(ctx context.Context, c lab.Case) ([]string, error) {
	seen, err := s.Observe(ctx, lab.Experiment{Case: s.Trusted(c)})
	return slices.DeleteFunc(namesOf(seen.Tests), func(name string) bool { return name == c.Failure.Test }), err
}

func (s *Search) failsWithTests(ctx context.Context, c lab.Case, others []string) (bool, error) {
	if c.Failure.Test == "" && len(others) == 0 {
		return false, nil // which would run them all
	}
	failed, err := s.Fails(ctx, withTests(c, others))
	if lab.Refused(err) {
		return false, nil
	}
	return failed, err
}

// withTests runs only the failing test and these others.
func withTests(c lab.Case, others []string) lab.Case {
	c.Command.Tests = slices.Clone(others)
	if c.Failure.Test != "" {
		c.Command.Tests = append(c.Command.Tests, c.Failure.Test)
	}
	slices.Sort(c.Command.Tests)
	// Fewer tests may fail at another rate.
	c.Tally = minimize.Tally{}
	return c
}
