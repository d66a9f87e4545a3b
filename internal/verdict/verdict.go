// Package verdict says what the experiments on a failure mean. [Decide] is pure, and
// is the only place where a failure is laid to the JIT or not.
//
// Each verdict needs a positive experiment. A failure is not the JIT's only if it was
// brought about with no optimised code. It is the JIT's only if it follows a compiler,
// and the innocent explanations were tried. What is only read from the program can cast
// doubt on that, and never acquits. Anything else is unknown.
package verdict

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/trial"
)

// Verdict says whether the JIT is at fault.
type Verdict string

// The verdicts.
const (
	JITBug    Verdict = "jit-bug"
	NotTheJIT Verdict = "not-the-jit"
	NoFailure Verdict = "no-failure"
	Unknown   Verdict = "unknown"
)

// A Judgement is a verdict, why it was reached, and what to do about it.
type Judgement struct {
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
	Remedy  string  `json:"remedy,omitempty"`
	// Cause is the kind of fault in the program that the reason names first, such as race.
	Cause string `json:"cause,omitempty"`
}

// Evidence is what the experiments showed. A field's zero value says that its experiment
// showed nothing, or was not made.
type Evidence struct {
	Failure trial.Failure
	// Stored says that the failure came from a repro, and Rate counts its runs here.
	Stored bool
	Rate   minimize.Tally
	// Gone says that it stopped coming during a search.
	Gone bool
	// Trigger describes the stress that it was seen to follow.
	Trigger string

	// Variation brought it about with the optimiser off.
	Variation *engine.Advice
	// EveryTier says that it stays with the compilers as far off as they go, and
	// AlwaysCompiles that the JIT makes the code even then.
	EveryTier, AlwaysCompiles bool
	// InInterpreter says that it also comes in the interpreter with no stress, and
	// InBothCompilers that it comes with each compiler alone.
	InInterpreter, InBothCompilers bool

	// Methods are the compilations that it follows, at these Tiers.
	Methods, Tiers []string
	// CompilerStuck says that a hang found the compiler still at work on one of them.
	CompilerStuck bool
	// NeedsCompiler says that it goes with a compiler off.
	NeedsCompiler bool
	// Cure is the most specific mode that ends it, and HasCures says that the catalog has any.
	Cure     string
	HasCures bool
	// Hazards are in the code of those methods or, if there are none, of the program's own.
	Hazards []engine.Advice
	// PassesOn are other versions of the runtime that do not have it.
	PassesOn []string
}

func judged(verdict Verdict, reason, remedy string) Judgement {
	return Judgement{Verdict: verdict, Reason: reason, Remedy: remedy}
}

// Decide gives the verdict.
func Decide(e Evidence) Judgement {
	j := e.byExperiment()
	if len(e.Hazards) == 0 {
		return j
	}
	var remedies []string
	for _, hazard := range e.Hazards {
		j.Reason, remedies = j.Reason+" "+hazard.Reason, append(remedies, hazard.Remedy)
	}
	if j.Verdict == JITBug {
		j.Verdict, remedies = Unknown, append(remedies, "If it still fails then, it is a JIT bug.")
	}
	j.Cause, j.Remedy = e.Hazards[0].Cause, strings.Join(remedies, " ")
	return j
}

// Instead restates what was found in place of a crash that was sought. It clears the JIT of nothing.
func Instead(sought string, found Judgement) Judgement {
	missed := "The log's failure (" + sought + ") did not recur"
	if found.Verdict == NoFailure {
		return judged(Unknown, missed+". "+found.Reason, "Use the runtime, the folder and the input that it crashed with.")
	}
	found.Reason = missed + ", and another came instead, which the rest is about. " + found.Reason
	if found.Verdict == NotTheJIT {
		found.Verdict = Unknown
	}
	return found
}

