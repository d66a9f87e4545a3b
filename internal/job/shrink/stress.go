package shrink

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/trial"
)

// timing names the built-in modes that change when a runtime compiles.
type timing struct {
	// steady makes that independent of the clock, which cuts change all the time.
	steady string
	// settled matches the settings that have that effect already.
	settled *regexp.Regexp
	// foreground matches those under which a method does not run on while it is compiled.
	foreground *regexp.Regexp
	// early compiles a method before its first call, so that it needs no warm-up.
	early string
}

var timings = map[string]timing{
	"hotspot": {steady: "Xbatch", early: "Cold", settled: regexp.MustCompile(`-Xbatch|-Xcomp`), foreground: regexp.MustCompile(`-Xbatch|-Xcomp`)},
	"coreclr": {
		steady: "NoTierDelay", early: "NoTiering",
		settled: regexp.MustCompile(`TieredCompilation=0|CallCountingDelayMs=0`), foreground: regexp.MustCompile(`TieredCompilation=0`),
	},
}

// ownSettings is the mode that holds the JIT settings of the user's command.
const ownSettings = "CommandSettings"

var (
	jitOption   = regexp.MustCompile(`^-X(comp|batch)$|^-XX:([+-]?(Tiered|Stress|BackgroundCompilation)|CompilationMode=|CompileCommand=)`)
	jitVariable = regexp.MustCompile(`^(DOTNET|COMPlus)_(Tiered|TC_|OSR_|Jit|HeapVerify|GCStress|ReadyToRun)`)
	fixedSeed   = regexp.MustCompile(`(StressSeed=)\d+`)
)

// liftSettings moves the JIT settings of a command into its stress. The reference
// then runs without them, where they would have overridden it.
func liftSettings(command trial.Command, stress trial.Stress, optionCount int) (trial.Command, trial.Stress) {
	mode := catalog.Mode{Name: ownSettings, Scope: catalog.ProcessWide, Description: "The JIT settings of the original command", Env: map[string]string{}}
	var args, env []string
	for i, arg := range command.Args {
		if i < optionCount && jitOption.MatchString(arg) {
			mode.Args = append(mode.Args, arg)
		} else {
			args = append(args, arg)
		}
	}
	for _, setting := range command.Env {
		if name, value, _ := strings.Cut(setting, "="); jitVariable.MatchString(name) {
			mode.Env[name] = value
		} else {
			env = append(env, setting)
		}
	}
	if len(mode.Args)+len(mode.Env) == 0 || stress.Names(ownSettings) {
		return command, stress
	}
	// Left to draw its own seed, the JVM would make the failure flaky for no reason.
	if settings := strings.Join(mode.Args, " ") + settingsOf(stress); strings.Contains(settings, "-XX:+Stress") && !strings.Contains(settings, "StressSeed=") {
		mode.Args = append(mode.Args, "-XX:StressSeed={seed}")
	}
	command.Args, command.Env = args, env
	return command, with(stress, mode)
}

func without(stress trial.Stress, drop func(selection.Pair) bool) trial.Stress {
	return stress.Narrowed(slices.DeleteFunc(slices.Clone(stress.Pairs), drop))
}

// with adds a process-wide mode.
func with(stress trial.Stress, mode catalog.Mode) trial.Stress {
	if stress.Names(mode.Name) {
		return stress
	}
	others := slices.DeleteFunc(slices.Clone(stress.Modes), func(other catalog.Mode) bool { return other.Name == mode.Name })
	stress.Modes = append(others, mode)
	return stress.Narrowed(append(slices.Clip(stress.Pairs), selection.Pair{Mode: mode.Name}))
}

func modeOf(stress trial.Stress, pair selection.Pair) catalog.Mode {
	return stress.Modes[slices.IndexFunc(stress.Modes, func(mode catalog.Mode) bool { return mode.Name == pair.Mode })]
}

// isSeeded reports whether the runtime draws random numbers under a stress.
func isSeeded(stress trial.Stress) bool {
	settings := settingsOf(stress)
	return strings.Contains(settings, "{seed}") || fixedSeed.MatchString(settings)
}

// settingsOf joins the arguments and variables of a stress's modes.
func settingsOf(stress trial.Stress) string {
	var settings []string
	for _, mode := range stress.Modes {
		settings = append(settings, mode.Args...)
		for name, value := range mode.Env {
			settings = append(settings, name+"="+value)
		}
	}
	return strings.Join(settings, " ")
}

// reseeded gives the runtime the nth other seed, or for 0 its own.
func reseeded(stress trial.Stress, n int) trial.Stress {
	if n == 0 || !isSeeded(stress) {
		return stress
	}
	stress.Round += uint64(n)
	stress.Modes = slices.Clone(stress.Modes)
	for i, mode := range stress.Modes {
		stress.Modes[i].Args = nil
		for _, arg := range mode.Args {
			stress.Modes[i].Args = append(stress.Modes[i].Args, fixedSeed.ReplaceAllString(arg, "${1}{seed}"))
		}
	}
	return stress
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
			pairs = append(pairs, selection.Pair{Method: method, Mode: pair.Mode})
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
