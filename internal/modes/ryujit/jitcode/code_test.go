package jitcode

import (
	_ "embed"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

//go:embed testdata/compiler.cpp
var jit string

func read(sources ...string) Code {
	var code Code
	for _, source := range sources {
		code.Add(source)
	}
	return code
}

func edited(t *testing.T, old, now string) string {
	t.Helper()
	if !strings.Contains(jit, old) {
		t.Fatalf("the source has no %q", old)
	}
	return strings.Replace(jit, old, now, 1)
}

func TestFindsOnlyWhatDecides(t *testing.T) {
	code := read("#define MAX_STRESS_WEIGHT \\\n 100 // percent\nbool compStressCompile(compStressArea a, unsigned w);",
		"inline bool Compiler::compStressCompile(compStressArea a, unsigned w) { return false; }", jit)
	var names []string
	for _, definition := range code {
		names = append(names, definition.Name)
	}
	if want := []string{helper, modeHash, methodHash, maxWeight}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
	want := []string{"unsigned Compiler::Info::compMethodHash() const {", "  return HashStringA(compFullName);", "}"}
	if diff := cmp.Diff(want, code.Lines(methodHash)); diff != "" {
		t.Error(diff)
	}
	if differences := code.Recognize(); differences != nil || code.Salt() != NameHash {
		t.Errorf("got %q and salt %v", differences, code.Salt())
	}
}

func TestCommentsAndSpacingChangeNothing(t *testing.T) {
	for _, source := range []string{
		strings.ReplaceAll(jit, "\n", "\r\n"),
		strings.ReplaceAll(jit, "    ", "\t"),
		strings.ReplaceAll(jit, " ^ ", "^"),
		strings.ReplaceAll(jit, " && ", " // isn't { closed\n&& /* caf\xe9 } */"),
		strings.ReplaceAll(jit, "(which", " (\n which"),
	} {
		if diff := cmp.Diff(read(jit), read(source)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestRewordedCodeIsPinnedApartAndStillKnown(t *testing.T) {
	for old, now := range map[string]string{
		"(level == 0 || percent == 0) return false;": "((level == 0) || (percent == 0)) { JITDUMP(\"off\"); return (false); }",
		"strstr(banned, spelling)":                   "u16_strstr(banned, s_compStressModeNamesW[which])",
		"int level = getJitStressLevel();":           "const int level = getJitStressLevel(); assert(level >= 0);",
		"known[which];":                              "(unsigned)known[static_cast<int>(which)];",
		"!compAllowStress":                           "!bRangeAllowStress",
	} {
		code := read(edited(t, old, now))
		if differences := code.Recognize(); differences != nil || cmp.Equal(code, read(jit)) {
			t.Errorf("%s: got %q", now, differences)
		}
	}
}

func TestEnumXorIsKnown(t *testing.T) {
	for _, salt := range []string{"which", "(unsigned)which"} {
		code := read(edited(t, "compStressAreaHash(which) ^", salt+" ^"))
		if differences := code.Recognize(); differences != nil || code.Salt() != EnumValue {
			t.Errorf("%s: got %q and salt %v", salt, differences, code.Salt())
		}
	}
}

func TestOtherCodeIsNotKnown(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"^ level;", "+ level;", "compStressCompileHelper has `return mixed % MAX_STRESS_WEIGHT < percent;`"},
		{"< percent;", "<= percent;", "<= percent"},
		{"unsigned mixed", "uint8_t mixed", "has `uint8_t mixed"},
		{"    return mixed", "mixed ^= mixed >> 16; return mixed", "compStressCompileHelper has"},
		{"level == 2", "level >= 2", "level >= 2"},
		{"level == 0 || percent", "level == 0 && percent", "level == 0 && percent"},
		{"if (!compAllowStress) return false;", "", "lacks the test of JitStressRange"},
		{"    int level", "if (!compAllowStress) return false; int level", "in another place"},
		{"    int level", "#ifdef TARGET_ARM\n int level", "#ifdef TARGET_ARM"},
		{"salt = HashStringA(s_compStressModeNames[which])", "salt = which", "compStressAreaHash has `if (salt == 0) salt = which;`"},
		{"HashStringA(compFullName)", "HashStringA(compMethodName)", "compMethodHash has"},
		{"Info::compMethodHash", "Info::otherHash", "compMethodHash was not found"},
		{"::compStressCompileHelper", "::decide", "compStressCompileHelper was not found"},
		{"// Neither", "#define MAX_STRESS_WEIGHT 128\n//", "MAX_STRESS_WEIGHT is not 100"},
		{"// Neither", "const char* s_compStressModeNames[N] = {\n#define STRESS_MODE(m) #m,\nSTRESS_MODES };//", "does not start its names"},
		{"// Neither", "ULONG HashStringA(LPCSTR s) { return fnv(s); }//", "HashStringA has `return fnv(s);`"},
		{"// Neither", "bool compStressCompile(A a, unsigned w) { return compStressCompileHelper(a, w); }//", "lacks an inlinee's use"},
	} {
		if got := strings.Join(read(edited(t, c.old, c.now)).Recognize(), "\n"); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.now, got, c.want)
		}
	}
}

func FuzzCode(f *testing.F) {
	f.Add(jit)
	f.Add("bool compStressCompileHelper(a, b) { if (x) static int [; else while ( static_cast<int")
	f.Fuzz(func(t *testing.T, source string) {
		code := read(source)
		if code.Lines(helper) == nil && len(code.Recognize()) == 0 {
			t.Error("code with no helper is known")
		}
		code.Recognize()
	})
}
