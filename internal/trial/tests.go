package trial

import (
	"fmt"
	"maps"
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
	// Namesakes counts the other cases of this name that passed.
	Namesakes int `json:"namesakes,omitempty"`
	// SetAside marks a failure that the baseline has seen with no stress.
	SetAside bool `json:"set_aside,omitempty"`
}

// Failed reports whether the test neither passed nor was skipped.
func (t TestResult) Failed() bool { return t.Outcome != Pass && t.Outcome != Skipped }

// Passes counts the cases of this name that passed.
func (t TestResult) Passes() int {
	if t.Outcome == Pass {
		return t.Namesakes + 1
	}
	return t.Namesakes
}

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
	testCrashed := slices.ContainsFunc(o.Tests, crashed)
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
			Detail: fmt.Sprintf("it runs with no stress, and was skipped or reported no result here (tests that vanished: %d)", len(o.Vanished)),
		})
	}
	return failures
}

// knownTests is what unstressed runs showed of a suite. The lists are sorted.
type knownTests struct {
	// Expected ran in every run.
	Expected []string `json:"expected,omitempty"`
	// Failing failed in every run, and Flaky in some.
	Failing []string `json:"failing,omitempty"`
	Flaky   []string `json:"flaky,omitempty"`
	// Absent did not run in some run.
	Absent []string `json:"absent,omitempty"`
	// Crashing crashed in some run.
	Crashing []string `json:"crashing,omitempty"`
	// Passes has, for a name that several cases share, the fewest that passed.
	Passes map[string]int `json:"passes,omitempty"`
	// Exits are the runs' exit codes. Release 2 kept none, and expected skipped tests too.
	Exits []int `json:"exits,omitempty"`
}

func newKnownTests(good Observation) *knownTests {
	if len(good.Tests) == 0 {
		return nil
	}
	k := &knownTests{Failing: sorted(good.FailedTests()), Crashing: good.testsThat(crashed), Exits: []int{good.ExitCode}}
	k.Expected, k.Passes = good.testsThat(k.ran), map[string]int{}
	for _, test := range good.Tests {
		if test.Namesakes > 0 {
			k.Passes[test.Name] = test.Passes()
		}
	}
	return k
}

func crashed(test TestResult) bool { return test.Outcome == Crash }

func (k *knownTests) ran(test TestResult) bool {
	return k.Exits == nil || test.Outcome != Skipped && (test.Failed() || !k.lostNamesake(test))
}

func (k *knownTests) lostNamesake(test TestResult) bool { return test.Passes() < k.Passes[test.Name] }

// excuses reports whether trusted runs had this very failure of a test.
func (k *knownTests) excuses(test TestResult) bool {
	newCrash := k.Exits != nil && crashed(test) && !has(k.Crashing, test.Name)
	return test.Failed() && (has(k.Failing, test.Name) || has(k.Flaky, test.Name)) && !newCrash && !k.lostNamesake(test)
}

// explainsExit reports whether failed tests account for a run's exit code. Some runners exit with their number.
func (k *knownTests) explainsExit(seen Observation) bool {
	return k.Exits == nil || slices.Contains(k.Exits, seen.ExitCode) || 0 <= seen.ExitCode && seen.ExitCode <= len(seen.FailedTests())
}

func (o Observation) testsThat(holds func(TestResult) bool) (names []string) {
	for _, test := range o.Tests {
		if holds(test) {
			names = append(names, test.Name)
		}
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
	missing := without(k.Expected, seen.testsThat(k.ran))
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
	learnt := *k
	learnt.Passes = maps.Clone(k.Passes)
	for _, test := range good.Tests {
		if k.lostNamesake(test) {
			learnt.Passes[test.Name] = test.Passes()
		}
	}
	missing := learnt.missing(good)
	learnt.Expected, learnt.Absent = without(k.Expected, missing), sorted(slices.Concat(k.Absent, missing))
	learnt.Failing = without(k.Failing, good.testsThat(func(test TestResult) bool { return !test.Failed() }))
	learnt.Flaky = sorted(without(slices.Concat(k.Flaky, k.Failing, good.FailedTests()), learnt.Failing))
	learnt.Crashing = sorted(slices.Concat(k.Crashing, good.testsThat(crashed)))
	if !k.explainsExit(good) {
		learnt.Exits = append(slices.Clip(k.Exits), good.ExitCode)
	}
	if len(missing) == 0 && len(learnt.Flaky) == len(k.Flaky) && len(learnt.Crashing) == len(k.Crashing) && k.explainsExit(good) && maps.Equal(learnt.Passes, k.Passes) {
		return k
	}
	return &learnt
}

// judge sets known failures aside, and finds the tests that vanished.
func (k *knownTests) judge(seen Observation) Observation {
	if k == nil {
		return seen
	}
	seen.Tests = slices.Clone(seen.Tests)
	for i, test := range seen.Tests {
		seen.Tests[i].SetAside = k.excuses(test)
	}
	if seen.onlyTestsFailed() {
		if failures := seen.testFailures(); len(failures) > 0 {
			seen.Outcome = failures[0].Outcome
		} else if k.explainsExit(seen) {
			seen.Outcome = Pass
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
