package subject

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// LacksMethods reports whether the stress depends on a list of methods that the
// request does not have.
func (s *Subject) LacksMethods() bool {
	stress := s.Request.Stress
	return s.Harness.Runtime.Info().NeedsMethods && s.Request.Methods == nil && (stress.DecidesMethods() || stress.LacksHot())
}

// SupplyMethods runs the target once for its methods, if the request lacks them.
func (s *Subject) SupplyMethods(ctx context.Context) error {
	if !s.LacksMethods() {
		return nil
	}
	s.Options.note("running the target once to list its methods; --corpus FILE saves this run")
	seen, err := s.ListMethods(ctx, harness.Request{Timeout: s.Request.Timeout})
	s.Request.Methods = append([]string{}, seen.Methods...)
	if s.Request.Stress.Hot == nil {
		s.Request.Stress.Hot = s.HotLibraryMethods(seen)
	}
	return err
}

// HotLibraryMethods are those that a run optimised, other than the program's own.
func (s *Subject) HotLibraryMethods(seen trial.Observation) (hot []string) {
	ownership := s.Harness.Ownership()
	for _, compiled := range seen.Compiled {
		if compiled.Optimized && !ownership.Owns(compiled.Method) {
			hot = append(hot, compiled.Method)
		}
	}
	slices.Sort(hot)
	return slices.Compact(hot)
}

// takeListedAsHot stands in for the run that a corpus saves. With no hot methods,
// a round that spares libraries would interpret even their busiest loops.
func (s *Subject) takeListedAsHot() {
	if slices.ContainsFunc(s.Request.Stress.Modes, func(mode catalog.Mode) bool { return mode.SparesLibraries }) {
		s.Request.Stress.Hot = slices.DeleteFunc(slices.Clone(s.Request.Methods), s.Harness.Ownership().Owns)
	}
}

// ListMethods runs the target for the names of its methods.
func (s *Subject) ListMethods(ctx context.Context, request harness.Request) (trial.Observation, error) {
	request.ListMethods = true
	seen, err := s.Harness.Run(ctx, s.WithCensus(request))
	if err != nil || seen.Methods != nil || seen.Outcome == trial.Timeout {
		return seen, err
	}
	cause := cmp.Or(s.Harness.Runtime.Info().Unlisted, "check that the command starts that runtime and runs long enough to compile something")
	if seen.Outcome != trial.Pass {
		cause = strings.TrimSpace(fmt.Sprintf("it did not pass (%s)\n%s", seen.Signature(), seen.Stderr.Last(5)))
	}
	return seen, fmt.Errorf("this %s target listed no methods; %s", s.Harness.Command.Runtime, cause)
}

// TakesCensus reports whether a listing has every own method that runs. A
// catalog with no schedule brings few cold methods to a compiler, and so keeps
// to those that an ordinary run compiles.
func (s *Subject) TakesCensus() bool {
	return s.Harness.Runtime.Info().Census != nil && s.Request.Stress.Schedule != nil
}

// WithCensus adds the runtime's census to a request, where it is taken.
func (s *Subject) WithCensus(request harness.Request) harness.Request {
	if census := s.Harness.Runtime.Info().Census; s.TakesCensus() {
		request.Stress.Modes = append(slices.Clip(request.Stress.Modes), *census)
		request.Stress.Pairs = append(slices.Clip(request.Stress.Pairs), selection.Pair{Mode: census.Name})
	}
	return request
}
