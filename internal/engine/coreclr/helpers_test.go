package coreclr

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

const noTiering = "DOTNET_TieredCompilation=0"

// scratch holds the compiled test program and a cache of the tests' own, in
// which the agent is built with warnings as errors.
var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "coreclr-test-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	for _, setting := range [][2]string{{"JITSTRESS_RUNTIMES", testenv.Root()}, {"XDG_CACHE_HOME", scratch}, {"CC", "cc -Werror"}} {
		if err := os.Setenv(setting[0], setting[1]); err != nil {
			panic(err)
		}
	}
	m.Run()
}

var compilingSubject sync.Mutex

// subject is the command that runs testdata/Subject.cs on a pinned runtime.
func subject(t *testing.T, version string, args ...string) trial.Command {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the agent runs on linux/amd64 only")
	}
	testenv.Program(t, "cc")
	compilingSubject.Lock()
	defer compilingSubject.Unlock()
	program := filepath.Join(scratch, "subject", "Subject.dll")
	if !exists(program) {
		built := testenv.CompileCSharp(t, "internal/engine/coreclr/testdata/Subject.cs")
		check(t, os.CopyFS(filepath.Dir(program), os.DirFS(filepath.Dir(built))))
	}
	return trial.Command{Runtime: "coreclr", Args: append([]string{testenv.Dotnet(t, version), program}, args...)}
}

func onEachVersion(t *testing.T, test func(t *testing.T, version string)) {
	for _, version := range []string{"dotnet8", "dotnet9", "dotnet10"} {
		t.Run(version, func(t *testing.T) { test(t, version) })
	}
}

func withEnv(command trial.Command, env ...string) trial.Command {
	command.Env = slices.Concat(command.Env, env)
	return command
}

// wrapped hides a command behind a shell, which first runs some code.
func wrapped(command trial.Command, first string) trial.Command {
	command.Args = append([]string{"sh", "-c", first + "\n\"$@\"", "sh"}, command.Args...)
	return command
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("the error is %v; want one with %q", err, text)
	}
}

func wantNote(t *testing.T, seen trial.Observation, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(seen.Notes, "\n"), text) {
		t.Errorf("the notes are %q; want one with %q", seen.Notes, text)
	}
}

func builtin(t *testing.T) *catalog.Catalog {
	t.Helper()
	modes, err := catalog.Load("coreclr")
	check(t, err)
	return modes
}

// forcing is --no-stress with --force.
func forcing(t *testing.T, force ...string) trial.Stress {
	t.Helper()
	modes := builtin(t)
	rules, err := trial.ParseRules(modes, force, nil)
	check(t, err)
	return trial.Stress{Modes: modes.Modes, Rules: rules}
}

func drawing(t *testing.T, round uint64) trial.Stress {
	return trial.Stress{Modes: builtin(t).Modes, Seed: 1, Round: round, Drawn: true}
}

func try(t *testing.T, command trial.Command, stress trial.Stress) (trial.Observation, error) {
	t.Helper()
	h, err := harness.Open(t.Context(), command, Probe)
	if err != nil {
		return trial.Observation{}, err
	}
	defer h.Close()
	stress, _, err = h.Fit(stress)
	if err != nil {
		return trial.Observation{}, err
	}
	return h.Run(t.Context(), harness.Request{Stress: stress, Timeout: 5 * time.Minute})
}

func pass(t *testing.T, command trial.Command, stress trial.Stress) trial.Observation {
	t.Helper()
	seen, err := try(t, command, stress)
	check(t, err)
	if seen.Outcome != trial.Pass {
		t.Fatalf("%s\n%s%s", seen.Signature(), seen.Stdout.Head, seen.Stderr.Head)
	}
	return seen
}

var (
	listingHeader = regexp.MustCompile(`^(.*) \([^()]*\)\n`)
	// classNumber follows the order in which .NET 8 loaded classes, and is no more code than an address is.
	classNumber = regexp.MustCompile(`\w+(\n +call +\w+_DYNAMICCLASS)`)
)

// listing returns the runtime's own disassembly of the methods that match a
// pattern, by their printed names.
func listing(t *testing.T, command trial.Command, stress trial.Stress, pattern string) (map[string]string, trial.Observation) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "listing")
	seen := pass(t, withEnv(command, "DOTNET_JitDisasm="+pattern, "DOTNET_JitDisasmDiffable=1", "DOTNET_JitStdOutFile="+path), stress)
	text, _ := os.ReadFile(path) // missing if no method matched
	methods := map[string]string{}
	for _, method := range strings.Split(string(text), "; Assembly listing for method ")[1:] {
		header := listingHeader.FindStringSubmatch(method)
		if header == nil {
			t.Fatalf("the listing is damaged at %.200q", method)
		}
		methods[header[1]] += instructions(method)
	}
	return methods, seen
}

func instructions(listing string) string {
	var code strings.Builder
	for line := range strings.Lines(listing) {
		if strings.HasPrefix(line, "       ") {
			code.WriteString(line)
		}
	}
	return classNumber.ReplaceAllString(code.String(), "N$1")
}
