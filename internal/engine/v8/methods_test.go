package v8

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("the error is %v; want one with %q", err, text)
	}
}

func TestMethodsAreListedOnlyOnRequest(t *testing.T) {
	onEachNode(t, func(t *testing.T, release string) {
		h := open(t, release, "testdata/work.js")
		if seen := run(t, h, harness.Request{}); seen.Methods != nil || seen.Compiled != nil {
			t.Errorf("unasked, it lists %v", seen.Methods)
		}
		seen := run(t, h, harness.Request{Stress: with(t), ListMethods: true})
		own := slices.DeleteFunc(slices.Clone(seen.Methods), func(method string) bool { return !h.Ownership().Owns(method) })
		if diff := cmp.Diff([]string{anonymous + " (work.js:1)", "add (work.js:2)", "work (work.js:6)"}, own); diff != "" || len(seen.Methods) < 100 || seen.Stdout.Head != "total 118750\n" {
			t.Errorf("of %d methods, and with the output %q:\n%s", len(seen.Methods), seen.Stdout.Head, diff)
		}
		if !slices.Contains(seen.Compiled, trial.Compilation{Method: "work (work.js:6)", Tier: "TurboFan", Optimized: true, Profiled: true}) {
			t.Errorf("compiled: %v", seen.Compiled)
		}
	})
}

func TestConfinementTakesANameOrAPrefix(t *testing.T) {
	onEachNode(t, func(t *testing.T, release string) {
		h := open(t, release, "testdata/work.js")
		for _, c := range []struct {
			optimized []string
			allTiers  bool
			want      string
		}{{nil, true, ""}, {[]string{"work"}, false, "add (work.js:2)(inlined) work (work.js:6)"}, {[]string{"ad*"}, true, "add (work.js:2)"}} {
			stress := with(t)
			stress.Confined, stress.Optimized, stress.AllTiers = true, c.optimized, c.allTiers
			var got []string
			for _, compiled := range run(t, h, harness.Request{Stress: stress, ListMethods: true}).Compiled {
				if h.Ownership().Owns(compiled.Method) && (compiled.Optimized || c.allTiers) {
					got = append(got, compiled.Method+map[bool]string{true: "(inlined)"}[compiled.Inlined])
				}
			}
			if got := strings.Join(slices.Compact(got), " "); got != c.want {
				t.Errorf("confined to %q, it compiled %q; want %q", c.optimized, got, c.want)
			}
		}
		stress := trial.Stress{Confined: true, Optimized: []string{"work (acorn)"}}
		launches, err := h.Runtime.(engine.Exporter).Export(stress, t.TempDir())
		if err != nil || strings.Join(launches[0].Args[1:], " ") != "--turbo-filter=work --maglev-filter=work --no-wasm-tier-up --no-wasm-dynamic-tiering testdata/work.js" {
			t.Errorf("exported %v, %v", launches, err)
		}
		stress.Optimized = []string{"add", "work"}
		_, err = h.Run(t.Context(), harness.Request{Stress: stress})
		wantError(t, err, "one name or one prefix*")
	})
}

func TestFilterFor(t *testing.T) {
	for method, want := range map[string]string{anonymous + " (acorn)": "", "<*": "", "*": "*", "get x (a (1).js:2)": "get x", "pp.* (acorn)": "pp.*"} {
		if got, err := filterFor([]string{method}); got != want || err != nil {
			t.Errorf("%q gives %q, %v", method, got, err)
		}
	}
	_, err := filterFor([]string{"-x"})
	wantError(t, err, "cannot name")
}

func TestMethodName(t *testing.T) {
	for logged, want := range map[string]string{
		"get a,b /my apps/x.js:1:16": "get a,b (x.js:1)",
		" file:///x.mjs:1:1":         anonymous + " (x.mjs:1)",
		"f [eval]:1:9":               "f ([eval]:1)",
		"g :1:9":                     "g ([eval]:1)",
		"emit node:events:4:1":       "emit (node:events)",
		`run C:\app\node_modules\@jest\core\a.js:1:1`:                 "run (@jest/core/a.js:1)",
		"eq /lib/node_modules/npm/node_modules/semver/a.js:1:1":       "eq (npm/a.js:1)",
		"next /a/node_modules/.pnpm/acorn@8/node_modules/acorn/a:1:1": "next (acorn/a:1)",
	} {
		if got := methodName(logged); got != want {
			t.Errorf("%q gives %q, want %q", logged, got, want)
		}
	}
}

