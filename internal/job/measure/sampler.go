package measure

import (
	"context"
	"errors"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// tracedAttempts keeps a target that fails now and then from leaving a sample without metrics.
	tracedAttempts = 3
	// tracedPatience multiplies the timeout of a traced run, whose time is not judged.
	tracedPatience = 5
)

// A sampler makes the runs of one command that give a sample.
type sampler struct {
	subject *subject.Subject
	prepare chore
	// timedApart takes the times from a run with no tracing, and the runtime's metrics from another.
	timedApart bool
	begun      bool
	// baseline, if set, accepts any run. It has the output read closely enough to be compared.
	baseline *trial.Baseline
}

// slowedByTracing reports whether a measured run takes longer than a plain one. Where
// listing methods slows a run, so does stress, which is checked against that list.
func slowedByTracing(s *subject.Subject) bool {
	info := s.Harness.Runtime.Info()
	return info.TracingSlows || info.CostsNeedListing && s.Request.Stress.Active()
}

func hasOwnMetrics(s *subject.Subject) bool {
	return s.Harness.Command.Runtime != subject.Generic && !s.Harness.Runtime.Info().NoMetrics
}

func (s *sampler) sample(ctx context.Context) (trial.Observation, error) {
	if !s.timedApart {
		return s.traced(ctx)
	}
	timed, err := s.run(ctx, func(r *harness.Request) { r.Untraced = true })
	if err != nil || timed.Outcome != trial.Pass {
		return timed, err
	}
	for range tracedAttempts {
		seen, err := s.traced(ctx)
		// The timed run gives the outcome, but for the failures that only tracing can show.
		if err != nil || seen.Reason != "" || seen.Survived != nil {
			return seen, err
		}
		if seen.Outcome == trial.Pass {
			delete(seen.Metrics, trial.MaxRSSBytes)
			timed.Metrics.Fill(seen.Metrics)
			seen.Metrics = timed.Metrics
			return seen, nil
		}
	}
	timed.Notes = append(timed.Notes, "some runs have no JIT or GC metrics, since the target kept failing when it was traced")
	return timed, nil
}

// traced makes its first run again if that lacks the runtime's metrics, since an
// adapter may learn from it how to get them, as when the target starts other processes.
func (s *sampler) traced(ctx context.Context) (trial.Observation, error) {
	patient := func(r *harness.Request) {
		if s.timedApart {
			r.Timeout *= tracedPatience
		}
	}
	seen, err := s.run(ctx, patient)
	if s.begun || err != nil || seen.Outcome != trial.Pass {
		return seen, err
	}
	s.begun = true
	if _, measured := seen.Metrics[trial.GCCount]; measured || !hasOwnMetrics(s.subject) {
		return seen, nil
	}
	return s.run(ctx, patient)
}

// inspect makes a run that logs what each method costs.
func (s *sampler) inspect(ctx context.Context) (trial.Observation, error) {
	return s.run(ctx, func(r *harness.Request) { r.ListMethods = true })
}

// run lists the methods only when the first run needs them, so that a finished campaign runs nothing.
func (s *sampler) run(ctx context.Context, adjust func(*harness.Request)) (trial.Observation, error) {
	if s.subject.LacksMethods() {
		if err := errors.Join(s.prepare(ctx), s.subject.SupplyMethods(ctx)); err != nil {
			return trial.Observation{}, err
		}
	}
	if err := s.prepare(ctx); err != nil {
		return trial.Observation{}, err
	}
	request := s.subject.Request
	request.ListMethods, request.Unjudged, request.Baseline = false, true, s.baseline
	adjust(&request)
	return s.subject.Harness.Run(ctx, request)
}
