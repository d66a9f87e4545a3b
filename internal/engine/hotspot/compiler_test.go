package hotspot

import (
	"strings"
	"testing"
)

func TestAnAssertionGoesByItsText(t *testing.T) {
	const task = "\nCurrent CompileTask:\nC2:    911   71 %  b  4       Loops::sum @ 9 (40 bytes)\n"
	for log, want := range map[string]string{
		"#  Internal Error (/w/opto/loopnode.cpp:3196), pid=27, tid=44\n#  Error: assert(!loop->_body.contains(in)) failed\n#" + task: "assert(!loop->_body.contains(in)) failed in C2",
		"#  Internal Error (/w/opto/matcher.cpp:7), pid=1, tid=2\r\n#  assert(false) failed: bad AD file\r\n" + task:                  "assert(false) failed: bad AD file in C2",
		"#  Internal Error (oop.cpp:9), pid=1, tid=2\n#  guarantee(i < 8) failed: index 12 of 0x00007f31\n":                           "guarantee(i < 8) failed: index N of N",
	} {
		fatal := parseFatal(log)
		if fatal.String() != want {
			t.Errorf("got %q, want %q", fatal, want)
		}
		if !strings.HasPrefix(fatal.Alias, "Internal Error at ") {
			t.Errorf("a stored repro would not know it as %q", fatal.Alias)
		}
	}
}
