package isolate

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
	other := Installation{java, engine.Installation{Launchers: []string{"bin/java"}, HomeVariable: "JAVA_HOME", HomeDepth: 1}}
	if got := other.Move(trial.Command{Args: []string{"java", "A"}}); !slices.Equal(got.Args, []string{java, "A"}) || len(got.Env) > 0 {
		t.Errorf("java became %+v", got)
	}
	for _, wrapper := range []string{"sh", "mvn"} {
		got := other.Move(trial.Command{Args: []string{wrapper, "test"}})
		if got.Args[0] != wrapper || !slices.Contains(got.Env, "JAVA_HOME=jdk") || !strings.HasPrefix(got.Env[0], "PATH="+filepath.Dir(java)) {
			t.Errorf("%s became %+v", wrapper, got)
		}
	}
}
