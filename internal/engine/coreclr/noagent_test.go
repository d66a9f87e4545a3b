package coreclr

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/engine/coreclr/nettrace"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/schedule"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

const agentOff = "DOTNET_EnableDiagnostics_Profiler=0"

func widenedFor(t *testing.T, command trial.Command, stress trial.Stress) trial.Stress {
	t.Helper()
	widener := probe(t, command).(engine.Widener)
	for i, mode := range stress.Modes {
		stress.Modes[i] = widener.Widen(mode)
	}
	return stress
}

func TestSummaryListsWhatTheAgentDoes(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		for mode, what := range map[string]string{"NoTiering": "names", "EagerOSR": "twins", "NoOptimizer": "twins"} {
			own := func(command trial.Command) []trial.Compilation {
				compiled := listed(t, command, forcing(t, mode)).Compiled
				for i := range compiled {
					// The agent names the tier that the runtime asked for, before the JIT chose to profile a loop.
					compiled[i].Tier = strings.TrimPrefix(compiled[i].Tier, "Instrumented ")
				}
				return slices.DeleteFunc(compiled, func(c trial.Compilation) bool {
					return c.Inlined || !(engine.Ownership{Libraries: libraries}).Owns(c.Method)
				})
			}
			command := subject(t, version, what)
			want := own(command)
			if diff := cmp.Diff(want, own(withEnv(command, agentOff))); diff != "" || len(want) < 3 {
				t.Errorf("%s under %s, of %d (-agent +summary):\n%s", what, mode, len(want), diff)
			}
		}
	})
}

func TestWidenedKnobChangesEveryMethod(t *testing.T) {
	command := withEnv(subject(t, "dotnet10", "twins"), noTiering, agentOff)
	plain, _ := listing(t, command, trial.Stress{}, "Twins:*")
	for _, mode := range []string{"NoTrackedLocals", "InlineNothing"} {
		code, seen := listing(t, command, widenedFor(t, command, forcing(t, mode)), "Twins:*")
		if code[twinA] == plain[twinA] || code[twinA] != code[twinB] || !slices.Equal(seen.Applied, []selection.Pair{{Mode: mode}}) {
			t.Errorf("%s applied %v, and gave:\n%s\n%s", mode, seen.Applied, code[twinA], code[twinB])
		}
	}
}

// A sweep must try each knob, in few of its rounds, and leave the other modes where a lock has them.
func TestWidenedKnobsTakeTurns(t *testing.T) {
	planned := drawing(t, 0)
	planned.Schedule = schedule.New(builtin(t), planned.Seed)
	wide := widenedFor(t, withEnv(subject(t, "dotnet10"), agentOff), drawing(t, 0))
	wide.Schedule = planned.Schedule
	turns := map[string]uint64{}
	for round := range planned.Schedule.Length() {
		planned.Round, wide.Round = round, round
		before, err := planned.Process()
		check(t, err)
		after, err := wide.Process()
		check(t, err)
		for _, pair := range after.Applied {
			turns[pair.Mode]++
		}
		if slices.ContainsFunc(before.Applied, func(pair selection.Pair) bool { return !slices.Contains(after.Applied, pair) }) {
			t.Errorf("round %d has %v, and had %v", round, after.Applied, before.Applied)
		}
	}
	for _, mode := range wide.Modes {
		masked := slices.ContainsFunc(wide.Modes, func(other catalog.Mode) bool { return other.Widened && other.Hides(mode.Name) })
		if n := turns[mode.Name]; mode.Widened && mode.Weight > 0 && (n == 0 && !masked || n > planned.Schedule.Length()/4) {
			t.Errorf("%s is on in %d rounds", mode.Name, n)
		}
	}
}

func TestWidenedRyuJITModesShareTheirVariable(t *testing.T) {
	command := withEnv(subject(t, "dotnet10"), agentOff)
	stress := trial.Stress{Drawn: true, Modes: []catalog.Mode{
		{Name: "STRESS_REGS", Scope: catalog.PerMethod, Weight: 100}, {Name: "STRESS_LCL_FLDS", Scope: catalog.PerMethod, Weight: 100},
	}}
	launch, err := probe(t, command).Prepare(engine.Run{Stress: widenedFor(t, command, stress), Untraced: true})
	check(t, err)
	if diff := cmp.Diff([]string{"DOTNET_JitStressModeNames=STRESS_LCL_FLDS STRESS_REGS"}, launch.Env); diff != "" {
		t.Error(diff)
	}
}

