package explain_test

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/modes/explain"
	"github.com/jitstress/jitstress/internal/modes/ryujit/faillog"
)

func TestAPasteGetsItsOwnSettingsAndANextStep(t *testing.T) {
	const leg = "net11.0-linux-Release-arm64-jitstress1-Ubuntu.2404.Arm64.Open\n"
	for _, c := range []struct{ log, want, never string }{
		{leg + "ASSERT FAILED\n\tExpression: !\"Stopping here; set DOTNET_AssertOnFailFast=0 to carry on\"\n", "export DOTNET_JitStress=1", "AssertOnFailFast"},
		{leg + "ASSERT FAILED\n\tExpression: !\"Try again: set DOTNET_JitStress=2\"\n", "export DOTNET_JitStress=1", "JitStress=2"},
		{leg + "Fatal error. To carry on, set DOTNET_AssertOnFailFast=0\n", "export DOTNET_JitStress=1", "AssertOnFailFast"},
		{"coreclr linux x64 Checked jitstress1 @ Queue: JIT/opt/Loops/Loops.cmd\n" + runtimesAssert, "export DOTNET_JitStress=1", `set "`},
		{"Seen in `runtime-coreclr jitstress-random`.\n" + runtimesAssert, "DOTNET_JitStressRange=af50ff37", "bisect"},
		{"coreclr linux x64 Checked jitosr_stress_random\n" + runtimesAssert, "DOTNET_JitEnablePatchpointRange=af50ff37", "JitStressRange"},
	} {
		log, err := faillog.Read(strings.NewReader(c.log))
		if err != nil {
			t.Fatal(err)
		}
		explained, err := explain.Setup{}.Log(log, "")
		if err != nil || len(explained.Failures) != 1 {
			t.Fatalf("%s\ngot %v and %v", c.log, explained, err)
		}
		f := explained.Failures[0]
		if got := f.Reproduce + "\n" + strings.Join(f.Advice, "\n"); !strings.Contains(got, c.want) || strings.Contains(got, c.never) {
			t.Errorf("%s\nwant %s and never %s in:\n%s", c.log, c.want, c.never, got)
		}
	}
}
