package hotspot

import (
	"strings"
	"testing"
)

func TestFatalErrorsLoseTheirAddresses(t *testing.T) {
	const segv = "#  SIGSEGV (0xb) at pc=0x00007f01, pid=12, tid=13\n# Problematic frame:\n"
	const task = "Current CompileTask:\nC2:    95   12 % !b  4  a.B::run @ 4 (9 bytes)"
	for log, want := range map[string]string{
		segv + "# J 71% c2 a.B$C.run([JI)V (35 bytes) @ 0x00007f01 [0x00007f00+0x01]": "SIGSEGV in a.B$C::run([JI)V",
		segv + "# j  a.B.run()V+12 java.base":                                         "SIGSEGV in a.B::run()V",
		segv + "# v  ~StubRoutines::jlong_arraycopy 0x00007f01":                       "SIGSEGV in ~StubRoutines::jlong_arraycopy",
		segv + "# V  [libjvm.so+0x5a1]  G1Scan::do_oop(oop*)+0x2f":                    "SIGSEGV in [libjvm.so] G1Scan::do_oop(oop*)",
		segv + "# V  [libjvm.so+0x5a1]\n" + task:                                      "SIGSEGV in C2 compiling a.B::run",
		segv + "# V  [libjvm.so+0x5a1]  Node::dominates(Node*)+0x9\n" + task:          "SIGSEGV in C2, Node::dominates",
		"#  Internal Error (/src/opto/gcm.cpp:7), pid=1, tid=2\n" + task:              "Internal Error at gcm.cpp:7 in C2",
		"#  Internal Error (/src/opto/node.cpp:44), pid=1, tid=2":                     "Internal Error at node.cpp:44 ",
	} {
		if fatal := parseFatal(log); fatal == nil || fatal.Cause+" "+fatal.Where != want {
			t.Errorf("got %+v, want %q", fatal, want)
		}
	}
	if fatal := parseFatal("Exception in thread main"); fatal != nil {
		t.Errorf("got %+v for an exception", fatal)
	}
}

func TestAWildcardNeverReachesAnotherListedMethod(t *testing.T) {
	p := newPatterns(map[string]bool{"print": true}, []string{"A::print(I)V", "A::sprint(I)V", "B::print(I)V", "B::println(I)V"})
	if pattern, ok := p.of("A::print(I)V"); ok {
		t.Errorf("%s also matches sprint", pattern)
	}
	if pattern, _ := p.of("B::print(I)V"); pattern != "B::*rint(I)V" {
		t.Errorf("got %q", pattern)
	}
}

func FuzzWhatARunLeaves(f *testing.F) {
	f.Add(perfDataMagic + "\x01" + strings.Repeat("\x00", 19) + "\x20" + strings.Repeat("\x00", 7) + "\x20\x00\x00\x00\x14" + strings.Repeat("\x00", 27))
	f.Add("a.B::c(I)V")
	f.Fuzz(func(t *testing.T, text string) {
		parseCounters([]byte(text))
		parseFatal(text)
		if pattern, _ := newPatterns(nil, nil).of(text); strings.ContainsAny(pattern, "\"\\,\n\r\t #") {
			t.Errorf("%q can break out of an option file", pattern)
		}
	})
}
