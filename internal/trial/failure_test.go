package trial

import "testing"

func TestAStoredFailureOpensAsItsRecord(t *testing.T) {
	for _, want := range []Failure{
		{Outcome: Timeout},
		{Outcome: Mismatch, Cause: "output differs from the baseline"},
		{Outcome: Fail, Cause: "exit code 1", Exception: "java.lang.IllegalStateException"},
		{Outcome: Crash, Cause: "SIGABRT", Exception: "System.NullReferenceException"},
		{Outcome: Crash, Cause: "SIGFPE", Where: "in Shares::split()V"},
		{Outcome: Crash, Cause: "assertion 'x'", Where: "compiling A:B"},
		{Outcome: Fail, Test: "T#sum(int, long) in place", Exception: "AssertionError"},
		{Outcome: Fail, Test: "adds, twice", Cause: vanished},
	} {
		var got Failure
		if err := got.UnmarshalText([]byte(want.Signature())); err != nil || got != want {
			t.Errorf("%s opens as %#v, %v", want, got, err)
		}
	}
}
