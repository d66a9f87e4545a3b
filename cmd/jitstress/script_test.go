package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/jitstress/jitstress/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"jitstress": main})
}

// Scripts see the repository as $REPO and the pinned runtimes as $RUNTIMES.
// They have these commands beyond testscript's own:
//
//	needs NAME...        a pinned runtime or a program on PATH; skips without it, or fails under CI
//	exits N PROGRAM...   exec, with this exit code
//	json PATH VALUE      a field of the last standard output; a last element # (in quotes) counts, and <nil> is absent
func TestScripts(t *testing.T) {
	cache, _ := os.UserCacheDir()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", testenv.Checkout("."))
			env.Setenv("RUNTIMES", testenv.Root())
			env.Setenv("XDG_CACHE_HOME", cache)
			env.Setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"needs": needs, "exits": exits, "json": jsonField},
	})
}

type testKey struct{}

func needs(ts *testscript.TestScript, _ bool, names []string) {
	t := ts.Value(testKey{}).(testing.TB)
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(testenv.Root(), name)); err == nil {
			testenv.Pinned(t, name, ".")
		} else {
			testenv.Program(t, name)
		}
	}
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func jsonField(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[0], ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
			if step == "#" {
				value = len(parent)
			}
		case []any:
			value = nil
			if i, err := strconv.Atoi(step); err == nil && i < len(parent) {
				value = parent[i]
			} else if step == "#" {
				value = len(parent)
			}
		default:
			value = nil
		}
	}
	if got := fmt.Sprint(value); (got == args[1]) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}
