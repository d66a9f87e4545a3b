package coreclr

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

const twinA, twinB = "Twins:A(int[],int):int", "Twins:B(int[],int):int"

func TestOnlyTheSelectedTwinChanges(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		tiered := subject(t, version, "twins")
		optimized := withEnv(tiered, noTiering)
		for mode, command := range map[string]trial.Command{"MinOpts": optimized, "NoTrackedLocals": optimized, "InlineNothing": optimized, "Optimize": tiered} {
			plain, _ := listing(t, command, trial.Stress{}, "Twins:*")
			if plain[twinA] == "" || plain[twinA] != plain[twinB] {
				t.Fatalf("the twins differ without stress:\n%s\n%s", plain[twinA], plain[twinB])
			}
			stressed, seen := listing(t, command, forcing(t, mode+"=Twins:A"), "Twins:*")
			if stressed[twinA] == "" || stressed[twinA] == plain[twinA] {
				t.Errorf("%s did not change the selected twin:\n%s", mode, stressed[twinA])
			}
			if stressed[twinB] != plain[twinB] {
				t.Errorf("%s changed the other twin:\n%s", mode, cmp.Diff(plain[twinB], stressed[twinB]))
			}
			if diff := cmp.Diff([]selection.Pair{{Method: "Twins:A", Mode: mode}}, seen.Applied); diff != "" {
				t.Error(diff)
			}
		}
	})
}

// With on-stack replacement, MinOpts made correct programs crash.
func TestMinOptsLeavesNoPatchpoint(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		code, _ := listing(t, subject(t, version, "twins"), forcing(t, "MinOpts=Twins:A"), "Twins:*")
		if a, b := code[twinA], code[twinB]; a == "" || strings.Contains(a, "PATCHPOINT") || !strings.Contains(b, "PATCHPOINT") {
			t.Errorf("want a patchpoint in the second only:\n%s\n%s", a, b)
		}
	})
}

func TestDontInlineAndNoPrecompiled(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		const patterns = "Twins:A System.Console:*"
		command := withEnv(subject(t, version, "twins"), noTiering)
		for _, stressed := range []bool{false, true} {
			stress := trial.Stress{}
			if stressed {
				stress = forcing(t, "DontInline=Twins:Step", "NoPrecompiled=System.Console:WriteLine")
			}
			code, _ := listing(t, command, stress, patterns)
			if calls := strings.Contains(code[twinA], "Twins:Step"); calls != stressed {
				t.Errorf("stressed is %v, and calling Step is %v", stressed, calls)
			}
			if compiled := code["System.Console:WriteLine(int)"] != ""; compiled != stressed {
				t.Errorf("stressed is %v, and compiling WriteLine is %v", stressed, compiled)
			}
		}
	})
}

func TestInliningModesDoNotSpread(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		command := withEnv(subject(t, version, "library"), noTiering, "DOTNET_ReadyToRun=0")
		plain, _ := listing(t, command, trial.Stress{}, "*")
		for _, name := range []string{"LegacyInliner", "InlineNothing"} {
			mode, err := builtin(t).Find(name)
			check(t, err)
			mode.Weight = 30
			stressed, seen := listing(t, command, trial.Stress{Modes: []catalog.Mode{mode}, Seed: 1, Drawn: true}, "*")

			total, changed := map[bool]int{}, map[bool]int{}
			for printed, code := range plain {
				selected := slices.Contains(seen.Applied, selection.Pair{Method: catalog.CoreCLRNames.Apply(printed), Mode: name})
				if other, shared := stressed[printed]; shared {
					total[selected]++
					if other != code {
						changed[selected]++
					}
				}
			}
			t.Logf("%s changed %d of %d selected methods, and %d of %d others", name, changed[true], total[true], changed[false], total[false])
			if total[false] < 300 || changed[true] < total[true]/10 || changed[false]*100 >= total[false] {
				t.Error("want over 10% of the selected methods changed, and under 1% of at least 300 others")
			}
		}
	})
}