// coreRootOf links a runtime's files into a folder that is not named for its version.
func coreRootOf(t *testing.T, command trial.Command) string {
	t.Helper()
	root := t.TempDir()
	files, err := filepath.Glob(filepath.Join(probe(t, command).(*dotnet).place.folders[0], "*"))
	check(t, err)
	for _, file := range files {
		check(t, os.Symlink(file, filepath.Join(root, filepath.Base(file))))
	}
	return root
}

// callItNewer edits the version resource of a Core_Root's own copy of the core library.
func callItNewer(t *testing.T, root string) {
	t.Helper()
	path := filepath.Join(root, "System.Private.CoreLib.dll")
	library, err := os.ReadFile(path)
	check(t, err)
	library = bytes.ReplaceAll(library, widened([]byte("ProductVersion\x0010.")), widened([]byte("ProductVersion\x0011.")))
	check(t, os.Remove(path))
	check(t, os.WriteFile(path, library, 0o600))
}

func TestCorerun(t *testing.T) {
	command := subject(t, "dotnet10", "twins")
	root, host := coreRootOf(t, command), filepath.Join(t.TempDir(), "corerun")
	if output, err := exec.Command("cc", "-Wall", "-Werror", "-o", host, "testdata/corerun.c", "-ldl").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	command.Args[0], command.Env = host, []string{"CORE_ROOT=" + root}
	works := func(command trial.Command, version, method string) {
		t.Helper()
		if got := probe(t, command).Info().Version; !strings.HasPrefix(got, version) {
			t.Errorf("the version is %q, want %s", got, version)
		}
		seen := pass(t, command, widenedFor(t, command, forcing(t, "NoTiering", "NoHeadTailMerge")))
		optimized := slices.Contains(seen.Compiled, trial.Compilation{Method: "Twins:A", Tier: "FullOpts", Optimized: true})
		if !optimized || seen.Metrics[trial.JITSeconds] == 0 || !slices.Contains(seen.Applied, selection.Pair{Method: method, Mode: "NoHeadTailMerge"}) {
			t.Errorf("%v: applied %v and compiled %v, with %v", command, seen.Applied, seen.Compiled, seen.Metrics)
		}
	}
	works(command, "10.0.", "Twins:A")
	works(withEnv(command, agentOff), "10.0.", "")

	callItNewer(t, root)
	works(command, "11.0.", "")
	works(wrapped(command, ""), "", "") // as a test's own script does
	if reason := probe(t, command).Lacks(builtin(t).Modes[0]); !strings.Contains(reason, ".NET 8 to 10 only, and this is .NET 11.0.") {
		t.Errorf("MinOpts lacks %q", reason)
	}
}

func TestNoCacheOrCompilerCostsOnlyPerMethodStress(t *testing.T) {
	command := subject(t, "dotnet10", "twins")
	for variable, reason := range map[string]string{"XDG_CACHE_HOME": "the cache folder is unusable", "CC": "the agent needs a C compiler"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, map[string]string{"XDG_CACHE_HOME": os.DevNull, "CC": "no-such-compiler"}[variable])
			seen := pass(t, command, forcing(t, "NoTiering"))
			if !slices.Contains(seen.Methods, "Twins:A") || seen.Metrics[trial.CodeBytes] == 0 || seen.GC != "Workstation" {
				t.Errorf("%v, %v, %q", seen.Methods, seen.Metrics, seen.GC)
			}
			_, err := try(t, command, forcing(t, "MinOpts"))
			wantError(t, err, "per-method stress is off: "+reason)
		})
	}
}

func TestCrashWithNoAgentHasNoMetrics(t *testing.T) {
	seen, err := try(t, wrapped(withEnv(subject(t, "dotnet10", "violation"), agentOff), ""), forcing(t, "NoTiering"))
	check(t, err)
	wantNote(t, seen, "exits normally")
	if _, ok := seen.Metrics[trial.GCCount]; ok || len(seen.Applied) != 1 || seen.Signature() != "crash: System.AccessViolationException" {
		t.Errorf("%s, under %v, with %v", seen.Signature(), seen.Applied, seen.Metrics)
	}
}

