package diagnose

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestAWrapperFindsAnotherInstallationThroughItsEnvironment(t *testing.T) {
	java := filepath.Join("jdk", "bin", "java")
	other := installation{java, engine.Installation{Launchers: []string{"bin/java"}, HomeVariable: "JAVA_HOME", HomeDepth: 1}}
	if got := other.move(trial.Command{Args: []string{"java", "A"}}); !slices.Equal(got.Args, []string{java, "A"}) || len(got.Env) > 0 {
		t.Errorf("java became %+v", got)
	}
	for _, wrapper := range []string{"sh", "mvn"} {
		got := other.move(trial.Command{Args: []string{wrapper, "test"}})
		if got.Args[0] != wrapper || !slices.Contains(got.Env, "JAVA_HOME=jdk") || !strings.HasPrefix(got.Env[0], "PATH="+filepath.Dir(java)) {
			t.Errorf("%s became %+v", wrapper, got)
		}
	}
}

func TestTheSuspectHasTheMostNewInstructions(t *testing.T) {
	bad := map[string][]string{"caller": {"mov", "mov", "vmovups"}, "faulty": {"vpcmpub", "kortestb"}, "lost": {"a", "b", "c"}}
	good := map[string][]string{"caller": {"mov"}, "faulty": {"vpcmpgtb"}}
	if got := mostChanged(bad, good); !slices.Equal(got, []string{"faulty"}) || mostChanged(good, good) != nil {
		t.Errorf("got %q", got)
	}
}

func FuzzStoredDiagnosis(f *testing.F) {
	f.Add([]byte(`{"verdict": "jit-bug", "cures": [{"mode": "A", "blunt": true}], "workaround": {}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if d, err := parse(text); err == nil && (d.Verdict == "" || len(d.Specific()) > len(d.Cures)) {
			t.Errorf("read %+v", d)
		}
	})
}
