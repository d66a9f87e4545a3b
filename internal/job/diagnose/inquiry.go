package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/job/reduce"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// An inquiry follows one failure to its verdict.
type inquiry struct {
	*session
	// Judgement has no verdict until one is reached.
	Judgement
	// brief asks only for the verdict.
	brief bool
	// failing is the least that still fails, and unsteadied that without a mode that only steadies it.
	failing, unsteadied reduce.Case
	steadying           string
	pinned              reduce.Pinning
	// triggered says that the failure was seen to follow its stress.
	triggered  bool
	curesTried bool
	// suspected is a freedom that the program was seen to observe.
	suspected *engine.Freedom
	// basis overrides the usual account of how the methods were found.
	basis string
	notes []string
}

// run takes each step until one closes the inquiry.
func (q *inquiry) run(ctx context.Context) error {
	for _, step := range []func(context.Context) (closed bool, err error){
		q.reproduce, q.ruleOutFreedoms, q.findTrigger, q.findMethods, q.findCures,
	} {
		closed, err := step(ctx)
		if err != nil {
			return err
		}
		if closed {
			break
		}
	}
	return nil
}

func (q *inquiry) conclude(verdict Verdict, reason, remedy string) (closed bool, err error) {
	q.Judgement = Judgement{verdict, reason, remedy}
	return true, nil
}

func (q *inquiry) found(format string, args ...any) {
	if !q.brief {
		q.job.Found(fmt.Sprintf(format, args...))
	}
}

func (q *inquiry) reproduce(ctx context.Context) (closed bool, err error) {
	q.failing, err = q.trustBaseline(ctx, q.failing)
	if err != nil {
		return false, err
	}
	q.job.Found(q.failing.Signature)
	q.failing, err = q.search.NarrowTests(ctx, q.failing)
	if err != nil {
		return false, err
	}
	measured, err := q.search.MeasureSteadied(ctx, q.failing)
	q.failing, q.unsteadied, q.steadying, q.notes = measured.Case, measured.Case, measured.Steadying, measured.Notes
	switch tally := q.failing.Tally; {
	case err != nil:
		return false, err
	case tally.Failures == 0 && q.job.Repro != nil:
		return q.conclude(NoFailure, fmt.Sprintf("The stored failure did not recur in %d runs.", tally.Trials),
			"If it has not been fixed, use the runtime and the files that it was found with.")
	case tally.Failures < 2:
		return q.conclude(Unknown, fmt.Sprintf("The failure came once, and then not in %d runs, which is too rare to follow.", tally.Trials-tally.Failures),
			"Make it likelier, with a larger input or with --force.")
	}
	return false, nil
}

func (q *inquiry) findTrigger(ctx context.Context) (closed bool, err error) {
	if len(q.trigger()) > 0 {
		// A repro that is confined has been through this, and its cures are for the whole program.
		if err := q.unconfine(ctx); err != nil {
			return false, err
		}
		narrowed, err := q.search.Trigger(ctx, q.failing)
		anyway, failsAnyway := errors.AsType[*reduce.FailsAnywayError](err)
		_, gone := errors.AsType[*reduce.NotRecurringError](err)
		switch {
		case failsAnyway:
			q.failing = anyway.Unstressed
		case gone:
			return q.conclude(Unknown, "The failure stopped coming.", "Check whether the program leaves files that change its later runs.")
		default:
			q.failing, q.triggered, q.notes, q.steadying = narrowed.Case, narrowed.Minimal, narrowed.Notes, narrowed.Steadying
			if err != nil {
				return false, err
			}
			q.found("it needs %s", describePairs(q.trigger()))
		}
	}
	q.unsteadied = q.failing
	steadied, err := q.search.Steady(ctx, q.failing)
	q.failing, q.notes = steadied.Case, append(q.notes, steadied.Notes...)
	q.steadying = cmp.Or(steadied.Steadying, q.steadying)
	return false, err
}

// trigger is the stress that the failure needs.
func (q *inquiry) trigger() []selection.Pair {
	return slices.DeleteFunc(slices.Clone(q.failing.Stress.Pairs), func(pair selection.Pair) bool { return pair.Mode == q.steadying })
}

