package blame

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/trial"
)

// standIn is a JIT with a bug that needs some modes on in each of some methods.
type standIn struct {
	methods  []uint32
	modes    []string
	noAllow  bool    // it is from before .NET 9
	decimal  bool    // it is from before .NET 5
	passRate float64 // of runs that should fail
}

var everyMode = []string{"STRESS_FOLD", "STRESS_MIN_OPTS", "STRESS_PHYSICAL_PROMOTION_COST", "STRESS_PHYSICAL_PROMOTION", "STRESS_EMITTER"}

// Run starts nothing, since each case knows from its settings whether it fails.
func (standIn) Run(context.Context, trial.Command, harness.Request) (trial.Observation, error) {
	return trial.Observation{}, nil
}

func (j standIn) reduce(t *testing.T, env string, asserted ...uint32) (answer Answer, runs int, err error) {
	t.Helper()
	var modes []catalog.Mode
	for _, name := range j.modes {
		modes = append(modes, catalog.Mode{Name: name, Weight: 100})
	}
	luck := rand.New(rand.NewPCG(1, 2))
	s := search{oracle: lab.New(nil, lab.Options{Deterministic: j.passRate == 0, Runner: j}, lab.Journal{}), Answer: Answer{Settings: SettingsOf(strings.Split(env, ";"))}}
	fails := func(settings ryujit.Settings) bool {
		runs++
		if j.noAllow {
			settings = settings.Override(ryujit.Setting{Name: "JitStressModeNamesAllow"})
		}
		if text := settings.Value(ryujit.StressRange); j.decimal && text != "" {
			if strings.ContainsAny(text, "abcdef") {
				return false
			}
			settings = settings.Within(settings.Ranges(true), false)
		}
		table := ryujit.NewTable(modes, catalog.NameXor, settings, 0)
		for _, hash := range j.methods {
			for i := range modes {
				if !table.Decide(ryujit.Method{Hash: hash}, i).Enabled {
					return false
				}
			}
		}
		return luck.Float64() >= j.passRate
	}
	s.caseOf = func(settings ryujit.Settings) lab.Case {
		return lab.Case{}.KnownBy(func(trial.Observation) bool { return fails(settings) })
	}
	err = s.run(t.Context(), asserted, everyMode)
	return s.Answer, runs, err
}

func TestFindsTheMethodsAndModes(t *testing.T) {
	const stress = "DOTNET_JitStress=2"
	fold := []string{"STRESS_FOLD"}
	for name, c := range map[string]struct {
		jit       standIn
		env       string
		asserted  []uint32
		wantRange string
		mostRuns  int
	}{
		"the asserting method":   {standIn{methods: []uint32{0x46637ab3}, modes: fold}, stress, []uint32{0x46637ab3}, "46637ab3", 30},
		"another than asserts":   {standIn{methods: []uint32{0x46637ab3}, modes: fold}, stress, []uint32{7}, "46637ab3", 80},
		"the ends of the range":  {standIn{methods: []uint32{0, 0xffffffff}, modes: fold}, stress, nil, "00000000 ffffffff", 130},
		"two modes":              {standIn{methods: []uint32{9}, modes: []string{"STRESS_EMITTER", "STRESS_MIN_OPTS"}}, stress, nil, "00000009", 90},
		"a name inside another":  {standIn{methods: []uint32{9}, modes: []string{"STRESS_PHYSICAL_PROMOTION"}}, stress, nil, "00000009", 80},
		"no list of the allowed": {standIn{methods: []uint32{9}, modes: fold, noAllow: true}, "COMPlus_JitStress=1", nil, "00000009", 80},
		"a range that was given": {standIn{methods: []uint32{0x105}, modes: fold}, stress + ";DOTNET_JitStressRange=100-1ff 5-4", nil, "00000105", 45},
		"modes that were forced": {standIn{methods: []uint32{9}, modes: fold}, "DOTNET_JitStressModeNames=STRESS_FOLD STRESS_EMITTER", nil, "00000009", 80},
		"ranges in decimal":      {standIn{methods: []uint32{0xdeadbeef}, modes: fold, noAllow: true, decimal: true}, "COMPlus_JitStress=60", nil, "3735928559", 80},
		"one given in decimal":   {standIn{methods: []uint32{105}, modes: fold, noAllow: true, decimal: true}, "COMPlus_JitStress=60;COMPlus_JitStressRange=100-199", nil, "105", 45},
		"flaky":                  {standIn{methods: []uint32{0xdeadbeef}, modes: fold, passRate: 0.5}, stress, nil, "deadbeef", 400},
	} {
		answer, runs, err := c.jit.reduce(t, c.env, c.asserted...)
		if got := answer.Settings.Value(ryujit.StressRange); err != nil || !answer.Minimal || got != c.wantRange || !slices.Equal(answer.Modes, c.jit.modes) || runs > c.mostRuns {
			t.Errorf("%s: got %q and %v in %d runs, %v", name, got, answer.Modes, runs, err)
		}
	}
}

func TestBlamesNothingThatIsInnocent(t *testing.T) {
	for _, passRate := range []float64{0, 0.7} {
		if answer, _, err := (standIn{passRate: passRate}).reduce(t, "DOTNET_JitStress=2", 9); !errors.Is(err, ErrFailsAnyway) {
			t.Errorf("a failure that needs no stress gave %+v, %v", answer, err)
		}
	}
	answer, _, err := standIn{methods: []uint32{9}, modes: []string{"STRESS_BRAND_NEW"}}.reduce(t, "DOTNET_JitStress=2")
	if !errors.Is(err, ErrUnknownMode) || answer.Modes != nil || answer.Settings.Value(ryujit.StressRange) != "00000009" {
		t.Errorf("a mode that no list has gave %+v, %v", answer, err)
	}
}

func TestInheritedVariablesAreEmptied(t *testing.T) {
	given := SettingsOf([]string{"PATH=/bin", "DOTNET_ROOT=/x", "JitStress=9", "COMPlus_JitStress=1", "DOTNET_JitStress=2", "DOTNET_TieredCompilation=0"})
	want := []string{"COMPlus_JitStress=", "DOTNET_JitStress=0", "DOTNET_TieredCompilation=0"}
	if got := variables(given.WithoutModes(), given); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