func (e Evidence) byExperiment() Judgement {
	switch {
	case e.Rate.Failures == 0 && e.Stored:
		return judged(NoFailure, fmt.Sprintf("The stored failure did not recur in %d runs.", e.Rate.Trials),
			"If it has not been fixed, use the runtime and the files that it was found with.")
	case e.Rate.Failures < 2:
		return judged(Unknown, fmt.Sprintf("The failure came once, and then not in %d runs, which is too rare to follow.", e.Rate.Trials-e.Rate.Failures),
			"Make it likelier, with a larger input or with --force.")
	case e.Gone:
		return judged(Unknown, "The failure stopped coming.", "Check whether the program leaves files that change its later runs.")
	case e.Variation != nil:
		return Judgement{NotTheJIT, e.Variation.Reason, e.Variation.Remedy, e.Variation.Cause}
	case e.InInterpreter:
		return judged(NotTheJIT, "The program fails in the same way in the interpreter, so it depends on how fast it runs, or on the size of its frames.",
			"Give it more time or more stack.")
	case e.EveryTier && e.AlwaysCompiles:
		return e.inUnoptimisedCode()
	case e.EveryTier:
		return e.withNoOptimisedCode()
	case len(e.Methods) > 0 || e.NeedsCompiler || e.Cure != "":
		return e.followsCompiler()
	case e.HasCures:
		return judged(Unknown, "The failure stays with each cure, but no mode turns the optimiser off, so it may lie in a part of the JIT that no cure reaches.",
			"Give the catalog a process-wide mode with reference = 1.")
	case e.Trigger != "":
		return judged(Unknown, "The failure follows its stress, but the catalog has no mode that would show whether a compiler is at fault.",
			"Mark the modes that take optimisation away with cure = true.")
	}
	return judged(Unknown, "The program fails, and jitstress has no way to turn its compiler off.",
		"Name its runtime with --runtime, or a catalog with cures with --modes.")
}

func (e Evidence) withNoOptimisedCode() Judgement {
	switch {
	case e.Failure.Outcome == trial.Timeout:
		return judged(Unknown, "The program also runs out of time with every compiler off, so a hang cannot be told from slow code.", "Give it a longer --timeout.")
	case e.Trigger != "":
		j := judged(NotTheJIT, "The program fails in the same way with every compiler off. It needs "+e.Trigger+", and no compiled code.",
			"The program probably depends on what that changes, such as its speed or the collector. Make it allow for that, or leave the mode out with --forbid.")
		j.Cause = "runtime-settings"
		return j
	}
	return judged(NotTheJIT, "The program fails in the same way with every compiler off.",
		"Look for the cause in the program, its input, or another part of the runtime.")
}

// inUnoptimisedCode is for a runtime with no interpreter, where a bug can be at every tier.
func (e Evidence) inUnoptimisedCode() Judgement {
	const stays = "The failure stays with the optimiser off"
	switch {
	case e.Failure.Outcome == trial.Mismatch:
		return judged(Unknown, stays+", so there is no trusted run to say what is right. It changes with "+cmp.Or(e.Trigger, "no stress")+".",
			"Have the program check its own answer, and exit with an error if it is wrong.")
	case e.Cure != "" && e.Trigger == "" && e.Failure.Outcome != trial.Timeout:
		return Judgement{Verdict: JITBug, Reason: stays + ", and goes with " + e.Cure + ", so the code that the JIT emits at every tier is wrong."}
	case len(e.PassesOn) > 0:
		return judged(Unknown, stays+", but does not come on "+strings.Join(e.PassesOn, " or ")+
			". So it lies in this version of the runtime: in its JIT, which makes even unoptimised code, or in its libraries.", "Use the other version, or report it.")
	}
	return judged(Unknown, stays+". This runtime has no interpreter, so the fault may be in the program, in unoptimised code, or in another part of the runtime.",
		"Check the program first. Then try another version of the runtime with --also.")
}

func (e Evidence) followsCompiler() Judgement {
	methods := strings.Join(e.Methods, " and ")
	reason := "The failure goes when optimisation is taken away, though no one method could be named."
	switch {
	case methods != "" && len(e.Tiers) > 0:
		reason = fmt.Sprintf("The failure follows the compilation of %s by %s.", methods, strings.Join(e.Tiers, " or "))
	case methods != "":
		reason = fmt.Sprintf("The failure follows how %s is compiled.", methods)
	}
	switch {
	case e.CompilerStuck:
		return judged(JITBug, reason+" The compiler itself is stuck in that compilation.", "")
	case e.InBothCompilers:
		return judged(Unknown, "The failure comes with either compiler, and not in the interpreter. Two compilers seldom share a bug, "+
			"so the program may depend on its speed, its stack, or when an object is collected.", "Check the program for those first.")
	case e.Failure.Outcome == trial.Timeout:
		return judged(Unknown, "The program hangs only when "+cmp.Or(methods, "its code")+" is compiled. That is a JIT bug, unless the method waits on a field that is not volatile.",
			"Check the method for a data race, and if it has none, report it.")
	}
	return Judgement{Verdict: JITBug, Reason: reason}
}
