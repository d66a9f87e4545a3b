package minimize

import (
	"math"
	"slices"
	"sort"
)

const (
	// strayRate is the chance allowed for a failure of a set that should pass,
	// until a control shows a higher one.
	strayRate = 0.002
	// negligible is a weight too small to bear on the choice of a probe.
	negligible = 1e-6
)

// A lengthPrior says where the shortest sufficient prefix of n items is
// expected to end. Length n+1 stands for "no prefix is sufficient".
type lengthPrior struct {
	n           int
	empty, none float64 // the chances of lengths 0 and n+1
}

// upTo is the weight of the lengths from 0 to length. Most of it is spread
// evenly. Some leans to the front, where callers put their suspects, and some
// to the back, next to the last culprit.
func (p lengthPrior) upTo(length int) float64 {
	const lean = 0.1
	switch {
	case length < 0:
		return 0
	case length == 0:
		return p.empty
	case length > p.n:
		return p.upTo(p.n) + p.none
	}
	n, l := float64(p.n), float64(length)
	front, back := math.Log1p(l)/math.Log1p(n), 1-math.Log1p(n-l)/math.Log1p(n)
	return p.empty + (1-p.empty-p.none)*((1-2*lean)*l/n+lean*(front+back))
}

// A span is a range of lengths that no probe has told apart.
type span struct {
	first, last int
	weights     rates // the joint probability of this span and each rate
}

// A posterior is what one stage believes about the length of the shortest
// sufficient prefix, and about the rate at which failing sets fail.
type posterior struct {
	goal       goal
	prior      lengthPrior
	background float64 // the failure rate of the other sets
	spans      []span  // ascending, with weights that sum to 1
}

func newPosterior(g goal, prior lengthPrior, rate rates, background float64) *posterior {
	return &posterior{g, prior, background, []span{{0, prior.n + 1, rate}}}
}

// share is the part of a span's weight that lies on the lengths up to length.
func (p *posterior) share(s *span, length int) float64 {
	switch {
	case length < s.first:
		return 0
	case length >= s.last:
		return 1
	}
	below := p.prior.upTo(s.first - 1)
	return (p.prior.upTo(length) - below) / (p.prior.upTo(s.last) - below)
}

// observe takes in the outcome of a run of the prefix of this length.
func (p *posterior) observe(length int, failed bool) {
	p.split(length)
	total := 0.0
	for i := range p.spans {
		s := &p.spans[i]
		if p.goal.fails(s.last <= length) {
			s.weights = s.weights.given(failed)
		} else {
			s.weights = s.weights.times(chance(failed, p.background))
		}
		total += s.weights.total()
	}
	for i := range p.spans {
		p.spans[i].weights = p.spans[i].weights.times(1 / total)
	}
}

// split makes length the last of its span.
func (p *posterior) split(length int) {
	i := sort.Search(len(p.spans), func(i int) bool { return p.spans[i].last >= length })
	lower, upper := p.spans[i], p.spans[i]
	if lower.last == length {
		return
	}
	share := p.share(&lower, length)
	lower.last, upper.first = length, length+1
	lower.weights, upper.weights = lower.weights.times(share), upper.weights.times(1-share)
	p.spans = slices.Replace(p.spans, i, i+1, lower, upper)
}

// quantile is the least length that is sufficient with probability q.
func (p *posterior) quantile(q float64) int {
	for i := range p.spans {
		s := &p.spans[i]
		weight := s.weights.total()
		if weight >= q {
			return s.first + sort.Search(s.last-s.first, func(k int) bool { return weight*p.share(s, s.first+k) >= q })
		}
		q -= weight
	}
	return p.prior.n + 1
}

// settled returns the length that has this much probability, if one has.
func (p *posterior) settled(confidence float64) (length int, ok bool) {
	for i := range p.spans {
		if s := &p.spans[i]; s.first == s.last && s.weights.total() >= confidence {
			return s.first, true
		}
	}
	return 0, false
}

// rate is the posterior of the failure rate alone.
func (p *posterior) rate() rates {
	var r rates
	for i := range p.spans {
		r = r.plus(p.spans[i].weights)
	}
	return r
}

// nextProbe chooses the length to run next. A run says most when its set is a
// failing one with a probability that goes from 1/e, for rare failures, to 1/2,
// for certain ones. Lengths are whole, so both sides of that point are weighed.
func (p *posterior) nextProbe() int {
	rate := p.rate().mean()
	q := 1/math.E + (0.5-1/math.E)*rate*rate
	if p.goal == toPass {
		q = 1 - q
	}
	above := p.quantile(q)
	below := max(above-1, 0)
	if gain := p.information([2]int{below, above}); above > p.prior.n || gain[0] > gain[1] {
		return below
	}
	return above
}

// information gives, for each of two lengths, the mutual information between
// the outcome of its run and the shortest sufficient length.
func (p *posterior) information(lengths [2]int) [2]float64 {
	var failure, noise [2]float64
	strayNoise := entropy(p.background)
	for i := range p.spans {
		s := &p.spans[i]
		weight := s.weights.total()
		if weight < negligible {
			continue
		}
		rate := s.weights.mean()
		rateNoise := entropy(rate)
		for j, length := range lengths {
			failing := p.share(s, length)
			if p.goal == toPass {
				failing = 1 - failing
			}
			failure[j] += weight * (failing*rate + (1-failing)*p.background)
			noise[j] += weight * (failing*rateNoise + (1-failing)*strayNoise)
		}
	}
	return [2]float64{entropy(failure[0]) - noise[0], entropy(failure[1]) - noise[1]}
}

func entropy(p float64) float64 {
	if p <= 0 || p >= 1 {
		return 0
	}
	return -p*math.Log(p) - (1-p)*math.Log1p(-p)
}
