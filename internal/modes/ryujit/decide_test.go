package ryujit

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// queue is the method of dotnet/runtime#105669, whose hash is 46637ab3.
const queue = "System.Collections.Tests.PriorityQueue_Generic_Tests`2[System.__Canon,System.__Canon]:PriorityQueue_Peek_ShouldReturnMinimalElement(int):this"

func builtinModes(t testing.TB, name string) []catalog.Mode {
	t.Helper()
	c, err := catalog.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return c.Modes
}

// env reads settings that are separated by semicolons.
func env(t testing.TB, text string) Settings {
	t.Helper()
	settings, err := ParseEnv(strings.Split(text, ";"))
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func indexOf(modes []catalog.Mode, name string) int {
	return slices.IndexFunc(modes, func(m catalog.Mode) bool { return m.Name == "STRESS_"+name })
}

func TestHashesOfPublicReports(t *testing.T) {
	text, err := os.ReadFile("testdata/method-hashes.tsv")
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	if len(rows) != 22 {
		t.Fatalf("%d rows", len(rows))
	}
	for _, row := range rows {
		fields := strings.Split(row, "\t")
		if got := fmt.Sprintf("0x%08x", Hash(fields[0])); got != fields[1] {
			t.Errorf("%s: got %s, want %s", fields[0], got, fields[1])
		}
	}
}

func TestHashReadsBytesAsSigned(t *testing.T) {
	want := uint32(5381*33) ^ 0xffffffc3
	want = want*33 ^ 0xffffffa9
	if Hash("é") != want {
		t.Errorf("got %x, want %x", Hash("é"), want)
	}
}

func TestKnownCulprits(t *testing.T) {
	for _, known := range []struct {
		list   string
		scheme catalog.Scheme
		hash   uint32
		level  string
		roll   uint32
	}{
		{"ryujit", catalog.NameXor, 0x46637ab3, "22c", 4},
		{"ryujit-2023", catalog.EnumXor, 0x6fc0181f, "281", 1},
	} {
		modes := builtinModes(t, known.list)
		got := NewTable(modes, known.scheme, env(t, "JitStress="+known.level), 0).Decide(Method{Hash: known.hash}, indexOf(modes, "LCL_FLDS"))
		if !got.Enabled || got.Roll != known.roll {
			t.Errorf("%+v: got %+v", known, got)
		}
	}
}

func TestEveryStep(t *testing.T) {
	modes := builtinModes(t, "ryujit")
	for _, c := range []struct {
		env, mode string
		step      Step
		on        bool
	}{
		{"JitStressRange=46637ab3", "LCL_FLDS", Rolled, true},
		{"JitStressRange=1,2 40000000-", "LCL_FLDS", Rolled, true},
		{"JitStressRange=0 - 46637AB3", "LCL_FLDS", Rolled, true},
		{"JitStressRange=0-46637ab2", "LCL_FLDS", OutsideRange, false},
		{"JitStressRange=0x46637ab3", "LCL_FLDS", OutsideRange, false},
		{"JitStressRange=46637ab3,0x5", "LCL_FLDS", Rolled, true},
		{"JitStressRange=" + strings.Repeat("1,", 49) + "46637ab3", "LCL_FLDS", Rolled, true},
		{"JitStressRange=" + strings.Repeat("1,", 50) + "46637ab3", "LCL_FLDS", OutsideRange, false},
		{"JitStressRange=1;JitStressModeNames=STRESS_FOLD", "FOLD", OutsideRange, false},
		{"JitStressOnly=Main", "LCL_FLDS", NotInOnly, false},
		{"JitStressOnly=Main *Peek*", "LCL_FLDS", Rolled, true},
		{"JitStressModeNamesNot=STRESS_FOLD;JitStressModeNames=STRESS_FOLD", "FOLD", Denied, false},
		{"JitStressModeNamesNot=LCL_FLDS", "LCL_FLDS", Rolled, true},
		{"JitStressModeNamesAllow=STRESS_LCL_FLDS;JitStressModeNames=STRESS_FOLD", "FOLD", NotAllowed, false},
		{"JitStressModeNamesAllow=STRESS_LCL_FLDS", "LCL_FLDS", Rolled, true},
		{"JitStress=0;JitStressModeNames=STRESS_FORCE_INLINE", "FORCE_INLINE", Listed, true},
		{"JitStressModeNames=STRESS_PHYSICAL_PROMOTION_COST", "PHYSICAL_PROMOTION", Listed, true},
		{"JitStressModeNames=STRESS_FOLD", "LCL_FLDS", Rolled, true},
		{"JitStressModeNames=STRESS_FOLD;JitStressModeNamesOnly=1", "LCL_FLDS", Unlisted, false},
		{"JitStressModeNamesOnly=1", "LCL_FLDS", Rolled, true},
		{"JitStress=0", "MAKE_CSE", LevelZero, false},
		{"JitStress=2", "GENERIC_CHECK", WeightZero, false},
		{"JitStress=2", "CHK_REIMPORT", CheckAll, true},
		{"JitStress=2", "MAKE_CSE", WeightFull, true},
		{"JitStress=22d", "LCL_FLDS", Rolled, false},
	} {
		got := NewTable(modes, catalog.NameXor, env(t, "JitStress=22c;"+c.env), 0).Decide(Named(queue), indexOf(modes, c.mode))
		if got.Step != c.step || got.Enabled != c.on {
			t.Errorf("%s: %s is %+v, want %s, %v", c.env, c.mode, got, c.step, c.on)
		}
	}
}

func TestLevels(t *testing.T) {
	for text, want := range map[string]uint32{
		"DOTNET_JitStress=22c":                   0x22c,
		"dotnet_jitstress=0X10 junk":             0x10,
		"JitStress=0x":                           0,
		"JitStress=random":                       0,
		"JitStress=100000000":                    0,
		"JitStress=-1":                           0xffffffff,
		"DOTNET_JitStress=1;COMPlus_JitStress=2": 1,
		"DOTNET_JitStress=;COMPlus_JitStress=2":  2,
		"DOTNET_JitStress=1;DOTNET_JITSTRESS=5":  5,
	} {
		if got := env(t, text).Level(0); got != want {
			t.Errorf("%s: got %x, want %x", text, got, want)
		}
	}
	if settings := env(t, "JitStress=22c"); settings.Level(1) != 3 || settings.Level(2) != 4 {
		t.Error("later rounds are not levels 3, 4")
	}
}

func TestMethodSets(t *testing.T) {
	const name = "Ns.List`1[int]:Add[ubyte](int[],long):bool:this"
	for glob, want := range map[string]bool{
		"Add": true, "add": false, "A?d": true, "Ad": false, "*": true, "*d*d*d": false, "Remove  Add": true,
		"Ns.List`1:Add": true, "List`1:Add": false, "*List*:*": true, "Ns.List`1[int]:Add": true, "Ns.List`1[long]:Add": false,
		"Add[ubyte]": true, "Add(int[],long)": true, "Add(int)": false, "Lib!Ns.*:Add(*)": true,
		"Ns.List`1[int]:Add[ubyte](int[],long)": true, name: false,
	} {
		if inMethodSet(glob, name) != want {
			t.Errorf("%s: want %v", glob, want)
		}
	}
}

func TestBlockAgreesWithDecide(t *testing.T) {
	modes := slices.Concat(builtinModes(t, "ryujit"), builtinModes(t, "ryujit-2023"))
	settings := env(t, "JitStress=2")
	rapid.Check(t, func(t *rapid.T) {
		scheme := rapid.SampledFrom([]catalog.Scheme{catalog.NameXor, catalog.EnumXor}).Draw(t, "scheme")
		table := NewTable(modes, scheme, settings, rapid.Uint64Range(0, 5).Draw(t, "round"))
		hash := rapid.Uint32().Draw(t, "hash")
		for i := range modes {
			if table.Block(hash, i/64)>>(i%64)&1 == 1 != table.Decide(Method{Hash: hash}, i).Enabled {
				t.Fatalf("mode %d differs", i)
			}
		}
	})
}

func BenchmarkBlock(b *testing.B) {
	table := NewTable(builtinModes(b, "ryujit"), catalog.NameXor, env(b, "JitStress=1"), 0)
	for hash := uint32(0); b.Loop(); hash += 0x9e3779b9 {
		table.Block(hash, 0)
	}
}
