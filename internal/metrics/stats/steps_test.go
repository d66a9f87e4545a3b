package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// nights makes a series of a shape, with 1.5% of noise.
func nights(rng *rand.Rand, n int, shape func(night int) float64) []float64 {
	values := make([]float64, n)
	for night := range values {
		values[night] = shape(night) * math.Exp(0.015*rng.NormFloat64())
	}
	return values
}

func raised(from, to int, ratio float64) func(int) float64 {
	return func(night int) float64 {
		if night >= from && night < to {
			return ratio
		}
		return 1
	}
}

func TestWhatIsAStep(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name                       string
		shape                      func(int) float64
		steps                      []int
		twoLevels, drifts, departs bool
	}{
		{name: "a step", shape: raised(11, 30, 1.12), steps: []int{11}},
		{name: "a step and its revert", shape: raised(8, 20, 1.2), steps: []int{8, 20}},
		{name: "inside the band", shape: raised(15, 30, 1.03)},
		{name: "a bad night", shape: raised(9, 10, 2)},
		{name: "three bad nights", shape: raised(9, 12, 2)},
		{name: "the last night", shape: raised(29, 30, 1.3), departs: true},
		{name: "a drift", shape: func(night int) float64 { return 1 + 0.01*float64(night) }, drifts: true},
		{name: "two levels", shape: func(int) float64 { return 1 + 0.3*float64(rng.IntN(2)) }, twoLevels: true},
		{name: "two levels that each hold", shape: func(night int) float64 { return 1 + 0.3*float64(night/5%2) }, twoLevels: true},
	} {
		course := FindSteps([][]float64{nights(rng, 30, c.shape)}, Tolerance)[0]
		var at []int
		for _, step := range course.Steps {
			at = append(at, step.At)
		}
		if !slices.Equal(at, c.steps) || course.TwoLevels != c.twoLevels || (course.Drift != 0) != c.drifts || (course.Departure != 0) != c.departs {
			t.Errorf("%s: got %+v", c.name, course)
		}
	}
}

func TestStepsInExactCounts(t *testing.T) {
	courses := FindSteps([][]float64{{0, 0, 0, 0, 32, 32, 32, 32}, {24, 24, 24, 24, 0, 0, 0, 0}, {0, 0, 0, 0, 0, 0}, {7, 7, 7, 7, 7}}, Tolerance)
	for i, want := range []float64{math.Inf(1), 0} {
		if steps := courses[i].Steps; len(steps) != 1 || steps[0].At != 4 || steps[0].Ratio != want {
			t.Errorf("got %+v, want a ratio of %v", steps, want)
		}
	}
	if courses[2].Steps != nil || courses[3].Steps != nil {
		t.Errorf("constants gave %+v", courses[2:])
	}
}

func TestAStepsIntervalHoldsItsRatio(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	suite := make([][]float64, 400)
	for i := range suite {
		suite[i] = nights(rng, 30, raised(12, 30, 1.09))
	}
	held := 0
	for _, course := range FindSteps(suite, Tolerance) {
		if s := course.Steps; len(s) == 1 && s[0].Interval.Low <= 1.09 && s[0].Interval.High >= 1.09 {
			held++
		}
	}
	if held < 360 {
		t.Errorf("%d of 400 steps were found with an interval that holds their ratio", held)
	}
}

func TestTheChanceOfATimeoutIsNotUnderstated(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for name, draw := range map[string]func() float64{
		"log-normal": func() float64 { return math.Exp(0.6 * rng.NormFloat64()) },
		"power law":  func() float64 { return math.Exp(0.5 * rng.ExpFloat64()) },
	} {
		var stated, exceeded float64
		for range 4000 {
			values := make([]float64, 132)
			for i := range values {
				values[i] = draw()
			}
			limit := 2 * slices.Max(values[:32])
			stated += 100 * ChanceAbove(values[:32], limit)
			exceeded += float64(len(slices.DeleteFunc(values[32:], func(v float64) bool { return v <= limit })))
		}
		if exceeded > 1.15*stated || exceeded < stated/10 {
			t.Errorf("%s: %v runs exceeded the limit, and %.0f were foretold", name, exceeded, stated)
		}
	}
}
