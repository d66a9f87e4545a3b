package coreclr

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

func probe(t *testing.T, command trial.Command) engine.Runtime {
	t.Helper()
	runtime, err := Probe(t.Context(), command)
	check(t, err)
	return runtime
}

func TestEachVersionLacksWhatItDoesNotRead(t *testing.T) {
	lacking := map[string][]string{
		"dotnet8":  {"RepeatOpts", "NoLoopCloning", "NoGFNI"},
		"dotnet9":  {"NoLoopCloning", "NoGFNI"},
		"dotnet10": {"NoBMI2"},
	}
	onEachVersion(t, func(t *testing.T, version string) {
		runtime := probe(t, subject(t, version))
		var got []string
		for _, name := range []string{"MinOpts", "NoHeadTailMerge", "NoAVX512", "SegmentGC", "RepeatOpts", "NoLoopCloning", "NoGFNI", "NoBMI2"} {
			mode, err := builtin(t).Find(name)
			check(t, err)
			if runtime.Lacks(mode) != "" {
				got = append(got, mode.Name)
			}
		}
		if diff := cmp.Diff(lacking[version], got); diff != "" {
			t.Error(diff)
		}
		if !strings.HasPrefix(runtime.Info().Version, strings.TrimPrefix(version, "dotnet")+".0.") {
			t.Errorf("the version is %q", runtime.Info().Version)
		}
	})
}

// A mode passes if one of its settings is read, which would hide a misspelt one.
func TestSomeVersionReadsEachSetting(t *testing.T) {
	var builds []*build
	for _, version := range []string{"dotnet8", "dotnet9", "dotnet10"} {
		builds = append(builds, probe(t, subject(t, version)).(*dotnet).builds...)
	}
	for _, mode := range builtin(t).Modes {
		for name := range settingsOf(mode) {
			if !slices.ContainsFunc(builds, func(b *build) bool { return b.readsKnob(name) || mode.Scope == catalog.ProcessWide && b.reads(name) }) {
				t.Errorf("no runtime reads %s, of %s", name, mode.Name)
			}
		}
	}
}

func TestLacks(t *testing.T) {
	runtime := probe(t, withEnv(subject(t, "dotnet10"), "COMPlus_gcServer=0", "DOTNET_JitConstCSE=3"))
	knob := func(name, value string) catalog.Mode {
		return catalog.Mode{Scope: catalog.PerMethod, CoreCLR: catalog.CoreCLR{Knobs: map[string]string{name: value}}}
	}
	env := func(name, value string) catalog.Mode {
		return catalog.Mode{Scope: catalog.ProcessWide, Env: map[string]string{name: value}}
	}
	for _, c := range []struct {
		mode catalog.Mode
		want string
	}{
		{knob("JitConstCSE", "3"), ""},
		{knob("JitConstCSE", "1"), "you set DOTNET_JitConstCSE=3"},
		{knob("jitconstcse", "1"), "reads no such setting"},
		{knob("TieredCompilation", "0"), "reads no such setting"}, // the runtime's, not the JIT's
		{knob("JitOptRepeat", "a\nb"), "on one line"},
		{knob("JitStressRegs", "1"), "needs a Checked build"},
		{env("DOTNET_gcServer", "1"), "you set COMPlus_gcServer=0"},
		{env("DOTNET_NoSuchThing", "1"), "reads no such setting"},
		{env("DOTNET_JitStress", "2"), "needs a Checked build"},
		{env("APP_SETTING", "1"), ""},
		{catalog.Mode{Scope: catalog.PerMethod, Name: "STRESS_LCL_FLDS"}, "needs a Checked build"},
		{catalog.Mode{Scope: catalog.PerMethod, Name: "Bare"}, "no knobs or action"},
		{catalog.Mode{Scope: catalog.PerMethod, CoreCLR: catalog.CoreCLR{Action: "faster"}}, "is not one of dont-inline, "},
	} {
		if got := runtime.Lacks(c.mode); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v lacks %q, want %q", c.mode, got, c.want)
		}
	}
}

// No Checked runtime is at hand, so this shows only what one would be given.
func TestRyuJITsOwnStressPassesToACheckedBuild(t *testing.T) {
	checked := &build{knobs: []string{"JitStress", "JitStressModeNames"}}
	mode := catalog.Mode{Name: "STRESS_LCL_FLDS", Scope: catalog.PerMethod, Weight: 5}
	if reason := checked.lacks(mode); reason != "" {
		t.Error(reason)
	}
	check(t, settings{trial.Command{Env: []string{"DOTNET_JitStress=2"}}}.checkRyuJITStress([]*build{checked}))
	dir := t.TempDir()
	check(t, writeAgentFiles(dir, trial.Stress{Modes: []catalog.Mode{mode}, Drawn: true}))
	if facts, _ := os.ReadFile(filepath.Join(dir, "modes")); string(facts) != "STRESS_LCL_FLDS\tknob\tJitStressModeNames=STRESS_LCL_FLDS\n" {
		t.Errorf("the agent gets %q", facts)
	}
}

