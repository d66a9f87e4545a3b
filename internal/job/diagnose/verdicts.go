package diagnose

import (
	"context"
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/job/reduce"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/trial"
)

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
