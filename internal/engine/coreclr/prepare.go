package coreclr

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/protocol"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// folderVariable tells the agent where its files are.
	folderVariable = "JITSTRESS_AGENT_DIR"
	// watchVariable names, between equals signs, the variables whose values each process reports.
	watchVariable = "JITSTRESS_AGENT_WATCH"
	// inlineesVariable has the agent log what is inlined, which costs time.
	inlineesVariable = "JITSTRESS_AGENT_INLINEES"
	// admitted is the mode, in no catalog, of the methods that a confined run may
	// optimise. A catalog's modes have no = in their names.
	admitted = "optimized=allowed"
)

func (d *dotnet) Prepare(run engine.Run) (engine.Launch, error) {
	process, err := run.Stress.Process()
	if err != nil {
		return engine.Launch{}, err
	}
	launch := d.launchWith(process)
	if d.traces(run) {
		launch.Env = append(launch.Env, d.tracing(run)...)
	}
	if d.summarizes(run) {
		launch.Env = append(launch.Env, summarizing(run.Dir)...)
	}
	if d.noAgent != "" {
		if run.Stress.Confined {
			return launch, errors.New("the optimiser cannot be confined to some methods: " + d.noAgent)
		}
		return launch, nil
	}
	launch.Env = append(launch.Env, d.agent.variables(d.user)...)
	launch.Env = append(launch.Env, folderVariable+"="+run.Dir, watchVariable+"="+strings.Join(watched(process.Env), "="))
	if run.ListMethods {
		launch.Env = append(launch.Env, inlineesVariable+"=1")
	}
	if err := os.WriteFile(filepath.Join(run.Dir, sealFile), nil, 0o600); err != nil {
		return launch, err
	}
	return launch, writeAgentFiles(run.Dir, withConfinement(perMethod(run.Stress, process.Applied)))
}

func (d *dotnet) launchWith(process trial.Process) engine.Launch {
	return engine.Launch{
		Args: slices.Concat(d.command.Args[:1], process.Args, d.command.Args[1:]),
		Env:  withModeNamesJoined(process.Env), Applied: process.Applied,
	}
}

// ownCollector spells the standalone collector as this system does. Catalogs and repros spell it as Linux does.
var ownCollector = strings.NewReplacer("libclrgc.so", libraryName("clrgc")).Replace

// withModeNamesJoined makes one list of RyuJIT's own modes, which share a variable.
func withModeNamesJoined(env []string) (joined []string) {
	start := prefixes[0] + modeNamesKnob + "="
	var names []string
	for _, setting := range env {
		if name, isName := strings.CutPrefix(setting, start); isName {
			names = append(names, name)
		} else {
			joined = append(joined, ownCollector(setting))
		}
	}
	if len(names) > 0 {
		joined = append(joined, start+strings.Join(names, " "))
	}
	return joined
}

// wantsAgent looks past a schedule, so that a catalog whose per-method modes
// cannot work is refused in its first round, and not a third of the way through.
func wantsAgent(stress trial.Stress, processWide []selection.Pair) bool {
	stress.Schedule = nil
	return stress.Confined || len(perMethod(stress, processWide).Modes) > 0
}

// perMethod narrows a stress to the per-method modes that can be on, since the
// agent pays for each kind of mode that it is given. They are put in order of
// name, which settles who wins where two set one knob.
func perMethod(stress trial.Stress, processWide []selection.Pair) trial.Stress {
	possible := map[string]bool{}
	for _, mode := range stress.Modes {
		possible[mode.Name] = stress.Draws(mode)
	}
	for _, rule := range stress.Rules {
		if rule.Force || rule.Pattern == "*" {
			possible[rule.Mode] = rule.Force
		}
	}
	for _, pair := range stress.Pairs {
		possible[pair.Mode] = true
	}
	for _, mode := range stress.Modes {
		if mode.Scope == catalog.PerMethod {
			continue
		}
		possible[mode.Name] = false
		if slices.Contains(processWide, selection.Pair{Mode: mode.Name}) {
			for _, masked := range mode.Masks {
				possible[masked] = false
			}
		}
	}
	stress.Modes = slices.DeleteFunc(slices.Clone(stress.Modes), func(mode catalog.Mode) bool { return !possible[mode.Name] })
	stress.Rules = slices.DeleteFunc(slices.Clone(stress.Rules), func(rule selection.Rule) bool { return !possible[rule.Mode] })
	stress.Pairs = slices.DeleteFunc(slices.Clone(stress.Pairs), func(pair selection.Pair) bool { return !possible[pair.Mode] })
	slices.SortFunc(stress.Modes, func(a, b catalog.Mode) int { return strings.Compare(a.Name, b.Name) })
	return stress
}

// withConfinement states a confinement as one more mode, on the methods that it admits.
func withConfinement(stress trial.Stress) trial.Stress {
	if !stress.Confined {
		return stress
	}
	stress.Modes = append(slices.Clip(stress.Modes), catalog.Mode{Name: admitted, Scope: catalog.PerMethod, CoreCLR: catalog.CoreCLR{Action: "admit"}})
	stress.Pairs = slices.Clip(stress.Pairs)
	for _, method := range stress.Optimized {
		stress.Pairs = append(stress.Pairs, selection.Pair{Method: method, Mode: admitted})
	}
	return stress
}

// writeAgentFiles writes what agent/modes.c reads.
func writeAgentFiles(dir string, stress trial.Stress) error {
	var facts []byte
	for _, mode := range stress.Modes {
		if mode.Action != "" {
			facts = fmt.Appendf(facts, "%s\taction\t%s\n", mode.Name, mode.Action)
		}
		knobs := knobsOf(mode)
		for _, name := range slices.Sorted(maps.Keys(knobs)) {
			facts = fmt.Appendf(facts, "%s\tknob\t%s=%s\n", mode.Name, name, knobs[name])
		}
		for _, other := range stress.Modes {
			if mode.Hides(other.Name) {
				facts = fmt.Appendf(facts, "%s\tmasks\t%s\n", mode.Name, other.Name)
			}
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "modes"), facts, 0o600); err != nil {
		return err
	}
	return protocol.WritePlan(filepath.Join(dir, "plan"), stress.Plan())
}
