package coverage

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/corpus"
	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

func modesOf(weights ...float64) []catalog.Mode {
	var modes []catalog.Mode
	for i, weight := range weights {
		modes = append(modes, catalog.Mode{Name: fmt.Sprint("M", i), Weight: weight, Scope: catalog.PerMethod, RyuJITSites: catalog.RyuJITSites{Enum: i + 1}})
	}
	return modes
}

func realMethods(t testing.TB) []string {
	t.Helper()
	methods, err := corpus.Embedded("csc")
	if err != nil {
		t.Fatal(err)
	}
	return methods
}

// isOn decides one mode at a time, with none of this package's short cuts.
func isOn(modes []catalog.Mode, draw Draw, mode int) func(method string) bool {
	xor := ryujit.NewTable(modes[mode:mode+1], draw.Scheme, draw.Settings(), draw.Round)
	own := selection.NewTable([]selection.Mode{modes[mode].Selection()}, draw.Seed, draw.Round)
	return func(method string) bool {
		if modes[mode].Scope == catalog.ProcessWide {
			method = ""
		}
		if draw.Scheme == catalog.XXHash {
			return own.Enabled(hash.MethodKey(method), 0)
		}
		return xor.Decide(ryujit.Named(method), 0).Enabled
	}
}

func drawCase(t *rapid.T, all []string, weights []float64, maxModes int) ([]string, []catalog.Mode, Draw) {
	modes := modesOf(rapid.SliceOfN(rapid.SampledFrom(weights), rapid.IntRange(1, maxModes).Draw(t, "modes"), maxModes).Draw(t, "weights")...)
	for i := range modes {
		modes[i].AfterVarn = i%3 == 2
		if i%5 == 4 {
			modes[i].Scope = catalog.ProcessWide
		}
	}
	methods := all[rapid.IntRange(0, 17_000).Draw(t, "first"):][:rapid.IntRange(1, 130).Draw(t, "methods")]
	return methods, modes, Draw{
		Scheme: rapid.SampledFrom([]catalog.Scheme{catalog.XXHash, catalog.NameXor, catalog.EnumXor}).Draw(t, "scheme"),
		Seed:   rapid.Uint64().Draw(t, "seed"),
		Level:  rapid.SampledFrom([]uint32{0, 1, 2, 0x22c}).Draw(t, "level"),
		Round:  rapid.Uint64Range(0, 300).Draw(t, "round"),
	}
}

func TestCountsAgreeWithSingleDecisions(t *testing.T) {
	all := realMethods(t)
	rapid.Check(t, func(t *rapid.T) {
		methods, modes, draw := drawCase(t, all, []float64{0, 0.01, 5, 50, 99.99, 100}, 70)
		got := analyze(methods, modes, draw, falseAlarm)
		if _, err := json.Marshal([]any{got, got.Phi, got.Covered}); err != nil {
			t.Fatal(err)
		}
		columns, rows := make([][]float64, len(modes)), make([]string, len(methods))
		for m := range modes {
			on, count := isOn(modes, draw, m), 0
			columns[m] = make([]float64, len(methods))
			for i, method := range methods {
				if on(method) {
					columns[m][i], rows[i], count = 1, rows[i]+modes[m].Name, count+1
				}
			}
			if got.Modes[m].Enabled != count {
				t.Fatalf("%+v: want %d enabled", got.Modes[m], count)
			}
		}
		if slices.Sort(rows); got.Combinations != len(slices.Compact(rows)) {
			t.Fatalf("%d combinations is wrong", got.Combinations)
		}
		checkPairs(t, got, columns)
	})
}

func checkPairs(t *rapid.T, got Analysis, columns [][]float64) {
	drawn := func(m int) bool { return got.Modes[m].Scope == catalog.PerMethod && got.Modes[m].Weight > 0 }
	worst, apart := 0.0, 0
	for i := range columns {
		for j := range i {
			want := stat.Correlation(columns[i], columns[j], nil)
			if math.IsNaN(want) {
				want = 0
			}
			if math.Abs(got.Phi[i][j]-want) > 1e-9 {
				t.Fatalf("phi of %d and %d: got %v, want %v", i, j, got.Phi[i][j], want)
			}
			worst = max(worst, math.Abs(want))
			if drawn(i) && drawn(j) && !(stat.Mean(columns[i], columns[j]) > 0) {
				apart++
			}
		}
	}
	if got.NeverMeet != apart || (worst > 0 && math.Abs(got.WorstPair.Phi-worst) > 1e-9) {
		t.Fatalf("%+v: want %d that never meet and a worst phi of %v", got.Summary, apart, worst)
	}
}

func TestRoundsAgreeWithPlayingThem(t *testing.T) {
	all := realMethods(t)
	rapid.Check(t, func(t *rapid.T) {
		methods, modes, draw := drawCase(t, all, []float64{0, 0.5, 5, 33, 50, 100}, 5)
		got := analyze(methods, modes, draw, falseAlarm)
		waiting, total := make([][]string, len(modes)), 0
		for m, mode := range modes {
			if mode.Weight > 0 {
				waiting[m], total = slices.Clone(methods), total+len(methods)
			}
		}
		var want []float64
		draw.Round = 0
		for left := total; left > 0; draw.Round++ {
			left = 0
			for m := range modes {
				waiting[m] = slices.DeleteFunc(waiting[m], isOn(modes, draw, m))
				left += len(waiting[m])
			}
			want = append(want, float64(total-left)/float64(total))
		}
		if !slices.Equal(got.Covered, want) || got.RoundsToCover != len(want) {
			t.Fatalf("%d rounds: %v, want %v", got.RoundsToCover, got.Covered, want)
		}
	})
}

// One in a million cannot be observed, so the same test is run at 1 in 10. It
// has to fail now and then, too, or it would be far weaker than it need be.
func TestFalseAlarmsStayWithinTheBound(t *testing.T) {
	const seeds, alpha = 400, 0.1
	all := realMethods(t)
	for _, c := range []struct {
		methods, atLeast int
		weights          []float64
	}{
		{1, 0, []float64{0.01, 1, 50, 99.99}},
		{3, 0, []float64{0, 100, 50, 50, 50}},
		{200, 0, []float64{0.01, 0.01, 0.5, 0.5, 0.5, 0.5, 99.5, 99.99}},
		{3000, seeds * alpha / 4, []float64{5, 20, 50, 50, 50, 80}},
	} {
		alarms := 0
		for seed := range uint64(seeds) {
			if !analyze(all[:c.methods], modesOf(c.weights...), Draw{Scheme: catalog.XXHash, Seed: seed}, alpha).Sound {
				alarms++
			}
		}
		if alarms > seeds*alpha || alarms < c.atLeast {
			t.Errorf("%d methods at %v: %d alarms in %d", c.methods, c.weights, alarms, seeds)
		}
	}
}

func TestAWrongRateIsBeyondChance(t *testing.T) {
	// RyuJIT's weights are whole numbers, so it gives 1% for 0.25%.
	got := analyze(realMethods(t), modesOf(0.25), Draw{Scheme: catalog.NameXor, Level: 1}, falseAlarm)
	if got.Sound || got.RatesBeyondChance != 1 || !got.Modes[0].BeyondChance {
		t.Errorf("%+v", got)
	}
}
