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

// Failures lists what went wrong: nothing for a pass, and otherwise each test that
// failed, after whatever ended the process if the tests do not explain that.
func (o Observation) Failures() []Failure {
	const excerptLines = 8
	if o.Outcome == Pass {
		return nil
	}
	tests := o.testFailures()
	if len(tests) > 0 && o.onlyTestsFailed() {
		return tests
	}
	failure := Failure{Signature: o.processSignature(), Outcome: o.Outcome}
	switch {
	case o.Outcome == Mismatch:
		failure.Detail = o.Difference
	case o.Fatal != nil:
		failure.Detail = o.Fatal.Detail
	default:
		failure.Detail = o.Excerpt(excerptLines)
	}
	return append([]Failure{failure}, tests...)
}

// FailedAs reports whether one of the run's failures has this signature. A
// repro of version 1 has that of the process, even where a test failed.
func (o Observation) FailedAs(signature string) bool {
	if len(o.testFailures()) > 0 && o.processSignature() == signature {
		return true
	}
	return slices.Contains(o.Signatures(), signature)
}

// Signatures are those of the run's failures, and then any alias of its crash.
func (o Observation) Signatures() (signatures []string) {
	for _, failure := range o.Failures() {
		signatures = append(signatures, failure.Signature)
	}
	if o.Fatal != nil && o.Fatal.Alias != "" {
		signatures = append(signatures, string(Crash)+": "+o.Fatal.Alias)
	}
	return signatures
}

// CanBeBaseline reports whether an unstressed run is fit to judge others by: it
// passed but perhaps for its output, or some tests passed and only tests failed.
func (o Observation) CanBeBaseline() bool {
	somePassed := slices.ContainsFunc(o.Tests, func(test TestResult) bool { return test.Outcome == Pass })
	return o.Outcome == Pass || o.Outcome == Mismatch && o.Reason == "" || somePassed && o.onlyTestsFailed()
}
