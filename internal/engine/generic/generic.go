// Package generic drives any program. A mode with arguments or variables is
// applied at launch. Any other mode needs a target that asks for it, through
// package stress or jitstress.h.
//
// A target that never loads its plan, asks about no method, or asks only about modes that
// the catalog lacks is an error. If the catalog also has modes applied at launch, a note
// names the skipped modes and the run counts, unless one was forced or is in a repro. A
// failure before the target asks anything is a failure like any other.
//
// The catalog's masks settle conflicts between process-wide modes. Between per-method
// modes, the target decides which wins. A target cannot replace a metric that jitstress
// measures, or that --metric reads.
package generic

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/protocol"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	planFile   = "plan.tsv"
	recordFile = "records.log"
)

type program struct{ command trial.Command }

// Probe accepts any command. Only a run can show whether it speaks the protocol.
func Probe(_ context.Context, command trial.Command) (engine.Runtime, error) {
	return program{command}, nil
}

func (program) Info() engine.Info {
	return engine.Info{Unlisted: "if it wraps a runtime, name that with --runtime"}
}

func (p program) Lacks(mode catalog.Mode) string {
	if _, err := mode.Place.Index(p.command.Args); err != nil {
		return err.Error()
	}
	return ""
}

func (p program) Prepare(run engine.Run) (engine.Launch, error) {
	record := protocol.RecordVariable + "=" + filepath.Join(run.Dir, recordFile)
	if !run.Stress.Active() && !run.ListMethods {
		return engine.Launch{Args: p.command.Args, Env: []string{record, p.ownPlan()}}, nil
	}
	process, err := run.Stress.Process()
	if err != nil {
		return engine.Launch{}, err
	}
	launch, plan := p.launchWith(run.Stress, process), filepath.Join(run.Dir, planFile)
	launch.Env = append(launch.Env, record, protocol.PlanVariable+"="+plan)
	return launch, protocol.WritePlan(plan, planFor(run.Stress, process))
}

// ownPlan keeps a plan that the command itself names, as an exported one does,
// and hides one that was only inherited.
func (p program) ownPlan() string {
	const none = protocol.PlanVariable + "="
	for _, setting := range slices.Backward(p.command.Env) {
		if strings.HasPrefix(setting, none) {
			return setting
		}
	}
	return none
}

// Export adds a plan file only where the target has to ask for a mode.
func (p program) Export(stress trial.Stress, dir string) ([]engine.Launch, error) {
	process, err := stress.Process()
	if err != nil {
		return nil, err
	}
	launch := p.launchWith(stress, process)
	if len(modesInPlay(stress).onRequest) == 0 {
		return []engine.Launch{launch}, nil
	}
	plan, err := filepath.Abs(filepath.Join(dir, planFile))
	if err != nil {
		return nil, err
	}
	launch.Env = append(launch.Env, protocol.PlanVariable+"="+plan)
	return []engine.Launch{launch}, textfile.Refill(plan, func() error { return protocol.WritePlan(plan, planFor(stress, process)) })
}

func (p program) launchWith(stress trial.Stress, process trial.Process) engine.Launch {
	launch := engine.Launch{Args: process.Into(p.command.Args), Env: process.Env}
	for _, mode := range stress.Modes {
		if pair := (selection.Pair{Mode: mode.Name}); appliedAtLaunch(mode) && slices.Contains(process.Applied, pair) {
			launch.Applied = append(launch.Applied, pair)
		}
	}
	return launch
}

func appliedAtLaunch(mode catalog.Mode) bool { return len(mode.Args)+len(mode.Env) > 0 }

func processWide(stress trial.Stress) map[string]bool {
	names := map[string]bool{}
	for _, mode := range stress.Modes {
		names[mode.Name] = mode.Scope == catalog.ProcessWide
	}
	return names
}

// planFor settles the process-wide modes beforehand, so that the target gets
// the same answer whichever method it names.
func planFor(stress trial.Stress, process trial.Process) selection.Plan {
	plan, settled := stress.Plan(), processWide(stress)
	for i, mode := range plan.Modes {
		if settled[mode.Name] {
			plan.Modes[i].Points = 0
		}
	}
	plan.Pairs = slices.DeleteFunc(slices.Clone(plan.Pairs), func(pair selection.Pair) bool { return settled[pair.Mode] })
	plan.Rules = slices.DeleteFunc(slices.Clone(plan.Rules), func(rule selection.Rule) bool { return settled[rule.Mode] })
	for _, pair := range process.Applied {
		plan.Rules = append(plan.Rules, selection.Rule{Mode: pair.Mode, Pattern: "*", Force: true})
	}
	return plan
}