func TestStressThatCannotBeAppliedIsAnError(t *testing.T) {
	twins := subject(t, "dotnet8", "twins")
	for name, c := range map[string]struct {
		command trial.Command
		stress  trial.Stress
		want    string
	}{
		"diagnostics off":           {withEnv(twins, "DOTNET_EnableDiagnostics=0"), forcing(t, "MinOpts"), "DOTNET_EnableDiagnostics=0 keeps the agent out"},
		"profilers off":             {withEnv(twins, "COMPlus_EnableDiagnostics_Profiler=0"), forcing(t, "MinOpts"), "keeps the agent out"},
		"no .NET, with no agent":    {wrapped(withEnv(twins, agentOff), "exit 0"), forcing(t, "NoTiering"), "no .NET process reported"},
		"made void, with no agent":  {wrapped(withEnv(twins, agentOff), "export DOTNET_TieredCompilation=0"), forcing(t, "NoTierDelay"), "the command turns tiering off"},
		"turned off by a wrapper":   {wrapped(twins, "export DOTNET_EnableDiagnostics=0"), drawing(t, 0), "no .NET process reported"},
		"no .NET at all":            {wrapped(twins, "exit 0"), forcing(t, "NoTiering"), "no .NET process reported"},
		"another JIT in a wrapper":  {wrapped(twins, "export DOTNET_JitName=libclrjit.so"), drawing(t, 0), "the agent refused a process of .NET 8.0."},
		"unread behind a wrapper":   {wrapped(twins, ""), forcing(t, "RepeatOpts"), "cannot apply RepeatOpts: .NET 8.0."},
		"overridden by a wrapper":   {wrapped(twins, "export DOTNET_TieredCompilation=1"), forcing(t, "NoTiering"), "NoTiering was overridden, so the run proves nothing: the command sets DOTNET_TieredCompilation=1"},
		"overridden, with no agent": {wrapped(withEnv(twins, "DOTNET_EnableDiagnostics=0"), "unset DOTNET_gcServer"), forcing(t, "ServerGC"), "the command changes DOTNET_gcServer"},
		"made void by a wrapper":    {wrapped(twins, "export COMPlus_TieredCompilation=0"), forcing(t, "NoTierDelay"), "the command sets COMPlus_TieredCompilation=0"},
		"made void by the user":     {withEnv(twins, noTiering), forcing(t, "EagerOSR"), "cannot force EagerOSR: you set DOTNET_TieredCompilation=0"},
		"a log that stops growing":  {wrapped(twins, "trap '' XFSZ; ulimit -f 1; export DOTNET_EnableWriteXorExecute=0 DOTNET_ReadyToRun=0"), trial.Stress{}, "log is incomplete"},
		"a log that is cut later":   {wrapped(twins, `trap 'truncate -s 200 "$JITSTRESS_AGENT_DIR/agent.log"' EXIT`), trial.Stress{}, "ends in the middle of a record"},
		"a format in TMPDIR":        {withEnv(twins, "TMPDIR=/tmp/%s%s%s%n"), trial.Stress{}, "because of the % in TMPDIR"},
		"JitStress":                 {withEnv(twins, "DOTNET_JitStress=2"), trial.Stress{}, "DOTNET_JitStress would be ignored"},
		"JitStress and a wrapper":   {wrapped(withEnv(twins, "COMPlus_JitStressRegs=8"), ""), trial.Stress{}, "COMPlus_JitStressRegs would be ignored"},
		"RyuJIT's modes and a wrapper": {wrapped(twins, ""), trial.Stress{Modes: []catalog.Mode{{Name: "STRESS_REGS", Scope: catalog.PerMethod, Weight: 100}}, Drawn: true},
			"no stress was applied (STRESS_REGS: RyuJIT's own stress needs a Checked build"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := try(t, c.command, c.stress)
			wantError(t, err, c.want)
		})
	}
}

