package harness

import "testing"

func TestOnlyAStackFrameIsTakenForOne(t *testing.T) {
	for line, want := range map[string]bool{
		"\tat java.base/p.A$B.<init>(A.java:7)\n": true, "       p.A.f(Native Method)\r\n": true, "\t... 31 more\n": true,
		"   at N.A.F[T](Int32 n) in /a.cs:line 3\n": true, "    at async f (/a.js:3:9)\n": true, "    at Array.map (<anonymous>)\n": true,
		"  Math.abs(42)\n": false, "  Math.abs(4.2)\n": false, "at p.A.f(A.java:7) = 5\n": false, "  at step 3 (sum 55)\n": false,
		"  at 17:30:00\n": false, "  at x=1.5(7)\n": false,
	} {
		if frame.MatchString(line) != want {
			t.Errorf("%q is a frame: %v", line, !want)
		}
	}
}