func (q *inquiry) unconfine(ctx context.Context) error {
	if !q.failing.Stress.Confined {
		return nil
	}
	failed, err := q.search.Recurs(ctx, q.failing.Unconfined())
	if failed {
		q.failing = q.failing.Unconfined()
	}
	return err
}

func (q *inquiry) findMethods(ctx context.Context) (closed bool, err error) {
	err = q.search.PinMethods(ctx, q.failing, &q.pinned)
	_, incurable := errors.AsType[*reduce.NoCureError](err)
	_, gone := errors.AsType[*reduce.NotRecurringError](err)
	switch {
	case gone:
		return q.conclude(Unknown, "The failure stopped coming.", "Check whether the program leaves files that change its later runs.")
	case incurable && !q.triggered:
		return q.conclude(NotTheJIT, sentence(err.Error()), lookElsewhere)
	case err != nil && !incurable:
		return false, err
	case q.pinned.EveryTier:
		return q.judgeEveryTier(ctx)
	}
	if len(q.pinned.Methods) == 0 && q.triggered && !q.search.Confinable() {
		q.pinned.Methods = reduce.StressedMethods(q.failing)
		q.basis = "These are the methods that the stress must be on, which was verified against runs without it."
	}
	if len(q.pinned.Methods) == 0 {
		return false, nil
	}
	if closed, err := q.ruleOutSpeed(ctx); closed || err != nil {
		return closed, err
	}
	q.found("it needs the compilation of %s", strings.Join(q.pinned.Methods, " and "))
	q.Judgement = q.blame()
	return q.brief && q.likelyFreedom() == nil, nil
}

func (q *inquiry) findCures(ctx context.Context) (closed bool, err error) {
	if err := q.search.PinCures(ctx, q.failing, &q.pinned); err != nil {
		return false, err
	}
	q.curesTried = true
	specific := slices.DeleteFunc(slices.Clone(q.pinned.Cures), func(cure reduce.Cure) bool { return cure.Blunt })
	if len(specific) > 0 {
		q.found("%s cures it", specific[0].Mode)
		if err := q.noteRareSeed(ctx); err != nil {
			return false, err
		}
	}
	if len(specific) == 0 && !q.search.Advice.Interprets && q.failing.Outcome() == trial.Mismatch && q.Verdict == JITBug {
		q.notes = append(q.notes, "what is expected comes from unoptimised code, which has bugs too; if the other output is the right one, the fault is there")
	}
	if freedom := q.likelyFreedom(); freedom != nil {
		switch {
		case len(specific) > 0 && !q.pinned.EveryTier:
			q.notes = append(q.notes, "before reporting it, rule this out: "+freedom.Reason)
		case freedom.Common:
			return q.conclude(Unknown, freedom.Reason+" No one optimisation explains the failure, so that may.", freedom.Remedy+" If none does, it is a JIT bug.")
		default:
			return q.conclude(NotTheJIT, freedom.Reason+" That is likely and not proven: no one optimisation explains the failure.", freedom.Remedy)
		}
	}
	switch {
	case q.Verdict != "":
		return true, nil
	case q.pinned.EveryTier:
		return q.judgeWithoutInterpreter(specific)
	case len(specific) > 0 || q.pinned.Tiered:
		return q.conclude(JITBug, "The failure goes when optimisation is taken away, though no one method could be named.", "")
	case q.triggered:
		return q.conclude(Unknown, "The failure follows its stress, but the catalog has no mode that would show whether a compiler is at fault.",
			"Mark the modes that take optimisation away with cure = true.")
	}
	return q.conclude(Unknown, "The program fails, and jitstress has no way to turn its compiler off.",
		"Name its runtime with --runtime, or a catalog with cures with --modes.")
}

// noteRareSeed casts doubt on the cures of a failure that another seed cures too.
func (q *inquiry) noteRareSeed(ctx context.Context) error {
	others := q.failing.Reseeded(otherSeeds)
	for _, other := range others {
		if failed, err := q.search.Fails(ctx, other); failed || err != nil {
			return err
		}
	}
	if len(others) > 0 {
		q.notes = append(q.notes, fmt.Sprintf("none of %d other seeds fails, so almost any change hides this failure, and the cures may only perturb the code; "+
			"shrink the program, and diagnose the result", len(others)))
	}
	return nil
}