func TestUnstressedRunPassesWithoutMetrics(t *testing.T) {
	seen := pass(t, wrapped(subject(t, "dotnet10", "twins"), "export DOTNET_EnableDiagnostics=0"), trial.Stress{})
	wantNote(t, seen, "JIT and GC metrics are missing")
	if _, ok := seen.Metrics[trial.JITSeconds]; ok {
		t.Errorf("metrics: %v", seen.Metrics)
	}
}

func TestChildOnAnotherVersion(t *testing.T) {
	command := subject(t, "dotnet10", "child", testenv.Dotnet(t, "dotnet8"), "twins")
	seen := pass(t, command, forcing(t, "RepeatOpts=Subject:Child", "RepeatOpts=Subject:Ma*", "FewTrackedLocals=Twins:A"))
	want := []selection.Pair{{Method: "Subject:Child", Mode: "RepeatOpts"}, {Method: "Subject:Main", Mode: "RepeatOpts"}, {Method: "Twins:A", Mode: "FewTrackedLocals"}}
	if diff := cmp.Diff(want, seen.Applied); diff != "" {
		t.Error(diff)
	}
	wantNote(t, seen, "the sums of 2 processes")

	// Only the child compiles the twins, and its JIT does not read this knob.
	_, err := try(t, command, forcing(t, "RepeatOpts=Twins:A"))
	wantError(t, err, "reached no method")
}

// install makes the folders of an installation, with empty files.
func install(t *testing.T, versions ...string) (root string) {
	root = t.TempDir()
	for _, version := range versions {
		folder := filepath.Join(root, "shared", "Microsoft.NETCore.App", version)
		check(t, errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, libraryName("coreclr")), nil, 0o600)))
	}
	return root
}

func TestInstalledFollowsTheApplication(t *testing.T) {
	root := install(t, "8.0.9", "8.0.15", "10.0.0-rc.2", "10.0.0", "notes")
	for config, want := range map[string]string{
		`not JSON`: "8.0.15 10.0.0",
		`{"runtimeOptions": {"framework": {"version": "8.0.0"}}}`:                               "8.0.15",
		"\uFEFF" + `{"runtimeOptions": {"frameworks": [{"version": "9.0.0"}]}}`:                 "10.0.0",
		`{"runtimeOptions": {"framework": {"version": "8.0.0"}, "rollForward": "LatestMajor"}}`: "10.0.0",
	} {
		path := filepath.Join(root, "App.runtimeconfig.json")
		check(t, os.WriteFile(path, []byte(config), 0o600))
		var got []string
		for _, folder := range installed(root, trial.Command{}, path) {
			got = append(got, filepath.Base(folder))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %q", config, got, want)
		}
	}
}

func TestNamesAreFoundAcrossChunks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "library")
	for _, name := range []string{"gcServer\x00", "g\x00c\x00S\x00e\x00r\x00v\x00e\x00r\x00\x00\x00"} {
		for before := scanChunk - len(name); before <= scanChunk; before++ {
			check(t, os.WriteFile(path, append(make([]byte, before), name...), 0o600))
			if b := (&build{libraries: []string{path}}); !b.reads("gcServer") || b.reads("gcServe") {
				t.Fatalf("%q at %d is not found, or its prefix is", name, before)
			}
		}
	}
}

func TestReproKeepsOnlySettingsThatMatter(t *testing.T) {
	kept := []string{"COMPlus_TC_QuickJit", "DOTNET_EnableAVX2", "DOTNET_ReadyToRun", "DOTNET_gcServer"}
	dropped := []string{"DOTNET_CLI_HOME", "DOTNET_NUGET_TOKEN", "DOTNET_JitStdOutFile", "DOTNET_ROOT"}
	for _, name := range slices.Concat(kept, dropped) {
		t.Setenv(name, "0")
	}
	got := inherited(true)
	for _, name := range slices.Concat(kept, dropped) {
		if slices.Contains(got, name+"=0") != slices.Contains(kept, name) {
			t.Errorf("%s is wrong in %q", name, got)
		}
	}
}

func TestExportWidensToTheProcess(t *testing.T) {
	stress := trial.Stress{Modes: builtin(t).Modes, Pairs: []selection.Pair{{Mode: "ServerGC"}, {Method: "A:B", Mode: "Optimize"}, {Method: "A:B", Mode: "NoHeadTailMerge"}}}
	launches, err := probe(t, subject(t, "dotnet10")).(engine.Exporter).Export(stress, t.TempDir())
	check(t, err)
	if diff := cmp.Diff([]string{"DOTNET_JitEnableHeadTailMerge=0", noTiering, "DOTNET_gcServer=1"}, launches[0].Env); diff != "" {
		t.Error(diff)
	}
}
