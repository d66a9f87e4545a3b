package gocheck

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/jitstress/jitstress/stress"
)

const lock = "testdata/stress.lock"

var update = flag.Bool("update", false, "write "+lock+" again")

func TestStressCoverageHasNotMoved(t *testing.T) {
	if output, err := check(Config, *update); err != nil {
		t.Fatalf("%v\n%s\nTo accept a change, run: go test -run %s -update", err, output, t.Name())
	}
}

func check(config stress.Config, update bool) ([]byte, error) {
	var catalog []byte
	for _, mode := range config.Modes {
		catalog = fmt.Appendf(catalog, "[[mode]]\nname = %q\nkey = %q\nweight = %v\n", mode.Name, mode.Key, mode.Weight)
	}
	const modes = "testdata/modes.toml" // the lock records this path
	defer func() { _ = os.Remove(modes) }()
	if err := os.WriteFile(modes, catalog, 0o600); err != nil {
		return nil, err
	}
	_, _ = os.Stat(lock) // so that go test's cache sees the lock change
	return exec.Command("go", "run", "github.com/jitstress/jitstress/cmd/jitstress", "check",
		"--lock", lock, "--modes", modes, fmt.Sprint("--seed=", config.Seed), fmt.Sprint("--update=", update)).CombinedOutput()
}
