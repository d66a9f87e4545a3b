package ryujit

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

func wantOneTrap(t *testing.T, input string, traps []string, want string) {
	t.Helper()
	if len(traps) != min(len(want), 1) || want != "" && !strings.Contains(traps[0], want) {
		t.Errorf("%s: got %q, want %q", input, traps, want)
	}
}

func TestTrapsOnlyWhereTheyApply(t *testing.T) {
	modes := builtinModes(t, "ryujit")
	for text, want := range map[string]string{
		"JitStress=2":                                "",
		"JitStress=22c":                              "",
		"JitStress=0x10":                             "",
		"JitStress=10":                               "the level is 16; for decimal 10 write a",
		"JitStress=on":                               "the level is 0",
		"JitStress=2x":                               `"x" is ignored`,
		"JitStressRange=1-2, 46637ab3":               "",
		"JitStressRange=0x46637ab3":                  "drop the 0x",
		"JitStressRange=1-0X2":                       "drop the 0x",
		"JitStressRange=1..2":                        `stops reading JitStressRange at "..2"`,
		"JitStressRange=2-1":                         "swap its ends",
		"JitStressRange=" + strings.Repeat("1 ", 51): "more than 50 entries",
		"JitStressModeNamesNot=STRESS_PHYSICAL_PROMOTION":                                  "",
		"JitStressModeNamesNot=STRESS_PHYSICAL_PROMOTION_COST":                             "also selects STRESS_PHYSICAL_PROMOTION",
		"JitStressModeNamesAllow=STRESS_PHYSICAL_PROMOTION_COST STRESS_PHYSICAL_PROMOTION": "",
		"JitStressModeNamesAllow=FOLD":                                                     "start with STRESS_",
		"JitStressModeNames=STRESS_FOLD":                                                   "does not replay",
		"JitStressModeNamesOnly=1":                                                         "does nothing without",
		"JitStressOnly=C:M(int)":                                                           "",
		"JitStressOnly=C:M(int):this":                                                      "matches nothing",
		"DOTNET_JitStress=1;COMPlus_JitStress=2":                                           "COMPlus_JitStress=2 is ignored",
	} {
		wantOneTrap(t, text, Traps(env(t, text), Named(queue), modes, catalog.NameXor), want)
	}
	for name, want := range map[string]string{
		queue:                      "",
		"C:M():int":                "",
		"C:M(int)":                 "JitDisasmSummary",
		"C:M":                      "the full name",
		"C::M():int":               "the full name",
		"C:M():this (FullOpts)":    "more of its line",
		"C:M() [Tier0, IL size=1]": "more of its line",
	} {
		wantOneTrap(t, name, NameTraps(name), want)
	}
}

func TestParseMethod(t *testing.T) {
	for text, want := range map[string]Method{
		"46637ab3": {Hash: 0x46637ab3}, "0x4BCBD54": {Hash: 0x04bcbd54}, "MethodHash=deadbeef": {Hash: 0xdeadbeef}, "Add": Named("Add"),
	} {
		if got, err := ParseMethod(text); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	if _, err := ParseMethod("0x146637ab3"); err == nil {
		t.Error("accepted 33 bits")
	}
}

func TestNarrowKeepsTheMethodsModesAndNoOtherMethods(t *testing.T) {
	modes, settings := builtinModes(t, "ryujit"), env(t, "JitStressModeNamesNot=STRESS_FOLD")
	rapid.Check(t, func(t *rapid.T) {
		scheme := rapid.SampledFrom([]catalog.Scheme{catalog.NameXor, catalog.EnumXor}).Draw(t, "scheme")
		method, level := Method{Hash: rapid.Uint32().Draw(t, "hash")}, rapid.Uint32Min(1).Draw(t, "level")
		before := NewTable(modes, scheme, settings.AtLevel(level), 0)
		after := NewTable(modes, scheme, Narrow(settings.AtLevel(level), method, modes, scheme), 0)
		byLevel := NewTable(modes, scheme, settings, 7).ByLevel(method)
		for i := range modes {
			if on := before.Decide(method, i).Enabled; after.Decide(method, i).Enabled != on || byLevel(level, i) != on {
				t.Fatalf("%s changed", modes[i].Name)
			}
		}
		if after.admits(Method{Hash: method.Hash + 1}) {
			t.Fatal("another method is stressed")
		}
	})
}

func FuzzSettings(f *testing.F) {
	modes := builtinModes(f, "ryujit")
	f.Add(queue, "22c", "1-2,46637ab3-", "*Queue*[*]:P?io*(int)", "STRESS_FOLD STRESS_PHYSICAL_PROMOTION_COST")
	f.Fuzz(func(t *testing.T, typed, level, ranges, only, list string) {
		method, methodErr := ParseMethod(typed)
		settings, err := ParseEnv([]string{Stress + "=" + level, StressRange + "=" + ranges, StressOnly + "=" + only, ModeNames + "=" + list})
		if err != nil || methodErr != nil {
			return
		}
		NameTraps(method.Name)
		Traps(settings, method, modes, catalog.NameXor)
		before := NewTable(modes, catalog.NameXor, settings, 0)
		after := NewTable(modes, catalog.NameXor, Narrow(settings, method, modes, catalog.NameXor), 0)
		for i := range modes {
			if before.Decide(method, i).Enabled != after.Decide(method, i).Enabled {
				t.Fatalf("narrowing changed %s", modes[i].Name)
			}
		}
	})
}
