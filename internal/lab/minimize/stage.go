package minimize

import "context"

const (
	// stageConfidence ends a stage. Its mistakes cost runs, not correctness,
	// since verification catches them.
	stageConfidence = 0.96
	// rateChange is the chance allowed for a new failure rate in each stage.
	rateChange = 0.1
)

func (r rates) allowingChange() rates {
	return r.times(1 - rateChange).plus(unknownRate().times(rateChange))
}

// shortestPrefix returns the length of the shortest prefix of the first field
// items that is sufficient with the culprits found, or field+1 if none is.
func (s *search) shortestPrefix(ctx context.Context, field int, refuted bool) (int, error) {
	if s.opts.Deterministic {
		length, err := s.bisect(ctx, field, refuted)
		if err == nil && length == field {
			// Either the very last item is a culprit, or the target has changed
			// and every stage from here on would blame the last item.
			_, err = s.try(ctx, s.withFound(field))
		}
		if err != nil || s.opts.Deterministic {
			return length, err
		}
	}
	return s.infer(ctx, field, refuted)
}

// bisect believes every run, and so never repeats one.
func (s *search) bisect(ctx context.Context, field int, refuted bool) (int, error) {
	low, high := 0, field+1
	if refuted {
		low = 1
	}
	for low < high {
		length := low + (high-low)/2
		if low == 0 && len(s.found) > 0 {
			length = 0 // most bugs need few culprits
		}
		set := s.withFound(length)
		failed, err := s.failsWithin(ctx, set, 1)
		if err != nil {
			return 0, err
		}
		if failed == s.goal.fails(true) {
			high = length
			if set.size() < s.best.size() {
				s.best = set
			}
		} else {
			low = length + 1
		}
	}
	return low, nil
}

// infer probes until the posterior settles on one length.
func (s *search) infer(ctx context.Context, field int, refuted bool) (int, error) {
	p := newPosterior(s.goal, s.priorFor(field, refuted), s.rate, max(s.background, strayRate))
	for {
		if length, ok := p.settled(stageConfidence); ok {
			if s.background == 0 { // or else the rate could sink to the background's
				s.rate = p.rate().allowingChange()
			}
			return length, nil
		}
		if err := s.screenIfRare(ctx, p.rate().mean()); err != nil {
			return 0, err
		}
		length := p.nextProbe()
		failed, err := s.try(ctx, s.withFound(length))
		if err != nil {
			return 0, err
		}
		p.observe(length, failed)
		if likely := p.quantile(1 - cureRisk); s.goal == toPass && likely <= field {
			s.best = s.withFound(likely)
		}
	}
}

func (s *search) priorFor(field int, refuted bool) lengthPrior {
	prior := lengthPrior{n: field, empty: 0.5, none: 1e-4}
	switch {
	case refuted:
		prior.empty = 0
	case len(s.found) == 0:
		prior.empty = 0.02
	}
	if s.goal == toPass {
		// Passes are all that says that the field is sufficient.
		prior.none = 0.01
	}
	return prior
}
