package coreclr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

func (d *dotnet) Collect(run engine.Run, seen *trial.Observation) error {
	log, err := readRunLog(run.Dir)
	if err != nil {
		return err
	}
	seen.Fatal = fatalError(*seen, d.command.ExpectExit, log.crashedIn)
	seen.Unsupported = run.WatchUnsupported && threwUnsupported(run.Dir)
	if err := d.checkHandshakes(run.Stress, log, seen); err != nil {
		return err
	}
	if len(log.processes) == 0 {
		return nil
	}

	builds := make([]*build, len(log.processes))
	for i, p := range log.processes {
		builds[i] = d.buildIn(context.Background(), p.folder)
	}
	if err := d.user.checkRyuJITStress(builds); err != nil {
		return err
	}
	if err := d.checkOverrides(run.Stress, log.processes, seen); err != nil {
		return err
	}
	if err := collectApplied(run.Stress, log.processes, builds, seen); err != nil {
		return err
	}
	d.collectMetrics(log, seen)
	if d.usesAgent() {
		collectMethods(log, seen)
	} else if run.ListMethods {
		seen.Notes = append(seen.Notes, "methods cannot be listed: "+d.whyNoAgent())
	}
	return nil
}

func (d *dotnet) whyNoAgent() string {
	return cmp.Or(d.noAgent, d.user.diagnosticsOff()+"=0 keeps the agent out of the runtime")
}

// checkHandshakes keeps a run that nothing stressed from passing as stressed.
// An unstressed run only loses its metrics.
func (d *dotnet) checkHandshakes(stress trial.Stress, log *runLog, seen *trial.Observation) error {
	if log.failure != "" {
		return errors.New("the agent could not apply its modes: " + log.failure)
	}
	needsAgent := wantsAgent(stress, seen.Applied)
	if needsAgent && len(log.refusals) > 0 {
		return errors.New(log.refusals[0] + "; use --no-stress with --force to apply process-wide modes alone")
	}
	seen.Notes = append(seen.Notes, slices.Compact(slices.Sorted(slices.Values(log.refusals)))...)
	if len(log.processes) > 0 {
		return nil
	}

	// It takes the name of its diagnostic pipes for a format.
	if folder := d.user.variable("TMPDIR"); strings.Contains(folder, "%") && seen.ExitCode != d.command.ExpectExit {
		return fmt.Errorf(".NET crashes as it starts, with or without jitstress, because of the %% in TMPDIR=%s; set TMPDIR to another folder", folder)
	}
	problem := "no .NET process reported to jitstress"
	switch {
	case !d.usesAgent() && d.hook == "":
		problem = d.whyNoAgent() + "; and " + d.noHook
	case len(log.refusals) > 0:
		problem = "the agent did not start"
	case stress.Active() && seen.Outcome != trial.Timeout && (needsAgent || !d.place.direct):
		return errors.New(problem + ", so no stress was applied; check that the command starts .NET, and that it does not " +
			"clear the environment, set DOTNET_EnableDiagnostics=0 or replace CORECLR_NOTIFICATION_PROFILERS")
	}
	seen.Notes = append(seen.Notes, "JIT and GC metrics are missing: "+problem)
	return nil
}

func (d *dotnet) collectMetrics(log *runLog, seen *trial.Observation) {
	seen.GC = strings.Join(slices.Sorted(maps.Keys(log.flavors)), " and ")
	if len(log.processes) > 1 {
		var versions []string
		for _, p := range log.processes {
			versions = append(versions, p.version)
		}
		slices.Sort(versions)
		seen.Notes = append(seen.Notes, fmt.Sprintf("JIT and GC metrics are the sums of %d processes, on .NET %s",
			len(log.processes), strings.Join(slices.Compact(versions), " and ")))
	}
	if d.usesAgent() {
		seen.Metrics[trial.CodeBytes] = float64(log.total.codeBytes)
	} else if slices.ContainsFunc(log.processes, func(p *process) bool { return !p.counted }) {
		seen.Notes = append(seen.Notes, "JIT and GC metrics are missing: the startup hook reports them only at a normal exit, on .NET 7 or later")
		return
	}
	seen.Metrics[trial.CompiledMethods] = float64(log.total.compilations)
	seen.Metrics[trial.JITSeconds] = log.total.elapsed.Seconds()
	seen.Metrics[trial.GCSeconds] = log.paused.Seconds()
	var collections int64
	for generation, count := range log.collections {
		seen.Metrics[fmt.Sprintf("%s_gen%d", trial.GCCount, generation)] = float64(count)
		collections += count
	}
	seen.Metrics[trial.GCCount] = float64(collections)
}

func collectMethods(log *runLog, seen *trial.Observation) {
	seen.Compiled = compilations(log.processes, seen.ExitCode < 0 || log.crashedIn != nil)
	seen.Methods = make([]string, 0, len(seen.Compiled))
	for _, compiled := range seen.Compiled {
		seen.Methods = append(seen.Methods, compiled.Method)
	}
	seen.Methods = slices.Compact(seen.Methods)
	for method, cost := range log.costs {
		seen.Costs = append(seen.Costs, trial.MethodCost{Method: method, JITSeconds: cost.cpu.Seconds(), CodeBytes: cost.codeBytes})
	}
	slices.SortFunc(seen.Costs, func(a, b trial.MethodCost) int {
		return cmp.Or(cmp.Compare(b.JITSeconds, a.JITSeconds), strings.Compare(a.Method, b.Method))
	})
}
