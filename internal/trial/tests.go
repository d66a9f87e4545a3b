package trial

import (
	"fmt"
	"slices"
)

// Skipped is the outcome of a test case that chose not to run. No run has it.
const Skipped Outcome = "skipped"

// vanished is the cause of a test that reported no result.
const vanished = "vanished"

// mostVanished is how many vanished tests are failures of their own. When a
// process exits early, all its later tests vanish for that one reason.
const mostVanished = 3

// TestResult is how one test case ended.
type TestResult struct {
	// Name is pkg.Class#method for JUnit, and otherwise the runner's own name for it.
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// Message is the start of what the test said about its failure.
	Message string `json:"message,omitempty"`
	// SetAside marks a failure that the baseline has seen with no stress.
	SetAside bool `json:"set_aside,omitempty"`
}

// Failed reports whether the test neither passed nor was skipped.
func (t TestResult) Failed() bool { return t.Outcome != Pass && t.Outcome != Skipped }

// FailedTests names the tests that failed, whether or not they are set aside.
func (o Observation) FailedTests() (names []string) {
	for _, test := range o.Tests {
		if test.Failed() {
			names = append(names, test.Name)
		}
	}
	return names
}

// onlyTestsFailed reports whether failed or vanished tests explain how the run ended.
func (o Observation) onlyTestsFailed() bool {
	testCrashed := slices.ContainsFunc(o.Tests, func(test TestResult) bool { return test.Outcome == Crash })
	if o.Outcome == Timeout || o.Signal != "" || o.Reason != "" || o.Fatal != nil && !testCrashed {
		return false
	}
	return len(o.Vanished) > 0 || slices.ContainsFunc(o.Tests, TestResult.Failed)
}

func (o Observation) testFailures() (failures []Failure) {
	for _, test := range o.Tests {
		if !test.Failed() || test.SetAside {
			continue
		}
		failure := Failure{Outcome: test.Outcome, Test: test.Name, Detail: test.Message}
		if test.Outcome == Fail {
			failure.Exception = thrown.FindString(test.Message)
		}
		failures = append(failures, failure)
	}
	for _, name := range o.Vanished[:min(len(o.Vanished), mostVanished)] {
		failures = append(failures, Failure{
			Outcome: Fail, Test: name, Cause: vanished,
			Detail: fmt.Sprintf("it runs with no stress, and reported no result here (tests that vanished: %d)", len(o.Vanished)),
		})
	}
	return failures
}

// knownTests is what unstressed runs showed of a suite. The lists are sorted.
type knownTests struct {
	// Expected reported a result in every run.
	Expected []string `json:"expected,omitempty"`
	// Failing failed in every run, and Flaky in some.
	Failing []string `json:"failing,omitempty"`
	Flaky   []string `json:"flaky,omitempty"`
	// Absent reported no result in some run.
	Absent []string `json:"absent,omitempty"`
}

func newKnownTests(good Observation) *knownTests {
	if len(good.Tests) == 0 {
		return nil
	}
	return &knownTests{Expected: good.testNames(), Failing: sorted(good.FailedTests())}
}

func (o Observation) testNames() []string {
	names := make([]string, len(o.Tests))
	for i, test := range o.Tests {
		names[i] = test.Name
	}
	return sorted(names)
}

func sorted(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

func without(names, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return has(sorted, name) })
}

// missing returns the expected tests that a run was to make and did not report.
func (k *knownTests) missing(seen Observation) []string {
	missing := without(k.Expected, seen.testNames())
	if len(seen.Selected) == 0 {
		return missing
	}
	return slices.DeleteFunc(missing, func(name string) bool { return !slices.Contains(seen.Selected, name) })
}

// learn returns k itself if the run shows nothing new.
func (k *knownTests) learn(good Observation) *knownTests {
	if k == nil {
		return nil
	}
	failed, missing := sorted(good.FailedTests()), k.missing(good)
	passed := without(good.testNames(), failed)
	stillFailing := without(k.Failing, passed)
	flaky := sorted(without(slices.Concat(k.Flaky, k.Failing, failed), stillFailing))
	if len(missing) == 0 && len(flaky) == len(k.Flaky) {
		return k
	}
	return &knownTests{Expected: without(k.Expected, missing), Failing: stillFailing, Flaky: flaky, Absent: sorted(slices.Concat(k.Absent, missing))}
}

// judge sets known failures aside, and finds the tests that vanished.
func (k *knownTests) judge(seen Observation) Observation {
	if k == nil {
		return seen
	}
	if len(seen.Vanished) > 0 {
		seen.Outcome, seen.Vanished = Pass, nil
	}
	seen.Tests = slices.Clone(seen.Tests)
	for i, test := range seen.Tests {
		seen.Tests[i].SetAside = test.Failed() && (has(k.Failing, test.Name) || has(k.Flaky, test.Name))
	}
	if seen.onlyTestsFailed() {
		seen.Outcome = Pass
		if failures := seen.testFailures(); len(failures) > 0 {
			seen.Outcome = failures[0].Outcome
		}
	}
	// After a failure, tests vanish as a matter of course: a build stops, or a class's set-up threw.
	if missing := k.missing(seen); seen.Outcome == Pass && seen.Reason == "" && len(missing) > 0 {
		seen.Outcome, seen.Vanished = Fail, missing
	}
	return seen
}

func (k *knownTests) ignored() (parts []string) {
	if k == nil {
		return nil
	}
	for _, name := range k.Failing {
		parts = append(parts, fmt.Sprintf("test %s, which fails with no stress", name))
	}
	for _, name := range k.Flaky {
		parts = append(parts, fmt.Sprintf("test %s, which is flaky with no stress", name))
	}
	return append(parts, capped(k.Absent, "whether test %s runs, which varies with no stress")...)
}

// judged counts the tests whose failure would be a finding.
func (k *knownTests) judged() int {
	if k == nil {
		return 0
	}
	return len(without(without(k.Expected, k.Failing), k.Flaky))
}
