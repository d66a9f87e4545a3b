package coreclr

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

// counting has the harness read the counters that the program prints. A small
// budget makes background collections start with a young one.
func counting(t *testing.T, version string) trial.Command {
	command := withEnv(subject(t, version, "counters"), noTiering, "DOTNET_GCGen0MaxBudget=100000")
	for _, name := range []string{"methods", "jit", "gen0", "gen1", "gen2", "pause", "background", "allocated"} {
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

func measured(t *testing.T, command trial.Command) trial.Observation {
	t.Helper()
	h, err := harness.Open(t.Context(), command, Probe)
	check(t, err)
	defer h.Close()
	seen, err := h.Run(t.Context(), harness.Request{Unjudged: true})
	check(t, err)
	return seen
}

func TestMetricsAgreeWithTheRuntimesCounters(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		for name, env := range map[string][]string{
			"Workstation":               {"DOTNET_ReadyToRun=0"},
			"Workstation with no agent": {"DOTNET_ReadyToRun=0", agentOff},
			"Server":                    {"DOTNET_gcServer=1"},
			"Server with no agent":      {"DOTNET_gcServer=1", agentOff},
		} {
			t.Run(name, func(t *testing.T) {
				if strings.HasPrefix(name, "Server") && runtime.NumCPU() == 1 {
					t.Skip("Server GC needs two processors")
				}
				seen := measured(t, withEnv(counting(t, version), env...))
				if !strings.HasPrefix(name, seen.GC) || seen.GC == "" {
					t.Errorf("the GC is %q", seen.GC)
				}
				wantOwnCounters(t, seen)
				// A trace closes before the runtime compiles its last few library methods.
				costless := slices.DeleteFunc(slices.Clone(seen.Methods), func(method string) bool {
					return slices.ContainsFunc(seen.Costs, func(cost trial.MethodCost) bool { return cost.Method == method })
				})
				if len(costless) > 0 && !slices.Contains(env, agentOff) || len(costless) > len(seen.Methods)/20+2 {
					t.Errorf("of %d methods, these have no cost: %q", len(seen.Methods), costless)
				}
			})
		}
	})
}

func wantOwnCounters(t *testing.T, seen trial.Observation) {
	t.Helper()
	m := seen.Metrics
	t.Log(m)
	if m["own_background"] == 0 {
		t.Error("measuring turned background collections off")
	}
	// A few methods are compiled after the last report, as the runtime shuts down.
	wantWithin(t, m, trial.CompiledMethods, m["own_methods"], m["own_methods"]*1.1)
	// The runtime counts a collection for each younger generation too.
	for name, want := range map[string]float64{
		trial.GCCount: m["own_gen0"], "gc_count_gen0": m["own_gen0"] - m["own_gen1"], "gc_count_gen1": m["own_gen1"] - m["own_gen2"], "gc_count_gen2": m["own_gen2"],
	} {
		wantWithin(t, m, name, want, want)
	}
	// A background collection pauses twice, and may share its first pause with a young one.
	wantWithin(t, m, trial.GCPauseCount, m["own_gen0"], m["own_gen0"]+m["own_gen2"])
	wantWithin(t, m, trial.AllocatedBytes, m["own_allocated"]*0.98, m["own_allocated"]*1.02)
	// Both sides time the same spans from slightly different points, between which a busy machine may intervene.
	if seen.GC != "Server" { // whose threads take every processor at any moment
		wantWithin(t, m, trial.JITSeconds, m["own_jit"]*0.7, m["own_jit"]*1.5)
	}
	wantWithin(t, m, trial.GCSeconds, m["own_pause"]*0.7, m["own_pause"]*3)

	var bytes int64
	for _, cost := range seen.Costs {
		bytes += cost.CodeBytes
	}
	wantWithin(t, m, trial.CodeBytes, float64(bytes), float64(bytes)*1.2) // stubs have no name
	if len(seen.Costs) > len(seen.Methods) || seen.Costs[0].JITSeconds <= seen.Costs[len(seen.Costs)-1].JITSeconds {
		t.Errorf("want a cost for each of %d methods, dearest first; got %d", len(seen.Methods), len(seen.Costs))
	}
}

func TestChildsCollectionsAreCounted(t *testing.T) {
	parent := counting(t, "dotnet10")
	parent.Args = slices.Insert(parent.Args, 2, "child", testenv.Dotnet(t, "dotnet8"))
	for _, command := range []trial.Command{parent, withEnv(parent, agentOff)} {
		seen := measured(t, command)
		wantNote(t, seen, "the sums of 2 processes")
		const parentsOwn = 3
		wantWithin(t, seen.Metrics, trial.GCCount, max(seen.Metrics["own_gen0"], 10), seen.Metrics["own_gen0"]+parentsOwn)
	}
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
			if !slices.Contains(seen.Methods, "Subject:Main") || what == "kill" && seen.Metrics[trial.GCCount] != 1 {
				t.Errorf("%s lost records: %v %v", what, seen.Methods, seen.Metrics)
			}
		}
	})
}
