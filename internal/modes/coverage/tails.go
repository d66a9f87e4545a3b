package coverage

import "math"

// The tails are summed exactly, because the counts that matter here are often
// near 0, where a normal approximation is wrong by many orders of magnitude.

// binomialTail is the probability that a count of n methods, each chosen with
// probability p, is at least as far out as k on k's side of the mean.
func binomialTail(k, n int, p float64) float64 {
	switch {
	case (p == 0 && k == 0) || (p == 1 && k == n):
		return 1
	case p == 0 || p == 1:
		return 0
	case float64(k) < float64(n)*p:
		k, p = n-k, 1-p
	}
	first := logChoose(n, k) + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p)
	return sumTail(first, k, func(k float64) float64 { return (float64(n) - k) / (k + 1) * p / (1 - p) })
}

// hypergeometricTail is the same for the k methods that two sets share, when a
// and b of n methods are chosen independently: Fisher's exact test.
func hypergeometricTail(k, a, b, n int) float64 {
	if float64(k)*float64(n) < float64(a)*float64(b) {
		k, b = a-k, n-b
	}
	first := logChoose(b, k) + logChoose(n-b, a-k) - logChoose(n, a)
	return sumTail(first, k, func(k float64) float64 {
		return (float64(a) - k) * (float64(b) - k) / ((k + 1) * (float64(n-a-b) + k + 1))
	})
}

// sumTail adds up falling probabilities from k upwards, given the logarithm of
// the first and the ratio of each to the one before.
func sumTail(logFirst float64, k int, ratio func(k float64) float64) float64 {
	sum := 0.0
	for term := 1.0; term > sum*1e-12; k++ {
		sum += term
		term *= ratio(float64(k))
	}
	return sum * math.Exp(logFirst)
}

func logChoose(n, k int) float64 {
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n) + 1)
	return value
}
