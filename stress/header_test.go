//go:build unix

package stress_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/internal/modes/protocol"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/stress"
)

// driver is the path of testdata/driver.c, compiled.
type driver string

func TestHeader(t *testing.T) {
	for compiler, language := range map[string][]string{"cc": {"-std=c99"}, "c++": {"-std=c++11", "-x", "c++"}} {
		t.Run(compiler, func(t *testing.T) {
			d := compileDriver(t, compiler, append(language, "-fsanitize=address,undefined", "-fno-sanitize-recover=all")...)
			t.Run("vectors", d.testVectors)
			t.Run("random plans", d.testRandomPlans)
			t.Run("sites and values", d.testSitesAndValues)
			t.Run("declaring", d.testDeclaring)
			t.Run("outside the harness", d.testOutsideTheHarness)
			t.Run("bad plans", d.testBadPlans)
			t.Run("threads and a crash", d.testThreadsAndACrash)
		})
	}
}

func compileDriver(t *testing.T, compiler string, flags ...string) driver {
	path := filepath.Join(t.TempDir(), "driver")
	flags = append(flags, "-O1", "-Wall", "-Wextra", "-Werror", "-pedantic", "-Wconversion", "-Wshadow", "-pthread", "-Iinclude", "-o", path, "testdata/driver.c")
	if output, err := exec.Command(testenv.Program(t, compiler), flags...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return driver(path)
}

func (d driver) run(t rapid.TB, command string, fields ...string) string {
	t.Helper()
	cmd := exec.Command(string(d), command)
	cmd.Stdin = strings.NewReader(strings.Join(append(fields, ""), "\x00"))
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func (d driver) testVectors(t *testing.T) {
	var fields []string
	var want strings.Builder
	for _, v := range readVectors(t) {
		fields = append(fields, v.method, v.mode, fmt.Sprint(v.weight), fmt.Sprint(v.seed), fmt.Sprint(v.round))
		fmt.Fprintf(&want, "%016x %s %016x\n", v.methodKey, digit(v.enabled), v.value)
	}
	for _, weight := range []string{"120", "-1", "0.001", "nan"} {
		fields = append(fields, "f", "m", weight, "1", "0")
		want.WriteString("a weight is not a percentage with at most two decimals\n")
	}
	if diff := cmp.Diff(want.String(), d.run(t, "vectors", fields...)); diff != "" {
		t.Error(diff)
	}
}

func digit(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

type questions struct {
	plan    selection.Plan
	methods []string // sorted
}

// drawQuestions favours short names of awkward characters, so that patterns match.
func drawQuestions(t *rapid.T) questions {
	var plan selection.Plan
	awkward := rapid.StringOfN(rapid.RuneFrom([]rune("aab**\\\t\n\rté")), 0, 5, -1)
	long := rapid.Custom(func(t *rapid.T) string { return strings.Repeat(awkward.Draw(t, "part"), 1500) })
	methods := rapid.SliceOfNDistinct(rapid.OneOf(awkward, awkward, long), 1, 20, rapid.ID).Draw(t, "methods")
	for length := range 100 { // every path through XXH64
		methods = append(methods, strings.Repeat(fmt.Sprint(length, "\xff→"), length)[:length])
	}
	slices.Sort(methods)
	plan.Seed, plan.Round = rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "round")
	points := rapid.OneOf(rapid.IntRange(0, selection.FullPoints), rapid.SampledFrom([]int{0, selection.FullPoints}))
	for i := range rapid.SampledFrom([]int{1, 3, 63, 64, 65, 130}).Draw(t, "modes") {
		name := fmt.Sprint(i, awkward.Draw(t, "name"))
		plan.Modes = append(plan.Modes, selection.Mode{Name: name, Key: strings.Repeat(name, i%9), Points: points.Draw(t, "points")})
	}
	mode := rapid.Map(rapid.SampledFrom(plan.Modes), func(m selection.Mode) string { return m.Name })
	for range rapid.IntRange(0, 20).Draw(t, "rules") {
		plan.Rules = append(plan.Rules, selection.Rule{Mode: mode.Draw(t, "mode"), Pattern: awkward.Draw(t, "pattern"), Force: rapid.Bool().Draw(t, "force")})
	}
	for range rapid.IntRange(0, 40).Draw(t, "pairs") {
		plan.Pairs = append(plan.Pairs, selection.Pair{Mode: mode.Draw(t, "mode"), Method: rapid.SampledFrom(methods).Draw(t, "method")})
	}
	return questions{plan, slices.Compact(methods)}
}

func (d driver) testRandomPlans(t *testing.T) {
	planPath, recordPath := harnessFiles(t)
	// Each plan starts a sanitised process, so there are fewer than rapid.Check would try.
	for seed := range 30 {
		drawn := rapid.Custom(drawQuestions).Example(seed)
		plan, methods := drawn.plan, drawn.methods
		must(t, protocol.WritePlan(planPath, plan))
		must(t, os.RemoveAll(recordPath))
		decider, err := selection.NewDecider(plan)
		must(t, err)
		want := protocol.Records{Processes: 1, Methods: methods, Modes: []string{"typo"}, Metrics: map[string]float64{"jit_seconds": 0.1, "compiled_methods": 3}}
		for _, mode := range plan.Modes {
			want.Modes = append(want.Modes, mode.Name)
		}
		slices.Sort(want.Modes)
		var decisions strings.Builder
		for _, method := range methods {
			for i, mode := range plan.Modes {
				on := decider.Enabled(method, i)
				if decisions.WriteString(digit(on)); on {
					want.Applied = append(want.Applied, selection.Pair{Method: method, Mode: mode.Name})
				}
			}
			decisions.WriteString("\n")
		}
		slices.SortFunc(want.Applied, selection.ComparePairs)

		if diff := cmp.Diff(decisions.String(), d.run(t, "plan", methods...)); diff != "" {
			t.Fatal(diff)
		}
		got, err := protocol.ReadRecords(recordPath)
		must(t, err)
		if !slices.Equal(got.Applied, want.Applied) || !cmp.Equal(want, got, cmpopts.IgnoreFields(want, "Applied")) {
			t.Fatal(cmp.Diff(want, got))
		}
		if lines, facts := countLines(t, recordPath), 5+len(want.Modes)+len(methods)+len(want.Applied); lines != facts {
			t.Fatalf("%d facts took %d lines", facts, lines)
		}
	}
}

func (d driver) testOutsideTheHarness(t *testing.T) {
	t.Setenv(protocol.PlanVariable, "")
	t.Setenv(protocol.RecordVariable, "")
	if got := d.run(t, "plan", "f"); got != "\n" {
		t.Errorf("got %q, want no modes", got)
	}
}

func (d driver) testBadPlans(t *testing.T) {
	forEachBadPlan(t, func(t *testing.T) {
		if got := d.run(t, "plan", "f"); !strings.HasPrefix(got, "error: ") {
			t.Errorf("got %q, want an error", got)
		}
	})
}

// Two processes of four threads each share one record file.
func (d driver) testThreadsAndACrash(t *testing.T) {
	const count = 20000 // enough to fill the first three tables of what was recorded
	mode := stress.Mode{Name: "m", Weight: 30}
	planPath, recordPath := harnessFiles(t)
	must(t, protocol.WritePlan(planPath, planOf(mode)))
	process := fmt.Sprintf("'%s' threads %d", d, count)
	output, _ := exec.Command("sh", "-c", "ulimit -c 0; "+process+" & "+process+"; wait").CombinedOutput()

	got, err := protocol.ReadRecords(recordPath)
	must(t, err)
	selector := mustNew(t, 0, 0, mode)
	want := slices.DeleteFunc(numbered(count), func(method string) bool { return !selector.Enabled(method, "m") })
	if got.Processes != 2 || len(got.Methods) != count || len(got.Applied) != len(want) {
		t.Fatalf("%d processes recorded %d methods and %d pairs, want %d pairs\n%s", got.Processes, len(got.Methods), len(got.Applied), len(want), output)
	}
	// Threads that race for a fact may each write it, but none writes it twice.
	if lines, most := countLines(t, recordPath), 2+2*4*(1+count+len(want)); lines > most {
		t.Errorf("%d lines are over %d", lines, most)
	}
}
