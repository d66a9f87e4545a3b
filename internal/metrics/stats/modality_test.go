package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestModality(t *testing.T) {
	times := func(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }
	for name, test := range map[string]struct {
		values  []float64
		mValue  float64
		several bool
	}{
		"two equal peaks":           {slices.Concat(times(8, 10), times(8, 20)), 4, true},
		"below zero":                {slices.Concat(times(8, -10), times(8, -20)), 4, true},
		"a peak half as tall":       {slices.Concat(times(20, 10), times(10, 20)), 3, true},
		"a valley chance could dig": {slices.Concat(times(10, 10), times(5, 20)), 3, false},
		"peaks 1% apart":            {slices.Concat(times(8, 100), times(8, 101)), 2, false},
		"outliers":                  {slices.Concat(times(20, 10), times(3, 900)), 2, false},
		"too few values":            {slices.Concat(times(7, 10), times(7, 20)), 0, false},
	} {
		if mValue, several := Modality(test.values); mValue != test.mValue || several != test.several {
			t.Errorf("%s: got %v and %v, want %v and %v", name, mValue, several, test.mValue, test.several)
		}
	}
}

func TestModalityIsDefinedAtAnyScale(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 2000 {
		scale, offset := math.Pow(10, float64(rng.IntN(161)-80)), []float64{0, -3, 50, 1e15}[rng.IntN(4)]
		values, levels := make([]float64, minModeSample+rng.IntN(50)), 1+rng.IntN(30)
		for i := range values {
			values[i] = scale * (offset + float64(rng.IntN(levels)))
		}
		if mValue, _ := Modality(values); !(mValue >= 2 && mValue <= 2*float64(len(values))) {
			t.Fatalf("the m-value of %v is %v", values, mValue)
		}
	}
}
