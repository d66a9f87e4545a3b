package diagnose

import (
	"context"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
	"github.com/jitstress/jitstress/internal/verdict"
)

// A Version is the failure on one installation of the runtime.
type Version struct {
	RuntimeVersion string `json:"runtime_version"`
	// Path is the installation's program, and is empty for the one that was diagnosed.
	Path string `json:"path,omitempty"`
	// Fails is absent where the runs prove nothing, and Note then says why.
	Fails *bool          `json:"fails,omitempty"`
	Runs  minimize.Tally `json:"runs"`
	Note  string         `json:"note,omitempty"`
}

// installations finds a mistyped one before any time is spent on runs.
func (job Job) installations() (found []isolate.Installation, err error) {
	for _, given := range job.Also {
		in, err := isolate.FindInstallation(job.Subject.Harness, given)
		if err != nil {
			return nil, err
		}
		found = append(found, in)
	}
	return found, nil
}

func (s *session) checkVersions(ctx context.Context, others []isolate.Installation) error {
	q := s.chosen
	if q.failing.Tally.Failures == 0 {
		return nil
	}
	s.result.Versions = append(s.result.Versions, Version{RuntimeVersion: s.result.Host.RuntimeVersion, Fails: new(true), Runs: q.failing.Tally})
	for _, other := range others {
		s.search.Stage = "which versions"
		version := Version{Path: other.Program}
		err := s.checkVersion(ctx, other, &version)
		if lab.Refused(err) {
			version.Note, err = err.Error(), nil
		}
		if err != nil {
			return err
		}
		s.result.Versions = append(s.result.Versions, version)
		if version.Fails != nil && !*version.Fails {
			q.evidence.PassesOn = append(q.evidence.PassesOn, version.RuntimeVersion)
			q.Judgement = verdict.Decide(q.evidence)
		}
	}
	return nil
}

func (s *session) checkVersion(ctx context.Context, other isolate.Installation, v *Version) error {
	c := s.chosen.failing
	h, err := s.search.HarnessOn(ctx, c.Command, other)
	if err != nil {
		v.Note = err.Error()
		return ctx.Err()
	}
	c.Command, v.RuntimeVersion = other.Move(c.Command), h.Runtime.Info().Version
	for _, mode := range c.Stress.Modes {
		if reason := h.Runtime.Lacks(mode); reason != "" {
			v.Note = fmt.Sprintf("it cannot apply %s: %s", mode.Name, reason)
			return nil
		}
	}
	if runnable, err := s.ownBaseline(ctx, &c, v); !runnable || err != nil {
		return err
	}
	tries := slices.Repeat([]lab.Case{c}, max(lab.SteadyRuns, s.search.Tries(c)))
	reached := false
	for _, try := range slices.Concat(tries, c.Reseeded(lab.OtherSeeds)) {
		seen, err := s.search.Observe(ctx, lab.Experiment{Case: try, ListMethods: !reached})
		if err != nil {
			return err
		}
		failed := seen.FailedAs(c.Failure) || c.Failure.Test == "" && seen.Outcome == c.Failure.Outcome
		v.Runs.Add(failed)
		switch {
		case failed && !seen.FailedAs(c.Failure):
			v.Fails, v.Note = new(true), "it fails as "+seen.Signature()
			return nil
		case failed:
			v.Fails = new(true)
			return nil
		case seen.Outcome != trial.Pass && c.Failure.Test == "":
			v.Note = "it fails in another way: " + seen.Signature()
			return nil
		}
		reached = reached || s.reached(seen)
	}
	if reached {
		v.Fails = new(false)
	} else {
		v.Note = "the faulty methods were not seen to be compiled in the same way there, so its passes prove nothing"
	}
	return nil
}

// ownBaseline has another version say what the program should print, since that
// may name the version. It reports whether the program runs there at all.
func (s *session) ownBaseline(ctx context.Context, c *lab.Case, v *Version) (bool, error) {
	references := s.search.References()
	if len(references) == 0 {
		return true, nil
	}
	trusted := s.search.Trusted(*c)
	switch p := s.chosen.cause; {
	case p.EveryTier && len(p.Cures) > 0:
		trusted = p.Cures[0].Apply(*c)
	case p.EveryTier:
		c.Baseline = nil // no run here can be trusted, but the exit code says enough
		return true, nil
	case p.AllTiers:
		trusted = c.Unstressed().With(references[len(references)-1])
	}
	seen, baseline, err := s.search.Relearn(ctx, trusted)
	if c.Baseline = baseline; baseline == nil {
		v.Note = fmt.Sprintf("the program does not pass there even with the optimiser off (%s)", seen.Signature())
	}
	return baseline != nil, err
}

// reached reports whether a run had the trigger, and the faulty methods at their kind of tier.
func (s *session) reached(seen trial.Observation) bool {
	p := s.chosen.cause
	for _, pair := range s.chosen.failing.Stress.Pairs {
		if !slices.Contains(seen.Applied, pair) {
			return false
		}
	}
	for _, method := range p.Methods {
		if !slices.ContainsFunc(seen.Compiled, func(c trial.Compilation) bool {
			return selection.Match(method, c.Method) && (p.EveryTier || c.Optimized != p.AllTiers)
		}) {
			return false
		}
	}
	return len(p.Methods) > 0 || p.EveryTier
}
