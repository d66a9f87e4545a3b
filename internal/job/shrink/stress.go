package shrink

import (
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/trial"
)

// ownSettings is the mode that holds the JIT settings of the user's command.
const ownSettings = "CommandSettings"

// liftSettings moves the JIT settings of a command into its stress. The reference
// then runs without them, where they would have overridden it.
func liftSettings(command trial.Command, stress trial.Stress, optionCount int, settings engine.Settings) (trial.Command, trial.Stress) {
	mode := catalog.Mode{Name: ownSettings, Scope: catalog.ProcessWide, Description: "The JIT settings of the original command", Env: map[string]string{}}
	var args, env []string
	for i, arg := range command.Args {
		if i < optionCount && settings.JIT.Matches(arg) {
			mode.Args = append(mode.Args, arg)
		} else {
			args = append(args, arg)
		}
	}
	for _, setting := range command.Env {
		if name, value, _ := strings.Cut(setting, "="); settings.JIT.Matches(name) {
			mode.Env[name] = value
		} else {
			env = append(env, setting)
		}
	}
	if len(mode.Args)+len(mode.Env) == 0 || stress.Names(ownSettings) {
		return command, stress
	}
	// Left to draw its own seed, the runtime would make the failure flaky for no reason.
	if given := with(stress, mode); settings.Random.Matches(given.Settings()...) && !given.Seeded() {
		mode.Args = append(mode.Args, settings.Seed+catalog.SeedMark)
	}
	command.Args, command.Env = args, env
	return command, with(stress, mode)
}

// retarget moves a stress to what its methods are called in a candidate, where
// cuts may have changed a signature, a package or a lambda's number. A method
// that the candidate lacks keeps its name.
func retarget(stress trial.Stress, methods []string, ownership engine.Ownership) trial.Stress {
	if methods == nil || len(stress.Optimized) == 0 && !slices.ContainsFunc(stress.Pairs, isPerMethod) {
		return stress
	}
	byLooseName := map[string][]string{}
	for _, method := range methods {
		loose := source.Loose(method)
		byLooseName[loose] = append(byLooseName[loose], method)
	}
	now := func(method string) []string {
		if found := byLooseName[source.Loose(method)]; found != nil && ownership.Owns(method) {
			return found
		}
		return []string{method}
	}
	var pairs []selection.Pair
	for _, pair := range stress.Pairs {
		for _, method := range now(pair.Method) {
			pairs = append(pairs, selection.Pair{Method: method, Mode: pair.Mode, Site: pair.Site})
		}
	}
	slices.SortFunc(pairs, selection.ComparePairs)
	var optimized []string
	for _, method := range stress.Optimized {
		optimized = append(optimized, now(method)...)
	}
	slices.Sort(optimized)
	stress.Pairs, stress.Optimized = slices.Compact(pairs), slices.Compact(optimized)
	return stress
}

func isPerMethod(pair selection.Pair) bool { return pair.Method != "" }

// with adds a process-wide mode.
func with(stress trial.Stress, mode catalog.Mode) trial.Stress {
	return lab.Case{Repro: trial.Repro{Stress: stress}}.With(mode).Stress
}
