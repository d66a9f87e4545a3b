package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/reduce"
	"github.com/jitstress/jitstress/internal/selection"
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
	suspected *adapter.Freedom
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
	q.failing, err = q.search.Measure(ctx, q.failing)
	q.unsteadied = q.failing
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
	if len(q.failing.Stress.Pairs) > 0 {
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
			q.failing, q.triggered, q.notes = narrowed.Case, narrowed.Minimal, narrowed.Notes
			if err != nil {
				return false, err
			}
			q.steadying = narrowed.Steadying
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

const lookElsewhere = "Look for the cause in the program, its input, or another part of the runtime."

// judgeEveryTier is for a failure that stays with the compilers off, as far as they can be.
func (q *inquiry) judgeEveryTier(ctx context.Context) (closed bool, err error) {
	if closed, err := q.tryFreedoms(ctx, true); closed || err != nil {
		return closed, err
	}
	if !q.search.Advice.Interprets {
		return false, nil
	}
	reason, remedy := "The program fails in the same way with every compiler off.", lookElsewhere
	if q.triggered {
		reason += fmt.Sprintf(" It needs %s, and no compiled code.", describePairs(q.trigger()))
		remedy = "The program probably depends on what that changes, such as its speed or the collector. Make it allow for that, or leave the mode out with --forbid."
	}
	if q.failing.Outcome() == trial.Timeout {
		return q.conclude(Unknown, "The program also runs out of time with every compiler off, so a hang cannot be told from slow code.", "Give it a longer --timeout.")
	}
	return q.conclude(NotTheJIT, reason, remedy)
}

// ruleOutSpeed looks for a failure that any change of speed or of frames brings.
// No one bug is in two compilers, or in a compiler and the interpreter.
func (q *inquiry) ruleOutSpeed(ctx context.Context) (closed bool, err error) {
	if q.failing.Outcome() == trial.Crash || q.pinned.Confined == nil {
		return false, nil
	}
	q.search.Stage = "other tiers"
	if references := q.search.References(); q.search.Advice.Interprets && q.triggered && !q.failing.Slow() && len(references) > 0 {
		interpreted := q.failing.Unstressed().With(references[len(references)-1])
		interpreted.TimeoutSeconds = interpreterFactor*q.failing.Seconds + 1
		failed, err := q.search.Fails(ctx, interpreted)
		if err != nil {
			return false, err
		}
		if failed && q.failing.Outcome() != trial.Timeout {
			return q.conclude(NotTheJIT, "The program fails in the same way in the interpreter, so it depends on how fast it runs, or on the size of its frames.",
				"Give it more time or more stack.")
		}
	}
	if !q.pinned.AllTiers {
		return false, nil
	}
	for _, name := range q.search.Advice.OptimizerOnly {
		mode, known := q.search.Mode(name)
		if !known {
			continue
		}
		failed, err := q.search.Fails(ctx, q.pinned.Confined.Only(nil).With(mode))
		if err != nil && !lab.Refused(err) {
			return false, err
		}
		if failed {
			return q.conclude(Unknown, "The failure comes with either compiler, and not in the interpreter. Two compilers seldom share a bug, "+
				"so the program may depend on its speed, its stack, or when an object is collected.", "Check the program for those first.")
		}
	}
	return false, nil
}

// interpreterFactor bounds a check in the interpreter, as a multiple of a failing run.
const interpreterFactor = 10

// blame is the verdict on a failure that follows a compilation.
func (q *inquiry) blame() Judgement {
	methods := strings.Join(q.pinned.Methods, " and ")
	if q.failing.Outcome() == trial.Timeout {
		return Judgement{Unknown, "The program hangs only when " + methods + " is compiled. That is a JIT bug, unless the method waits on a field that is not volatile.",
			"Check the method for a data race, and if it has none, report it."}
	}
	reason := fmt.Sprintf("The failure follows how %s is compiled.", methods)
	if len(q.pinned.Tiers) > 0 {
		reason = fmt.Sprintf("The failure follows the compilation of %s by %s.", methods, strings.Join(q.pinned.Tiers, " or "))
	}
	return Judgement{Verdict: JITBug, Reason: reason}
}

func (q *inquiry) findCures(ctx context.Context) (closed bool, err error) {
	if err := q.search.PinCures(ctx, q.failing, &q.pinned); err != nil {
		return false, err
	}
	q.curesTried = true
	specific := slices.DeleteFunc(slices.Clone(q.pinned.Cures), func(cure reduce.Cure) bool { return cure.Blunt })
	if len(specific) > 0 {
		q.found("%s cures it", specific[0].Mode)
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

// judgeWithoutInterpreter is for a runtime that compiles even what it does not optimise.
func (q *inquiry) judgeWithoutInterpreter(specific []reduce.Cure) (closed bool, err error) {
	const stays = "The failure stays with the optimiser off"
	switch outcome := q.failing.Outcome(); {
	case outcome == trial.Mismatch || outcome == trial.Timeout:
		return q.conclude(Unknown, stays+", so there is no trusted run to say what is right. It changes with "+describePairs(q.trigger())+".",
			"Have the program check its own answer, and exit with an error if it is wrong.")
	case len(specific) > 0 && !q.triggered:
		return q.conclude(JITBug, fmt.Sprintf("%s, and goes with %s, so the code that the JIT emits at every tier is wrong.", stays, specific[0].Mode), "")
	case outcome == trial.Crash && !strings.Contains(q.failing.Signature, "Exception") || q.triggered:
		return q.conclude(Unknown, stays+". This runtime has no interpreter, so the fault may be in unoptimised code, in another part of the runtime, or in the program.",
			"If the program has no unsafe or native code and assumes nothing of its machine, report it.")
	}
	return q.conclude(NotTheJIT, stays+", and with each instruction set off.", lookElsewhere)
}

func (q *inquiry) methodBasis() string {
	with, without := q.pinned.Control.With, q.pinned.Control.Without
	switch {
	case q.basis != "" || len(q.pinned.Methods) == 0:
		return q.basis
	case !q.pinned.Minimal:
		return "The search was not finished, so these methods are unverified, and some may be innocent."
	case q.pinned.Confined != nil:
		return fmt.Sprintf("With the compiler kept to this, %d of %d runs failed. With it kept from every method, %d of %d runs in between did. %s",
			with.Failures, with.Trials, without.Failures, without.Trials, byLuck)
	}
	return fmt.Sprintf("With this de-optimised, %d of %d runs failed, and otherwise %d of %d runs in between did. %s It may be a callee of the faulty compilation.",
		without.Failures, without.Trials, with.Failures, with.Trials, byLuck)
}

const byLuck = "Luck would give such a result less than once in a hundred times."

func describePairs(pairs []selection.Pair) string {
	const mostNamed = 5
	if len(pairs) == 0 {
		return "no stress"
	}
	var parts []string
	for _, pair := range pairs[:min(len(pairs), mostNamed)] {
		parts = append(parts, strings.TrimSuffix(pair.Mode+" on "+pair.Method, " on "))
	}
	if more := len(pairs) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	return strings.Join(parts, ", ")
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }
