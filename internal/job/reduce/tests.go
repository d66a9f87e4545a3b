package reduce

import (
	"context"
	"errors"
	"slices"
	"strings"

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
func (s *Search) NarrowTests(ctx context.Context, c Case) (Case, error) {
	s.Stage = "which tests"
	c, err := s.identifyTest(ctx, c)
	// Output is compared only between runs of the same tests.
	if err != nil || !s.Subject.Harness.CanNarrow() || len(c.Command.Tests) == 1 || c.Outcome() == trial.Mismatch {
		return c, err
	}
	if c.TestCase != "" {
		for range aloneTries {
			failed, err := s.failsWithTests(ctx, c, nil)
			if err != nil {
				return c, err
			}
			if failed {
				return c.withTests(nil), nil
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
	if result.Failures == 0 || len(result.Items) == len(others) && c.TestCase != "" {
		return c, err
	}
	return c.withTests(result.Items), err
}

// identifyTest reruns a stored failure of a test, since a repro has only its signature.
func (s *Search) identifyTest(ctx context.Context, c Case) (Case, error) {
	if c.TestCase != "" || !strings.Contains(c.Signature, ": test ") {
		return c, nil
	}
	for range aloneTries {
		seen, err := s.Lab.Observe(ctx, s.Experiment(c))
		if err != nil {
			return c, err
		}
		for _, test := range slices.Concat(seen.Vanished, namesOf(seen.Tests)) {
			_, named, _ := strings.Cut(c.Signature, ": test ")
			if named == test || strings.HasPrefix(named, test+", ") || named == test+" vanished" {
				c.TestCase, c.Seconds = test, seen.Metrics[trial.ElapsedSeconds]
				return c, nil
			}
		}
		if len(seen.Tests) > 0 {
			break
		}
	}
	return c, nil
}

func namesOf(tests []trial.TestResult) []string {
	names := make([]string, len(tests))
	for i, test := range tests {
		names[i] = test.Name
	}
	return names
}

// otherTests come from a run that is least likely to be cut short.
func (s *Search) otherTests(ctx context.Context, c Case) ([]string, error) {
	trusted := c.Unstressed()
	if references := s.References(); len(references) > 0 {
		trusted = trusted.With(references[0])
	}
	seen, err := s.Lab.Observe(ctx, s.Experiment(trusted))
	return slices.DeleteFunc(namesOf(seen.Tests), func(name string) bool { return name == c.TestCase }), err
}

func (s *Search) failsWithTests(ctx context.Context, c Case, others []string) (bool, error) {
	if c.TestCase == "" && len(others) == 0 {
		return false, nil // which would run them all
	}
	failed, err := s.Fails(ctx, c.withTests(others))
	if lab.Refused(err) {
		return false, nil
	}
	return failed, err
}

// withTests runs only the failing test and these others.
func (c Case) withTests(others []string) Case {
	c.Command.Tests = slices.Clone(others)
	if c.TestCase != "" {
		c.Command.Tests = append(c.Command.Tests, c.TestCase)
	}
	slices.Sort(c.Command.Tests)
	// Fewer tests may fail at another rate.
	c.Tally = minimize.Tally{}
	return c
}