func TestUsersOwnTraceStays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "theirs.nettrace")
	seen := measured(t, withEnv(subject(t, "dotnet10", "twins"), agentOff, "DOTNET_EnableEventPipe=1", "DOTNET_EventPipeOutputPath="+path,
		"DOTNET_EventPipeConfig="+runtimeProvider+":0x10:5"))
	wantNote(t, seen, "you set DOTNET_EnableEventPipe")
	trace, err := os.ReadFile(path)
	check(t, err)

	// The reader calls only all of it whole, and survives any damage.
	for cut := len(trace); cut > 0; cut -= 1 + len(trace)/97 {
		summary, err := nettrace.Read(bytes.NewReader(trace[:cut]), func(nettrace.Event) {})
		if err != nil || summary.Whole != (cut == len(trace)) {
			t.Errorf("%d of %d bytes give %+v, %v", cut, len(trace), summary, err)
		}
		damaged := slices.Clone(trace)
		damaged[cut-1] ^= 0xFF
		_, _ = nettrace.Read(bytes.NewReader(damaged), func(event nettrace.Event) { event.Payload.Text() })
	}
}

func TestTraceThatDroppedEventsGivesNoMetrics(t *testing.T) {
	seen := pass(t, withEnv(subject(t, "dotnet10", "collect"), agentOff, "DOTNET_EventPipeCircularMB=1"), trial.Stress{})
	if count, ok := seen.Metrics[trial.GCCount]; ok {
		t.Errorf("%v collections were counted", count)
	}
}

func TestTimedRunIsNotTraced(t *testing.T) {
	command := subject(t, "dotnet10", "twins")
	for _, command := range []trial.Command{command, withEnv(command, agentOff)} {
		h, err := harness.Open(t.Context(), command, Probe)
		check(t, err)
		defer h.Close()
		seen, err := h.Run(t.Context(), harness.Request{Stress: forcing(t, "NoTiering"), Untraced: true, Unjudged: true})
		check(t, err)
		if _, traced := seen.Metrics[trial.AllocatedBytes]; traced || len(seen.Applied) != 1 || len(seen.Notes) > 0 {
			t.Errorf("%v, under %v, with the notes %q", seen.Metrics, seen.Applied, seen.Notes)
		}
	}
}

// With no delay, tracing would send hundreds of library methods to Tier 1 ahead of the program's.
func TestRunWithNoTieringDelayIsNotTraced(t *testing.T) {
	command := withEnv(subject(t, "dotnet10", "twins"), "DOTNET_TC_CallCountingDelayMs=0")
	for _, command := range []trial.Command{command, withEnv(command, agentOff)} {
		seen := measured(t, command)
		wantNote(t, seen, "with no tiering delay")
		if _, traced := seen.Metrics[trial.AllocatedBytes]; traced || !slices.Contains(seen.Methods, "Twins:A") {
			t.Errorf("%v, with the methods %q", seen.Metrics, seen.Methods)
		}
	}
}

func TestModeThatRuntimeConfigBeatsIsNotApplied(t *testing.T) {
	command, dir := counting(t, "dotnet10"), t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Dir(command.Args[1]))))
	command.Args[1] = filepath.Join(dir, "Subject.dll")
	command.Env = slices.DeleteFunc(command.Env, func(setting string) bool { return setting == noTiering })
	config, err := os.ReadFile(configOf(command.Args[1]))
	check(t, err)
	const properties = `"configProperties": {`
	config = bytes.Replace(config, []byte(properties),
		[]byte(properties+`"System.GC.Concurrent": true, "System.GC.Server": false, "System.Runtime.TieredCompilation": "false",`), 1)
	check(t, os.WriteFile(configOf(command.Args[1]), config, 0o600))

	for mode, property := range map[string]string{"NoConcurrentGC": "System.GC.Concurrent", "NoTierDelay": "System.Runtime.TieredCompilation"} {
		_, err = try(t, command, forcing(t, mode))
		wantError(t, err, "cannot force "+mode+": runtimeconfig.json sets "+property)
	}
	_, err = try(t, wrapped(withEnv(command, agentOff), ""), forcing(t, "NoConcurrentGC"))
	wantError(t, err, "NoConcurrentGC")
	if seen := pass(t, withEnv(command, "DOTNET_PROCESSOR_COUNT=2"), forcing(t, "ServerGC")); seen.GC != "Server" {
		t.Errorf("the variable should beat System.GC.Server, but the GC is %q", seen.GC)
	}
}
