package catalog

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCallsKnowTheirFunctionWeightAndGuard(t *testing.T) {
	const source = `#ifndef _GUARD_H_
#define _GUARD_H_
static const unsigned local = 12;
GenTree* Compiler::first(int a)
{
#ifdef DEBUG
    if (compStressCompile(STRESS_A, local) || compStressCompile(STRESS_A, SHARED)) {}
#else
    compStressCompile(STRESS_A, 1);
#endif
}
static bool second() { int a = 7, b; b = 1; return compStressCompile(STRESS_A, min(a, 2) * 3); }
#if 0 // off
#ifdef TARGET_ARM
    compStressCompile(STRESS_A, 2);
#endif
#elif defined(TARGET_X86)
    compStressCompile(STRESS_A, 3);
#else
    compStressCompile(STRESS_A, 4);
#endif
class Inline {
    bool ask() { return compStressCompile(STRESS_A, 5); }
};
#endif
`
	want := []Call{
		{Function: "first", Weight: 12, Expression: "local"},
		{Function: "first", Weight: 40, Expression: "SHARED"},
		{Function: "first", Weight: 1, Disabled: true},
		{Function: "second", Weight: Computed, Expression: "min(a,2)*3 after a=7,b;"},
		{Function: "second", Weight: 2, Guard: "defined(TARGET_ARM)", Disabled: true},
		{Function: "second", Weight: 3, Guard: "defined(TARGET_X86)"},
		{Function: "second", Weight: 4, Guard: "!(defined(TARGET_X86))"},
		{Weight: 5},
	}
	if diff := cmp.Diff(want, findCalls([]string{source}, []string{"#define SHARED 40 // percent\n"})["STRESS_A"]); diff != "" {
		t.Error(diff)
	}
}

func TestAStoredCatalogMayHaveRetiredKeys(t *testing.T) {
	if _, err := Parse("f", []byte("[[mode]]\nname = 'a'\nweight = 25\nwas_assumed = 50")); err != nil {
		t.Error(err)
	}
}
