package coreclr

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

func listed(t *testing.T, command trial.Command, stress trial.Stress) trial.Observation {
	t.Helper()
	h, err := harness.Open(t.Context(), command, Probe)
	check(t, err)
	defer h.Close()
	seen, err := h.Run(t.Context(), harness.Request{Stress: stress, ListMethods: true})
	check(t, err)
	return seen
}

func compilationsOf(seen trial.Observation, prefix string) []trial.Compilation {
	return slices.DeleteFunc(slices.Clone(seen.Compiled), func(c trial.Compilation) bool { return !strings.HasPrefix(c.Method, prefix) })
}

var summaryLine = regexp.MustCompile(`JIT compiled (Twins:\w+)\(.*\) \[((?:Instrumented )?[\w-]+)`)

func TestTiersAreThoseOfTheJITsOwnSummary(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		summary := filepath.Join(t.TempDir(), "summary")
		seen := listed(t, withEnv(subject(t, version, "hot", summary), "DOTNET_JitDisasmSummary=1", "DOTNET_JitStdOutFile="+summary), forcing(t, "NoTierDelay"))
		text, err := os.ReadFile(summary)
		check(t, err)
		var said []string
		for _, match := range summaryLine.FindAllStringSubmatch(string(text), -1) {
			said = append(said, match[1]+" "+match[2])
		}
		if !slices.Contains(said, "Twins:A Tier1") || !slices.Contains(said, "Twins:B Tier1-OSR") {
			t.Errorf("the summary has %q", said)
		}
		for _, c := range []trial.Compilation{
			{Method: "Twins:A", Tier: "Tier0"},
			{Method: "Twins:A", Tier: "Tier1", Optimized: true, Profiled: true},
			{Method: "Twins:B", Tier: "Tier1-OSR", Optimized: true, Profiled: true},
		} {
			if !slices.Contains(seen.Compiled, c) {
				t.Errorf("%+v is not among %+v", c, compilationsOf(seen, "Twins:"))
			}
		}
	})
}

func TestConfinementAndInlinees(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		// A forced mode does not bring the other twin to the optimiser.
		stress := forcing(t, "Optimize")
		stress.Confined, stress.Optimized = true, []string{"Twins:A"}
		seen := listed(t, subject(t, version, "twins"), stress)
		want := []trial.Compilation{
			{Method: "Twins:A", Tier: "FullOpts", Optimized: true},
			{Method: "Twins:B", Tier: "MinOpts"},
			{Method: "Twins:Step", Tier: "FullOpts", Optimized: true, Inlined: true},
			{Method: "Twins:Step", Tier: "MinOpts"},
		}
		if diff := cmp.Diff(want, compilationsOf(seen, "Twins:")); diff != "" || seen.Outcome != trial.Pass {
			t.Errorf("%s\n%s", seen.Signature(), diff)
		}
		if slices.ContainsFunc(seen.Applied, func(pair selection.Pair) bool { return pair.Mode != "Optimize" }) || len(seen.Notes) > 0 {
			t.Errorf("applied %v, with the notes %q", seen.Applied, seen.Notes)
		}
	})
}

func TestMinOptsAndReferencesBeatOptimize(t *testing.T) {
	for _, mode := range builtin(t).Modes {
		cure := selection.Pair{Mode: mode.Name}
		if mode.Name == "MinOpts" {
			cure.Method = "Twins:A"
		} else if mode.Reference == 0 {
			continue
		}
		stress := trial.Stress{Modes: builtin(t).Modes, Pairs: []selection.Pair{{Method: "Twins:A", Mode: "Optimize"}, cure}}
		got := compilationsOf(listed(t, subject(t, "dotnet10", "twins"), stress), "Twins:A")
		if diff := cmp.Diff([]trial.Compilation{{Method: "Twins:A", Tier: "MinOpts"}}, got); diff != "" {
			t.Errorf("%s:\n%s", mode.Name, diff)
		}
	}
}

func TestUnfinishedCompilationCountsOnlyInARunThatWasCutOff(t *testing.T) {
	log := newRunLog()
	check(t, log.read(strings.NewReader("7\tstarted\t10.0.0\t/dotnet\n7\tcompiling\tA:Hangs\tTier1\n"+
		"7\tcompiling\tA:Huge\tFullOpts\n7\tcompiled\tA:Huge\tMinOpts\tnone\t1\t1\t1\n")))
	want := []trial.Compilation{{Method: "A:Hangs", Tier: "Tier1", Optimized: true}, {Method: "A:Huge", Tier: "MinOpts"}}
	if diff := cmp.Diff(want, compilations(log.processes, true)) + cmp.Diff(want[1:], compilations(log.processes, false)); diff != "" {
		t.Error(diff)
	}
}

func TestProgramIsTheAssemblyAndThoseBesideIt(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"App.dll", "App.runtimeconfig.json", "Lib.DLL", "results.txt"} {
		check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	command := subject(t, "dotnet10")
	command.Dir, command.Args = dir, []string{command.Args[0], "exec", "--roll-forward", "Major", "App.dll", "results.txt"}
	info := probe(t, command).Info()
	if got := strings.ReplaceAll(strings.Join(info.Program, " "), dir+"/", ""); got != "App.dll App.runtimeconfig.json Lib.DLL" {
		t.Errorf("the program is %s", got)
	}
	ownership := engine.Ownership{Libraries: info.Libraries}
	for method, own := range map[string]bool{"System.Uri:Parse": false, "Interop+Sys:Open": false, "Interop:Sum(int):int": true, "Xunit.Assert:Equal": false, "Systems:Main": true, "Microsoft.CodeAnalysis.Lexer:Scan": true} {
		if ownership.Owns(method) != own {
			t.Errorf("%s should be the program's own: %v", method, own)
		}
	}
}
