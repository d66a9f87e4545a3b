package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/bench/buglist"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

func pinned(runtime, file string) string { return filepath.Join(testenv.Root(), runtime, file) }

// compile builds the buried program as a user would, and returns its command.
func compile(bug buglist.Bug, sources []string, dir string) (buglist.Command, error) {
	built := filepath.Join(dir, "built")
	if err := os.MkdirAll(built, 0o777); err != nil {
		return buglist.Command{}, err
	}
	compiler := exec.Command(pinned(bug.Runtime, "bin/javac"), append([]string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", built}, sources...)...)
	command := buglist.Command{Args: []string{pinned(bug.Runtime, "bin/java"), "-cp", built, "app.Main"}}
	if !bug.IsJava() {
		// csc.sh takes one file, and a response file may name many.
		list := filepath.Join(dir, "App")
		if err := os.WriteFile(list, []byte(`"`+strings.Join(sources, "\"\n\"")+`"`), 0o666); err != nil {
			return command, err
		}
		sdk, _, _ := strings.Cut(bug.Runtime, ".")
		compiler = exec.Command(testenv.Checkout("examples/bugs/csc.sh"), "@"+list, built)
		compiler.Env = append(os.Environ(), "DOTNET="+pinned(sdk, "lib/dotnet/dotnet"))
		command.Args = []string{pinned(bug.Runtime, "lib/dotnet/dotnet"), filepath.Join(built, "App.dll")}
	}
	if output, err := compiler.CombinedOutput(); err != nil {
		return command, fmt.Errorf("compiling the buried %s: %w\n%s", bug.Name(), err, output)
	}
	return command, nil
}

// reproFromTrigger stores the failure under the bug's known trigger, which becomes a part of the command.
func reproFromTrigger(bug buglist.Bug, command buglist.Command, dir string) (string, error) {
	const tries = 20
	references := []string{"DOTNET_JITMinOpts=1", "DOTNET_TieredCompilation=0"}
	if bug.IsJava() {
		references = []string{"-Xint"}
	}
	var baseline *trial.Baseline
	for _, setting := range append(references, bug.Cures...) {
		_, seen, err := observe(command.With(setting), dir, nil, 1)
		if err != nil {
			return "", err
		}
		if seen.Outcome == trial.Pass && strings.Contains(seen.Stdout.Head, bug.Output) {
			baseline = trial.NewBaseline(seen)
			break
		}
	}
	trigger := slices.Clone(bug.Trigger)
	for i, setting := range trigger {
		trigger[i] = strings.Replace(setting, ","+bug.Name()+"::", ",*"+bug.Name()+"::", 1) // it is in a package now
	}
	repro, seen, err := observe(command.With(trigger...), dir, baseline, tries)
	if err != nil {
		return "", err
	}
	if seen.Outcome == trial.Pass {
		return "", fmt.Errorf("the buried program passed %d runs under its trigger", tries)
	}
	path := filepath.Join(dir, trial.ReproName)
	return path, repro.Write(path)
}

// observe runs a command until it fails, at most so many times.
func observe(command buglist.Command, dir string, baseline *trial.Baseline, tries int) (repro trial.Repro, seen trial.Observation, err error) {
	ctx := context.Background()
	h, err := subject.OpenHarness(ctx, trial.Command{Args: command.Args, Env: command.Env, Dir: dir, Runtime: subject.RuntimeOf(command.Args)})
	if err != nil {
		return repro, seen, err
	}
	defer h.Close()
	request := harness.Request{Baseline: baseline, Timeout: 5 * time.Minute}
	for range tries {
		seen, err = h.Run(ctx, request)
		if err != nil || seen.Outcome != trial.Pass {
			break
		}
	}
	return h.Repro("", request, seen), seen, err
}

// reproFromSweep takes the first failure of a default sweep, with all its pairs.
func (b *bench) reproFromSweep(command buglist.Command, dir string) (string, error) {
	var found struct{ Failures []struct{ Repro string } }
	ran, err := run(dir, 0, append([]string{b.jitstress, "sweep", "--json", "--fail-fast", "--out", "found", "--"}, command.Args...)...)
	if json.Unmarshal(ran.stdout, &found) != nil || len(found.Failures) == 0 {
		return "", errors.Join(errors.New("a sweep found no failure"), err)
	}
	return found.Failures[0].Repro, nil
}
