package trial

import "slices"

// A Failure is one thing that went wrong in a run.
type Failure struct {
	// Signature is equal for failures of the same kind. It starts with the outcome.
	Signature string
	Outcome   Outcome
	// TestCase is the test that failed, where the run's tests are known.
	TestCase string
	// Detail is what is particular to this run, in the target's own words.
	Detail string
}

// Failures lists what went wrong: nothing for a pass, and otherwise one failure.
func (o Observation) Failures() []Failure {
	const excerptLines = 8
	if o.Outcome == Pass {
		return nil
	}
	failure := Failure{Signature: o.Signature(), Outcome: o.Outcome}
	switch {
	case o.Outcome == Mismatch:
		failure.Detail = o.Difference
	case o.Fatal != nil:
		failure.Detail = o.Fatal.Detail
	default:
		failure.Detail = o.Excerpt(excerptLines)
	}
	return []Failure{failure}
}

// FailedAs reports whether one of the run's failures has this signature.
func (o Observation) FailedAs(signature string) bool {
	return slices.ContainsFunc(o.Failures(), func(f Failure) bool { return f.Signature == signature })
}

// CanBeBaseline reports whether an unstressed run is fit to judge others by.
func (o Observation) CanBeBaseline() bool { return o.Outcome == Pass }
