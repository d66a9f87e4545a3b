package coreclr

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	theirClass = "{11111111-2222-3333-4444-555555555555}"
	theirWords = "the other profiler saw a compilation"
)

// otherProfiler builds testdata/profiler.c, and returns the variables that load it as the main profiler.
func otherProfiler(t *testing.T) (library string, variables []string) {
	t.Helper()
	subject(t, "dotnet10")
	library = filepath.Join(t.TempDir(), "theirs.so")
	if output, err := exec.Command("cc", "-shared", "-fPIC", "-o", library, "testdata/profiler.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return library, []string{"CORECLR_ENABLE_PROFILING=1", "CORECLR_PROFILER=" + theirClass, "CORECLR_PROFILER_PATH=" + library}
}

func TestCodecsBugIsFoundBesideAnotherProfiler(t *testing.T) {
	library, variables := otherProfiler(t)
	codec := trial.Command{Args: []string{testenv.Dotnet(t, "dotnet10.0.0"), testenv.CompileCSharp(t, "examples/bugs/Codec.cs")}}
	for name, command := range map[string]trial.Command{
		"main":            withEnv(codec, variables...),
		"set by a script": wrapped(codec, "export "+strings.Join(variables, " ")),
		"notified":        withEnv(codec, "THEIRS_IS_NOTIFIED=1", "CORECLR_ENABLE_NOTIFICATION_PROFILERS=1", "CORECLR_NOTIFICATION_PROFILERS="+library+"="+theirClass+";"),
	} {
		for method, want := range map[string]trial.Outcome{"Codec:Pick": trial.Fail, "Codec:Main": trial.Pass} {
			seen, err := try(t, command, forcing(t, "Optimize="+method))
			check(t, err)
			if seen.Outcome != want || !strings.Contains(seen.Stderr.Head, theirWords) {
				t.Errorf("%s, optimising %s: %s, with %q", name, method, seen.Outcome, seen.Stderr.Head)
			}
		}
	}
}

func TestVetoesHoldAgainstAnotherProfiler(t *testing.T) {
	_, variables := otherProfiler(t)
	onEachVersion(t, func(t *testing.T, version string) {
		command := withEnv(subject(t, version, "twins"), append(variables, noTiering)...)
		for _, veto := range []string{"DontInline=Twins:Step", "InlineNothing=Twins:A"} {
			code, seen := listing(t, command, forcing(t, veto, "NoPrecompiled=System.Console:WriteLine"), "Twins:A System.Console:*")
			if !strings.Contains(code[twinA], "Twins:Step") || code["System.Console:WriteLine(int)"] == "" || !strings.Contains(seen.Stderr.Head, theirWords) {
				t.Errorf("%s: %q\n%v", veto, seen.Stderr.Head, code)
			}
		}
	})
}
