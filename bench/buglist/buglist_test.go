package buglist

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/testenv"
)

func TestListsNameEverySourceOnce(t *testing.T) {
	bugs, err := Bugs()
	if err != nil {
		t.Fatal(err)
	}
	harmless, err := HarmlessPrograms()
	if err != nil {
		t.Fatal(err)
	}
	var listed, present []string
	upstream := map[string]bool{}
	for _, bug := range bugs {
		listed = append(listed, bug.File)
		if upstream[bug.Upstream] {
			t.Errorf("%s is listed twice", bug.Upstream)
		}
		upstream[bug.Upstream] = true
	}
	for _, program := range harmless {
		listed = append(listed, program.File)
	}
	for _, folder := range []string{"examples/bugs", "examples/bugs/aside", "examples/harmless", "examples/harmless/aside"} {
		for _, pattern := range []string{"*.java", "*.cs", "*.js"} {
			files, err := filepath.Glob(filepath.Join(testenv.Checkout(folder), pattern))
			if err != nil {
				t.Fatal(err)
			}
			present = append(present, files...)
		}
	}
	slices.Sort(listed)
	slices.Sort(present)
	if diff := cmp.Diff(present, listed); diff != "" {
		t.Errorf("sources (-present +listed):\n%s", diff)
	}
}

func TestWithTellsFlagsFromVariables(t *testing.T) {
	plain := Command{Args: []string{"java", "App"}}
	want := Command{Args: []string{"java", "-Xbatch", "App"}, Env: []string{"A=1"}}
	if diff := cmp.Diff(want, plain.With("A=1", "-Xbatch")); diff != "" {
		t.Errorf("With (-want +got):\n%s", diff)
	}
}
