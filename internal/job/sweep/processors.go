package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// processors returns the modes that stand for another processor.
func (t *testRun) processors() []catalog.Mode {
	group := t.subject.Harness.Runtime.Info().Processors
	return slices.DeleteFunc(slices.Clone(t.subject.Request.Stress.Modes), func(mode catalog.Mode) bool {
		return group == "" || mode.Group != group
	})
}

// learnFromNeutral finds out, once, what a correct runtime may change in the output.
func (t *testRun) learnFromNeutral(ctx context.Context, checks []check) error {
	neutral := t.subject.Harness.Runtime.Info().Neutral
	needsProof := func(c check) bool { return t.history.failure(occurrence{c.Round, c.Signature}).needsProof() }
	if neutral == nil || t.triedNeutral || !slices.ContainsFunc(checks, needsProof) {
		return nil
	}
	t.triedNeutral = true
	var e entry
	runWith := func(mode catalog.Mode) (trial.Observation, error) {
		e.Runs++
		stress := trial.Stress{Modes: []catalog.Mode{mode}, Pairs: []selection.Pair{{Mode: mode.Name}}}
		return t.subject.Harness.Run(ctx, harness.Request{Stress: stress, Timeout: t.subject.Request.Timeout})
	}
	seen, err := runWith(*neutral)
	if err != nil {
		// A wrapper may hide an option that clashes with the mode, which is no reason to stop.
		return ctx.Err()
	}
	learnt := t.history.learnt
	if learnt.Differs(seen) {
		for _, mode := range t.processors() {
			elsewhere, err := runWith(mode)
			if err != nil && ctx.Err() != nil {
				return ctx.Err()
			}
			learnt = learnt.Allow(elsewhere)
		}
	}
	// If no processor gives that very output, the parts that differ count as varying by themselves.
	if learnt = learnt.Learn(seen); learnt != t.history.learnt {
		e.Learnt, e.Note = learnt, neutral.Description
	}
	return t.record(e)
}

// excuseUnsupported gives the verdict allowed to the failures of a program that needs an
// instruction which the stress takes away. It returns the runs that it made.
func (t *testRun) excuseUnsupported(ctx context.Context, stress trial.Stress, checks []*check) (runs int, err error) {
	unsupported := t.subject.Harness.Runtime.Info().Unsupported
	isOn := func(mode catalog.Mode) bool { return slices.Contains(stress.Pairs, selection.Pair{Mode: mode.Name}) }
	if len(checks) == 0 || !slices.ContainsFunc(t.processors(), isOn) || shows(t.history.learnt.Stdout, unsupported) {
		return 0, nil
	}
	request := t.subject.Request
	request.Stress, request.Baseline, request.WatchUnsupported = stress, t.history.learnt, true
	seen, err := t.subject.Harness.Run(ctx, request)
	if err != nil {
		return 0, err
	}
	runs, caught := 1, false
	if seen.Unsupported {
		// A library may try an operation and catch that error on any processor.
		request.Stress = trial.Stress{}
		unstressed, err := t.subject.Harness.Run(ctx, request)
		if err != nil {
			return runs, err
		}
		runs, caught = 2, !unstressed.Unsupported
	}
	for _, failure := range seen.Failures() {
		says := strings.Contains(failure.Signature+failure.Detail, unsupported) ||
			failure.TestCase == "" && (shows(seen.Stdout, unsupported) || shows(seen.Stderr, unsupported) || caught && seen.Fatal == nil)
		at := slices.IndexFunc(checks, func(c *check) bool { return c.Signature == failure.Signature })
		if says && at >= 0 {
			checks[at].Verdict = allowed
			checks[at].Reason = fmt.Sprintf("The program needs an instruction set that some rounds turn off, and gets %s there. "+
				"Check IsSupported first, or keep those rounds' modes out with --forbid.", unsupported)
		}
	}
	return runs, nil
}

func shows(output trial.Output, words string) bool {
	return strings.Contains(output.Head, words) || strings.Contains(output.Tail, words)
}
