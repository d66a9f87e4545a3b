package diagnose_test

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/lab"
	sim "github.com/jitstress/jitstress/internal/lab/simjit"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/verdict"
)

func TestALoggedCrashIsFollowedOrSaidToBeMissing(t *testing.T) {
	const logged = "crash: SIGSEGV in " + m7
	for name, want := range map[string]struct {
		bugs         []sim.Bug
		verdict      verdict.Verdict
		says, method string
	}{
		"nothing fails":       {nil, verdict.Unknown, logged + ") did not recur. ", ""},
		"the input is absent": {[]sim.Bug{{When: always, Does: sim.Throws("NoSuchFileException")}}, verdict.Unknown, "another came instead", ""},
		"another bug":         {[]sim.Bug{{When: foldBug, Does: sim.Crashes(m9)}}, verdict.JITBug, "another came instead", m9},
		"behind another bug": {
			[]sim.Bug{{When: sim.All(foldBug, sim.On("Eager")), Does: sim.Miscomputes(1)}, {When: sim.All(vectorBug, sim.On("Shuffle")), Does: sim.Crashes(m7)}},
			verdict.JITBug, "compilation of " + m7, m7,
		},
	} {
		jit := &sim.JIT{Bugs: want.bugs}
		d, err := diagnose.Job{
			Subject: jit.Open(t), Sought: logged, Store: store.Folder{Dir: t.TempDir()}, Lab: lab.Options{Runner: jit}, Found: func(string) {},
		}.Run(t.Context())
		if err != nil || d.Verdict != want.verdict || !strings.Contains(d.Reason, want.says) || strings.Join(d.Methods, " ") != want.method {
			t.Errorf("%s: %s in %v: %s (%v)", name, d.Verdict, d.Methods, d.Reason, err)
		}
	}
}
