// Package clock makes time pass faster or slower for a process tree, with a preloaded
// library. A fast clock moves even the coarsest timer, and costs no waiting.
//
// It needs Linux and a C compiler, and does not reach a program that is linked statically.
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
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/helpercache"
)

// RateVariable is set by a mode that wants the clock to run so many times as fast.
const RateVariable = "JITSTRESS_CLOCK_RATE"

const library = "clock.so"

//go:embed src
var sources embed.FS

// Preload returns the environment for a run that starts now, with the library if it asks for a rate.
func Preload(ctx context.Context, env []string) ([]string, error) {
	if lastValue(env, RateVariable) == "" {
		return env, nil
	}
	path, err := build(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot change the speed of the clock: %w", err)
	}
	return append(slices.Clip(env), "LD_PRELOAD="+strings.TrimSpace(lastValue(env, "LD_PRELOAD")+" "+path),
		fmt.Sprint("JITSTRESS_CLOCK_START=", time.Now().UnixNano())), nil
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
