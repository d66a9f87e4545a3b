package stats

import "math"

// ChanceAbove estimates how often a new value like these, which are positive, will exceed a limit
// beyond the largest. It extends their top quarter as a power law (Hill's estimate, allowing for its
// error), which overstates a normal or log-normal tail. No shape of tail makes it over 1 in n+1.
func ChanceAbove(values []float64, limit float64) float64 {
	s := logs(sorted(values))
	n, top := float64(len(s)), len(s)/4
	from, excess := s[len(s)-1-top], 0.0
	for _, v := range s[len(s)-top:] {
		excess += v - from
	}
	chance := float64(top+1) / (n + 1) * math.Pow(1+(math.Log(limit)-from)/excess, -float64(top))
	if math.IsNaN(chance) {
		return 1 / (n + 1)
	}
	return min(chance, 1/(n+1))
}
