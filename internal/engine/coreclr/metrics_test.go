package coreclr

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// counting has the harness read the counters that the program prints. A small
// budget makes background collections start with a young one.
func counting(t *testing.T, version string) trial.Command {
	command := withEnv(subject(t, version, "counters"), noTiering, "DOTNET_GCGen0MaxBudget=100000")
	for _, name := range []string{"methods", "jit", "gen0", "gen1", "gen2", "pause", "background"} {
		command.Metrics = append(command.Metrics, "own_"+name+"=own_"+name+` ([\d.]+)`)
	}
	return command
}

func wantWithin(t *testing.T, metrics trial.Metrics, name string, low, high float64) {
	t.Helper()
	if got, ok := metrics[name]; !ok || got < low || got > high {
		t.Errorf("%s is %v, want %v to %v; all metrics: %v", name, got, low, high, metrics)
	}
}

func TestMetricsAgreeWithTheRuntimesCounters(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		seen := pass(t, withEnv(counting(t, version), "DOTNET_ReadyToRun=0"), trial.Stress{})
		m := seen.Metrics
		t.Log(m)
		if m["own_background"] == 0 {
			t.Error("the agent turned background collections off")
		}
		// A few methods are compiled after the last report, as the runtime shuts down.
		wantWithin(t, m, trial.CompiledMethods, m["own_methods"], m["own_methods"]*1.1)
		wantWithin(t, m, trial.GCCount, m["own_gen0"], m["own_gen0"])
		wantWithin(t, m, "gc_count_gen2", m["own_gen2"], m["own_gen2"])
		wantWithin(t, m, "gc_count_gen1", m["own_gen1"]-2*m["own_gen2"], m["own_gen1"]-m["own_gen2"])
		// Both sides time the same spans from slightly different points, between which a busy machine may intervene.
		wantWithin(t, m, trial.JITSeconds, m["own_jit"]*0.7, m["own_jit"]*1.5)
		wantWithin(t, m, trial.GCSeconds, m["own_pause"]*0.7, m["own_pause"]*3)

		var bytes int64
		for _, cost := range seen.Costs {
			bytes += cost.CodeBytes
		}
		wantWithin(t, m, trial.CodeBytes, float64(bytes), float64(bytes)*1.2) // stubs have no name
		if len(seen.Costs) != len(seen.Methods) || seen.Costs[0].JITSeconds <= seen.Costs[len(seen.Costs)-1].JITSeconds {
			t.Errorf("want a cost for each of %d methods, dearest first; got %d", len(seen.Methods), len(seen.Costs))
		}
	})
}

func TestGCFlavor(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		command := withEnv(subject(t, version, "twins"), "DOTNET_PROCESSOR_COUNT=2")
		if seen := pass(t, command, trial.Stress{}); seen.GC != "Workstation" {
			t.Errorf("the GC is %q by default", seen.GC)
		}
		if seen := pass(t, command, forcing(t, "ServerGC")); seen.GC != "Server" {
			t.Errorf("the GC is %q under ServerGC", seen.GC)
		}
	})
}

func TestCrashesKeepTheirMetricsAndCause(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		for what, want := range map[string]string{
			"kill":         "crash: SIGKILL",
			"overflow":     "crash: Stack overflow",
			"violation":    "crash: System.AccessViolationException",
			"load-crashes": "crash: SIGABRT compiling Subject:NeedsMail",
			"load-breaks":  "crash: SIGABRT compiling Subject:NeedsMail", // the runtime answers a raised SIGTRAP by aborting
		} {
			seen, err := try(t, subject(t, version, what), forcing(t, "MinOpts=Subject:Main"))
			check(t, err)
			if seen.Signature() != want {
				t.Errorf("%s: the signature is %q, want %q", what, seen.Signature(), want)
			}
			if diff := cmp.Diff([]selection.Pair{{Method: "Subject:Main", Mode: "MinOpts"}}, seen.Applied); diff != "" {
				t.Error(diff)
			}
			if !slices.Contains(seen.Methods, "Subject:Main") || what == "kill" && seen.Metrics["gc_count_gen2"] != 1 {
				t.Errorf("%s lost records: %v %v", what, seen.Methods, seen.Metrics)
			}
		}
	})
}

func TestHookStandsInWithoutACompiler(t *testing.T) {
	subject(t, "dotnet10")
	t.Setenv("CC", "no-such-compiler")
	// .NET 10's SDK builds the hook, which must then load into older runtimes.
	for _, version := range []string{"dotnet10", "dotnet8"} {
		seen := pass(t, counting(t, version), forcing(t, "NoReadyToRun"))
		m := seen.Metrics
		wantWithin(t, m, trial.CompiledMethods, m["own_methods"], m["own_methods"]*2)
		wantWithin(t, m, trial.JITSeconds, m["own_jit"]-1e-6, m[trial.ElapsedSeconds])
		wantWithin(t, m, trial.GCCount, m["own_gen0"], m["own_gen0"]+1)
		wantWithin(t, m, "gc_count_gen2", m["own_gen2"], m["own_gen2"]+1)
		if _, ok := m[trial.CodeBytes]; ok || m["own_methods"] < 100 || seen.GC != "Workstation" || seen.Methods != nil {
			t.Errorf("want no code size or methods, many compilations and the GC's flavour; got %v, %q", m, seen.GC)
		}
	}

	_, err := try(t, subject(t, "dotnet10", "twins"), forcing(t, "MinOpts"))
	wantError(t, err, "per-method stress is off: the agent needs a C compiler, and no-such-compiler was not found")

	seen, err := try(t, subject(t, "dotnet10", "kill"), drawing(t, 0))
	check(t, err)
	wantNote(t, seen, "only at a normal exit")
	if _, ok := seen.Metrics[trial.GCCount]; ok {
		t.Errorf("metrics that were not measured must be absent: %v", seen.Metrics)
	}
}