func TestAgentDecidesAsGoDoes(t *testing.T) {
	stress := drawing(t, 7)
	stress.Rules = []selection.Rule{{Mode: "GreedyCSE", Pattern: "System.Uri:*", Force: true}, {Mode: "NoReadyToRun", Pattern: "*"}}
	stress.Pairs = []selection.Pair{{Method: "Subject:Library", Mode: "MinOpts"}}
	seen := pass(t, subject(t, "dotnet10", "library"), stress)
	decider, err := selection.NewDecider(stress.Plan())
	check(t, err)

	var want []selection.Pair
	for _, method := range seen.Methods {
		var on []catalog.Mode
		for i, mode := range stress.Modes {
			if mode.Scope == catalog.PerMethod && decider.Enabled(method, i) {
				on = append(on, mode)
			}
		}
		for _, mode := range on {
			if !slices.ContainsFunc(on, func(other catalog.Mode) bool { return other.Hides(mode.Name) }) {
				want = append(want, selection.Pair{Method: method, Mode: mode.Name})
			}
		}
	}
	slices.SortFunc(want, selection.ComparePairs)
	got := slices.DeleteFunc(seen.Applied, func(pair selection.Pair) bool { return !slices.Contains(seen.Methods, pair.Method) })
	if diff := cmp.Diff(want, got); diff != "" || len(want) < 300 {
		t.Errorf("of %d pairs (-Go +agent):\n%s", len(want), diff)
	}
}

func TestPrintedNamesLeadToTheAgentsKeys(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		code, seen := listing(t, withEnv(subject(t, version, "names"), "DOTNET_ReadyToRun=0", "DOTNET_TC_CallCounting=0"), trial.Stress{}, "*")
		printed := slices.DeleteFunc(slices.Collect(maps.Keys(code)), func(name string) bool {
			return strings.HasPrefix(name, "(dynamicClass)") || strings.Contains(name, ":IL_STUB_")
		})
		keys := catalog.CoreCLRNames.ApplyAll(printed)
		slices.Sort(keys)
		if diff := cmp.Diff(keys, seen.Methods); diff != "" {
			t.Errorf("(-listing +agent):\n%s", diff)
		}
		for _, name := range []string{"Größe.Outer`1+Inner:计算", "Emitted:adds  numbers ", `Emitted:a < b 😀 \`} {
			if !slices.Contains(seen.Methods, name) {
				t.Errorf("%q is not listed", name)
			}
		}
	})
}

func TestCompilationsNestAndThrow(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		seen := pass(t, withEnv(subject(t, version, "load-fails"), noTiering), forcing(t, "FewTrackedLocals"))
		for method, compiled := range map[string]bool{"Subject:NeedsMail": false, "Subject+Loader:Refuse": true, "Twins:A": true} {
			applied := slices.Contains(seen.Applied, selection.Pair{Method: method, Mode: "FewTrackedLocals"})
			if !applied || slices.Contains(seen.Methods, method) != compiled {
				t.Errorf("%s: applied is %v; want it applied, and compiled to be %v", method, applied, compiled)
			}
		}
	})
}

func TestModeThatMeetsOnlyTier0IsNoted(t *testing.T) {
	command := subject(t, "dotnet10", "twins")
	wantNote(t, pass(t, command, forcing(t, "NoHeadTailMerge=Twins:A")), "NoHeadTailMerge met only unoptimised code")
	if seen := pass(t, command, forcing(t, "NoHeadTailMerge=Twins:A", "Optimize=Twins:A")); len(seen.Notes) > 0 {
		t.Errorf("notes: %q", seen.Notes)
	}
}

func TestCompilerGivesTheSameOutputUnderStress(t *testing.T) {
	command := subject(t, "dotnet10")
	sdk := versionsIn(filepath.Join(filepath.Dir(command.Args[0]), "sdk"), "ref")[0]
	command.Args = []string{command.Args[0], filepath.Join(sdk, "Roslyn/bincore/csc.dll"), "-nologo", "-noconfig", "-optimize", "-deterministic", "-parallel",
		"-target:library", "-out:out.dll", "-reference:" + filepath.Join(sdk, "ref/netstandard.dll"),
		testenv.Checkout("examples/bugs/Codec.cs"), testenv.Checkout("examples/bugs/Stock.cs")}
	command.Env = []string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	compile := func(stress trial.Stress) (string, trial.Observation) {
		command.Dir = t.TempDir()
		seen := pass(t, command, stress)
		output, err := os.ReadFile(filepath.Join(command.Dir, "out.dll"))
		check(t, err)
		return string(output), seen
	}
	want, _ := compile(trial.Stress{})
	got, seen := compile(drawing(t, 0))
	if got != want || len(seen.Applied) < 5000 {
		t.Errorf("under %d decisions, the output is the same: %v", len(seen.Applied), got == want)
	}
}
