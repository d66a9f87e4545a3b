package coverage

import (
	"math"
	"math/big"
	"testing"
)

func choose(n, k int) *big.Rat {
	if k < 0 || k > n {
		return new(big.Rat)
	}
	return new(big.Rat).SetInt(new(big.Int).Binomial(int64(n), int64(k)))
}

// exactTail adds up, in fractions, the side of the mean that k is on.
func exactTail(k, n int, below bool, probability func(k int) *big.Rat) float64 {
	from, to, sum := k, n, new(big.Rat)
	if below {
		from, to = 0, k
	}
	for i := from; i <= to; i++ {
		sum.Add(sum, probability(i))
	}
	tail, _ := sum.Float64()
	return tail
}

func TestBinomialTailIsExact(t *testing.T) {
	for _, n := range []int{1, 2, 7, 40} {
		for _, points := range []int64{0, 1, 500, 5000, 9999, 10000} {
			for k := range n + 1 {
				want := exactTail(k, n, int64(k)*10000 < int64(n)*points, func(k int) *big.Rat {
					p := choose(n, k)
					for i := range n {
						factor := 10000 - points
						if i < k {
							factor = points
						}
						p.Mul(p, big.NewRat(factor, 10000))
					}
					return p
				})
				if got := binomialTail(k, n, float64(points)/10000); !(math.Abs(got-want) <= 1e-9*want) {
					t.Errorf("%d of %d at %d points: got %g, want %g", k, n, points, got, want)
				}
			}
		}
	}
}

func TestHypergeometricTailIsExact(t *testing.T) {
	const n = 24
	for a := 1; a < n; a++ {
		for b := 1; b < n; b++ {
			for k := max(0, a+b-n); k <= min(a, b); k++ {
				want := exactTail(k, n, k*n < a*b, func(k int) *big.Rat {
					p := choose(b, k)
					return p.Quo(p.Mul(p, choose(n-b, a-k)), choose(n, a))
				})
				if got := hypergeometricTail(k, a, b, n); !(math.Abs(got-want) <= 1e-9*want) {
					t.Errorf("%d shared by %d and %d: got %g, want %g", k, a, b, got, want)
				}
			}
		}
	}
}

// Six standard deviations out, a count this large is close to normal.
func TestTailsOfLargeCounts(t *testing.T) {
	want := math.Erfc(6/math.Sqrt2) / 2
	for name, got := range map[string]float64{
		"rate above": binomialTail(503_000, 1_000_000, 0.5),
		"rate below": binomialTail(497_000, 1_000_000, 0.5),
		"pair above": hypergeometricTail(251_500, 500_000, 500_000, 1_000_000),
		"pair below": hypergeometricTail(248_500, 500_000, 500_000, 1_000_000),
	} {
		if !(math.Abs(got/want-1) < 0.02) {
			t.Errorf("%s: got %g, want about %g", name, got, want)
		}
	}
}
