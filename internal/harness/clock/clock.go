// Package clock makes time pass faster or slower for a process tree, with a preloaded
// library. A fast clock moves even the coarsest timer, and costs no waiting.
//
// The library needs Linux and a C compiler, and does not reach a program that is linked statically.
// Where it cannot be built, pausing the tree stands in for a clock that is somewhat faster.
package clock

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/harness/proc"
	"github.com/jitstress/jitstress/internal/helpercache"
)

// RateVariable is set by a mode that wants the clock to run so many times as fast.
const RateVariable = "JITSTRESS_CLOCK_RATE"

const library = "clock.so"

//go:embed src
var sources embed.FS

// pauser stops its own process group for seven eighths of the time, and ends with that group.
const pauser = `( (trap '' TSTP; while sleep 0.01 && kill -s TSTP -- -$$; do sleep 0.07; kill -s CONT -- -$$; done) >/dev/null 2>&1 & ); exec "$@"`

// fastestPaused is the highest rate for which pauses can stand in.
const fastestPaused = 20

// Apply gives a run that starts now the clock that its environment asks for.
func Apply(ctx context.Context, spec *proc.Spec) error {
	rate, _ := strconv.ParseFloat(lastValue(spec.Env, RateVariable), 64)
	if rate <= 0 {
		return nil
	}
	path, err := build(ctx)
	switch {
	case err == nil:
		spec.Env = append(slices.Clip(spec.Env), "LD_PRELOAD="+strings.TrimSpace(lastValue(spec.Env, "LD_PRELOAD")+" "+path),
			fmt.Sprint("JITSTRESS_CLOCK_START=", time.Now().UnixNano()))
	case 1 < rate && rate <= fastestPaused && runtime.GOOS != "windows":
		spec.Path, spec.Args = "/bin/sh", slices.Concat([]string{"sh", "-c", pauser, "sh", spec.Path}, spec.Args[1:])
	default:
		return fmt.Errorf("cannot change the speed of the clock: %w", err)
	}
	return nil
}

func lastValue(env []string, name string) string {
	for _, setting := range slices.Backward(env) {
		if value, found := strings.CutPrefix(setting, name+"="); found {
			return value
		}
	}
	return ""
}

func build(ctx context.Context) (string, error) {
	if runtime.GOOS != "linux" {
		return "", errors.New("that needs Linux")
	}
	command := append(strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc")),
		"-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "clock.c", "-o", library, "-ldl")
	dir, err := helpercache.Build("clock", helpercache.Sources(sources, "src"), command, func(dir string) error {
		compiler := exec.CommandContext(ctx, command[0], command[1:]...)
		compiler.Dir = dir
		if said, err := compiler.CombinedOutput(); err != nil {
			return fmt.Errorf("that needs a C compiler; install one, or set CC (%w) %.300s", err, said)
		}
		return nil
	})
	return filepath.Join(dir, library), err
}
