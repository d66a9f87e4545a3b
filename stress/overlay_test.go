package stress_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/jitstress/jitstress/internal/testenv"
)

// This follows "Keep it out of the ordinary build" in docs/guides/embedding.md.
func TestAJITsModuleNeedNotKnowOfStress(t *testing.T) {
	const goMod = "module example.com/jit\n\ngo 1.22\n"
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		"go.mod":         {Data: []byte(goMod)},
		"stress.json":    {Data: []byte(`{"Replace": {"hooks/hooks.go": "hooks/_stress.go"}}`)},
		"main.go":        {Data: []byte(`package main; import "example.com/jit/hooks"; func main() { print(hooks.On()) }`)},
		"hooks/hooks.go": {Data: []byte(`package hooks; func On() bool { return false }`)},
		"hooks/_stress.go": {Data: []byte(`package hooks; import "github.com/jitstress/jitstress/stress"
			func On() bool {
				s, _ := stress.New(stress.Config{Modes: []stress.Mode{{Name: "m", Weight: 100}}})
				return s.Enabled("f", "m")
			}`)},
	}))
	run := func(workspace string, args ...string) string {
		cmd := exec.Command(testenv.Program(t, "go"), args...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOWORK="+workspace, "GOFLAGS=")
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, output)
		}
		return string(output)
	}
	workspace := filepath.Join(dir, "stress.work")
	run(workspace, "work", "init", ".", testenv.Checkout("."))
	stressed := run(workspace, "run", "-overlay", "stress.json", ".")
	run("off", "mod", "tidy")
	if ordinary := run("off", "run", "."); stressed != "true" || ordinary != "false" {
		t.Errorf("the stress build says %q, and the ordinary one %q", stressed, ordinary)
	}
	if now, _ := os.ReadFile(filepath.Join(dir, "go.mod")); string(now) != goMod {
		t.Errorf("go.mod became:\n%s", now)
	}
}
