package stats

// Steadiness says how well a metric repeats from run to run.
type Steadiness string

// The degrees of steadiness.
const (
	Exact    Steadiness = "exact"    // every value is the same
	Stable   Steadiness = "stable"   // the spread is within Tolerance
	Noisy    Steadiness = "noisy"    // the spread is wider
	Drifting Steadiness = "drifting" // later runs differ from earlier ones
)

const (
	// Tolerance is the spread, and the drift, that still counts as stable.
	Tolerance = 0.05
	// Strict is the level for side remarks such as drift. A report makes about
	// ten of them, so together they keep to Alpha.
	Strict = Alpha / 10
)

// Steady judges at least two values, given in the order measured. With
// Drifting it also returns the drift: how far the median of the last third
// lies above that of the first, as a share of the overall median.
func Steady(values []float64) (Steadiness, float64) {
	sum := Summarize(values)
	if sum.Min == sum.Max {
		return Exact, 0
	}
	order := make([]float64, len(values))
	for i := range order {
		order[i] = float64(i)
	}
	if _, p := Correlate(order, values); p <= Strict {
		third := len(values) / 3
		drift := (Median(values[len(values)-third:]) - Median(values[:third])) / sum.scale()
		if drift > Tolerance || drift < -Tolerance {
			return Drifting, drift
		}
	}
	if sum.Spread() <= Tolerance {
		return Stable, 0
	}
	return Noisy, 0
}
