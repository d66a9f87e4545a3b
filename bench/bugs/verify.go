package main

import (
	"errors"
	"slices"

	"github.com/jitstress/jitstress/bench/buglist"
)

// verifyRuns is how often each claim is tried, since some bugs show only in some runs.
const verifyRuns = 3

// verifier checks the lists' claims. It keeps the first error, and runs nothing after it.
type verifier struct {
	claims tally
	err    error
}

func (b *bench) verify() error {
	var v verifier
	for _, set := range b.sets {
		table(set.title, "Program", "Passes with no flags", "Fails under the trigger", "Passes without the method", "Cures work", "Fixed")
		for _, bug := range set.bugs {
			v.bug(bug)
		}
	}
	if len(b.harmless) > 0 {
		table("Harmless programs", "Program", "Differs under the trigger")
	}
	for _, program := range b.harmless {
		v.harmless(program)
	}
	if v.err == nil && v.claims.held < v.claims.of {
		return errors.New("some claims do not hold on this machine")
	}
	return v.err
}

func (v *verifier) bug(bug buglist.Bug) {
	correct := result{stdout: bug.Output + "\n"}
	command := v.build(bug.Program, bug.Runtime)
	passes := func(command buglist.Command, settings ...string) bool {
		return !v.everDiffers(correct, verifyRuns, command, settings...)
	}
	var plain, spared, cured, fixed string
	if len(bug.Trigger) > 0 {
		plain = v.claims.count(passes(command))
	}
	fails := v.claims.count(v.everDiffers(correct, 10*verifyRuns, command, bug.Trigger...))
	// A retail RyuJIT has no setting that spares one method.
	if bug.IsJava() {
		exclude := []string{"-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude," + bug.Method}
		spared = v.claims.count(passes(command, slices.Concat(exclude, bug.Trigger)...))
	}
	if len(bug.Cures) > 0 {
		cured = v.claims.count(!slices.ContainsFunc(bug.Cures, func(cure string) bool {
			if bug.IsJava() {
				return !passes(command, slices.Concat([]string{"-XX:+UnlockDiagnosticVMOptions"}, bug.Trigger, []string{cure})...)
			}
			return !passes(command, slices.Concat(bug.Trigger, []string{cure})...)
		}))
	}
	if bug.FixedIn != "" {
		fixed = v.claims.count(passes(v.build(bug.Program, bug.FixedIn), bug.Trigger...))
	}
	if v.err == nil {
		row(bug.Name(), plain, fails, spared, cured, fixed)
	}
}

func (v *verifier) harmless(program buglist.Harmless) {
	command := v.build(program.Program, program.Runtime)
	differs := v.everDiffers(v.run(command), verifyRuns, command, program.Trigger...)
	if v.err == nil {
		row(program.Name(), v.claims.count(differs))
	}
}

func (v *verifier) everDiffers(from result, runs int, command buglist.Command, settings ...string) bool {
	for i := 0; i < runs && v.err == nil; i++ {
		if v.run(command.With(settings...)).differs(from) {
			return true
		}
	}
	return false
}

func (v *verifier) build(program buglist.Program, runtime string) (command buglist.Command) {
	if v.err == nil {
		command, v.err = program.BuildFor(runtime)
	}
	return command
}

func (v *verifier) run(command buglist.Command) (ran result) {
	if v.err == nil {
		ran, v.err = run(command, programLimit)
	}
	return ran
}