func TestACrashIsKnownByItsFirstMessage(t *testing.T) {
	const first, second = "FATAL ERROR: v8::ToLocalChecked Empty MaybeLocal\n", "# Fatal error in , line 0\n# Check failed: a == b (1 vs. 2).\n"
	for stderr, want := range map[string]string{first + second: "v8::ToLocalChecked Empty MaybeLocal", second + first: "Check failed: a == b"} {
		if got := fatalIn(stderr); got == nil || got.Cause != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestTurningMaglevOffNeedsNoMaglev(t *testing.T) {
	n := &node{defaults: map[string]string{"maglev": "--no-maglev", "use-osr": "--use-osr"}}
	if reason := n.Lacks(catalog.Mode{Scope: catalog.ProcessWide, Args: []string{"--no-maglev", "--no-use-osr"}}); reason != "" {
		t.Error(reason)
	}
}

const smallCodeLog = "code-creation,JS,10,1,0xa0,6,add /w.js:2:13,0x10,~\n" +
	"sfi-move,0x10,0x11\n" +
	"code-creation,JS,13,2,0xb0,99,work /w.js:6:14,0x20,o*'\n" +
	"code-source-info,0xb0,72,124,369,C8O124,F0O263,S0x11\n"

func TestCutCodeLogIsAnErrorUnlessNodeWasKilled(t *testing.T) {
	for _, text := range []string{"", smallCodeLog + "code-crea"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "v8"+codeLogSuffix), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		wantError(t, collectMethods(dir, &trial.Observation{}), "code log is damaged")
		killed := trial.Observation{ExitCode: -1}
		if err := collectMethods(dir, &killed); err != nil || text != "" && (len(killed.Compiled) != 2 || !killed.Compiled[0].Inlined) {
			t.Errorf("got %v, %v", killed.Compiled, err)
		}
	}
}

func FuzzCodeLog(f *testing.F) {
	f.Add(smallCodeLog)
	f.Fuzz(func(t *testing.T, text string) {
		log := newCodeLog()
		_ = log.read(strings.NewReader(text))
		for _, compiled := range log.compiled {
			if !log.methods[compiled.Method] {
				t.Errorf("%q is compiled but not listed", compiled.Method)
			}
			_, _ = filterFor([]string{compiled.Method})
		}
	})
}

func TestProgramFollowsLocalImports(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.js": "require('./lib'); require('acorn')\r\nimport('./gone.js')", "lib/index.js": `import x from "../data.json"; require("..//main")`,
		"data.json": "1", "package.json": "{}", "out.js": "", "setup.js": "",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	n := &node{command: trial.Command{Dir: dir, Args: []string{"node", "--title", "setup.js", "main", "out.js"}}}
	got := strings.ReplaceAll(strings.Join(n.programFiles(), " "), dir+string(filepath.Separator), "")
	if want := "data.json lib/index.js main.js package.json"; filepath.ToSlash(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestScriptThatOverridesAModeIsAnError(t *testing.T) {
	bin := filepath.Dir(testenv.Pinned(t, "node26", "bin/node"))
	for _, c := range []struct{ script, mode, want string }{
		{"node --max_semi_space_size=64 -e 0", "SmallNursery", "SmallNursery was overridden"},
		{"node --turbo-escape -e 0", "NoEscapeAnalysis", "gives node --turbo-escape"},
		{"NODE_OPTIONS=--jitless node -e 0", "AssertTypes", "gives node --jitless"},
		{"node --max-semi-space-size=1 /dev/null --max-semi-space-size=64", "SmallNursery", ""},
	} {
		command := trial.Command{Args: []string{"sh", "-c", `eval "$SCRIPT"`}, Env: []string{"SCRIPT=" + c.script, "PATH=" + bin + ":" + os.Getenv("PATH")}}
		h, err := harness.Open(t.Context(), command, Probe)
		if err != nil {
			t.Fatal(err)
		}
		_, err = h.Run(t.Context(), harness.Request{Stress: with(t, c.mode)})
		h.Close()
		if c.want != "" {
			wantError(t, err, c.want)
		} else if err != nil {
			t.Errorf("%s: %v", c.script, err)
		}
	}
}

func TestKilledNodeKeepsItsMethodsAndNotesItsMetrics(t *testing.T) {
	seen := run(t, open(t, "node26", "-e", "(function last() { process.kill(process.pid, 'SIGKILL') })()"), harness.Request{ListMethods: true})
	if !slices.Contains(seen.Methods, "last ([eval]:1)") || !strings.Contains(strings.Join(seen.Notes, "\n"), "no JIT or GC metrics") {
		t.Errorf("%d methods, and the notes %q", len(seen.Methods), seen.Notes)
	}
}

func TestOddScratchFolders(t *testing.T) {
	h := open(t, "node26", "-e", "0")
	request := engine.Run{Dir: filepath.Join(t.TempDir(), "100%p"), ListMethods: true}
	if err := os.Mkdir(request.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	launch, err := h.Runtime.Prepare(request)
	if err != nil {
		t.Fatal(err)
	}
	seen := trial.Observation{Metrics: trial.Metrics{}}
	err = errors.Join(exec.Command(launch.Args[0], launch.Args[1:]...).Run(), h.Runtime.Collect(request, &seen))
	if err != nil || len(seen.Methods) == 0 || len(seen.Metrics) == 0 {
		t.Errorf("%d methods, metrics %v, error %v", len(seen.Methods), seen.Metrics, err)
	}
	_, err = h.Runtime.Prepare(engine.Run{Dir: "/tmp/${pid}"})
	wantError(t, err, "set TMPDIR")
}
