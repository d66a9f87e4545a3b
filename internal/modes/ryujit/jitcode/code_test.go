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

func TestEveryEditIsPinnedAndTheRollIsRead(t *testing.T) {
	for _, c := range []struct {
		old, now      string
		known, byName bool
	}{
		{"level == 2", "level >= 2", true, true},
		{"    int level", "#ifdef TARGET_ARM\n int level", true, true},
		{"HashStringA(compFullName)", "HashStringA(compMethodName)", true, true},
		{"= info.compMethodHash() ^ compStressAreaHash(which) ^ level;", "= (info.compMethodHash() ^ compStressAreaHash(which) ^ level) % 100;", true, true},
		{"compStressAreaHash(which) ^", "which ^", true, false},
		{"compStressAreaHash(which) ^", "(unsigned)which ^", true, false},
		{"^ level;", "+ level;", false, false},
		{"^ level;", "^ level ^ 7;", false, false},
		{"::compStressCompileHelper", "::decide", false, false},
	} {
		code := read(edited(t, c.old, c.now))
		if known, byName := code.Roll(); known != c.known || byName != c.byName || cmp.Equal(code, read(jit)) {
			t.Errorf("%s: known is %v, and byName %v", c.now, known, byName)
		}
	}
}

func FuzzCode(f *testing.F) {
	f.Add(jit)
	f.Add("bool compStressCompileHelper(a, b) { if (x) static int [; else while ( static_cast<int")
	f.Fuzz(func(t *testing.T, source string) {
		code := read(source)
		if known, _ := code.Roll(); known && !code.Decides() {
			t.Error("a roll was found outside the deciding code")
		}
	})
}
