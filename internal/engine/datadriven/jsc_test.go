package datadriven_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/engine/datadriven"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open compiles in the foreground, so that the machine's load changes nothing.
func open(t *testing.T, options ...string) *harness.Harness {
	args := slices.Concat([]string{testenv.Program(t, "jsc"), "--useConcurrentJIT=false"}, options, []string{"testdata/work.js"})
	h, err := harness.Open(t.Context(), trial.Command{Args: args, Runtime: "jsc"}, datadriven.Probe)
	check(t, err)
	t.Cleanup(h.Close)
	return h
}

var codeSize = regexp.MustCompile(`into (\d+) bytes`)

// The amount of code shows a mode's effect apart from anything that the driver reads.
// It varies by about 1% between runs, as jsc blinds constants at random.
func TestJSCModesTakeEffect(t *testing.T) {
	h := open(t, "--reportCompileTimes=true")
	run := func(stress trial.Stress) (seen trial.Observation, bytes float64) {
		seen, err := h.Run(t.Context(), harness.Request{Stress: stress, Inspect: func(dir string) error {
			log, err := os.ReadFile(filepath.Join(dir, engine.StderrFile))
			for _, match := range codeSize.FindAllStringSubmatch(string(log), -1) {
				size, _ := strconv.ParseFloat(match[1], 64)
				bytes += size
			}
			return err
		}})
		check(t, err)
		return seen, bytes
	}
	plain, usual := run(trial.Stress{})
	modes, err := catalog.Load("jsc")
	check(t, err)
	var effective []string
	for _, mode := range modes.Modes {
		if reason := h.Runtime.Lacks(mode); reason != "" {
			t.Errorf("%s: %s", mode.Name, reason)
			continue
		}
		seen, bytes := run(trial.Stress{Modes: []catalog.Mode{mode}, Pairs: []selection.Pair{{Mode: mode.Name}}})
		if seen.Outcome != trial.Pass || seen.Stdout.Head != plain.Stdout.Head {
			t.Errorf("%s: %s, with %q", mode.Name, seen.Signature(), seen.Stdout.Head)
		}
		if mode.Weight > 0 && math.Abs(bytes/usual-1) > 0.03 {
			effective = append(effective, mode.Name)
		}
	}
	t.Log(effective)
	if usual == 0 || len(effective) < 10 {
		t.Errorf("only %q changed the %v bytes of code", effective, usual)
	}
}

func TestJSCIsConfined(t *testing.T) {
	h := open(t)
	compiled := func(stress trial.Stress) (optimized, lower []string) {
		seen, err := h.Run(t.Context(), harness.Request{Stress: stress, ListMethods: true})
		check(t, err)
		for _, c := range seen.Compiled {
			if !c.Optimized {
				lower = append(lower, c.Method)
			} else if !c.Inlined && !slices.Contains(optimized, c.Method) {
				optimized = append(optimized, c.Method)
			}
		}
		return optimized, lower
	}
	all, _ := compiled(trial.Stress{})
	namesakes := slices.DeleteFunc(all, func(method string) bool { return method[:2] != "v#" })
	if len(namesakes) != 2 {
		t.Fatalf("the two functions named v are %q", namesakes)
	}
	one := namesakes[1:]
	if optimized, lower := compiled(trial.Stress{Confined: true, Optimized: one}); !slices.Equal(optimized, one) || len(lower) < 2 {
		t.Errorf("with the optimiser kept to %q, it had %q and the baseline compiler %q", one, optimized, lower)
	}
	if optimized, lower := compiled(trial.Stress{Confined: true, AllTiers: true}); len(optimized)+len(lower) > 0 {
		t.Errorf("with every compiler off, there are %q and %q", optimized, lower)
	}
}

func TestJSCCrashesLoseTheirAddresses(t *testing.T) {
	h := open(t)
	for said, want := range map[string]string{
		"\nAt D@12: validation failed: edge->hasResult() (dfg/DFGValidate.cpp:140).\n":                "validation failed: edge->hasResult()",
		"At D@7: validation failed: (node->refCount() = 1) == (count = 2) (dfg/DFGValidate.cpp:9).\n": "validation failed: (node->refCount()",
		"DFG ASSERTION FAILED: Bad use kind\n":                                                        "DFG ASSERTION FAILED: Bad use kind",
		"AIR VALIDATION FAILURE\n    inst.isValidForm()\n":                                            "AIR VALIDATION FAILURE",
	} {
		seen := trial.Observation{ExitCode: -1, Stderr: trial.Output{Head: said}}
		check(t, h.Runtime.Collect(engine.Run{}, &seen))
		if seen.Fatal == nil || seen.Fatal.Cause != want {
			t.Errorf("%q is %v, want %s", said, seen.Fatal, want)
		}
	}
}
