package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/testenv"
)

// bench runs programs in a scratch folder.
type bench struct{ jitstress, csharp, dir string }

// cost is one run as its parent saw it.
type cost struct {
	elapsed, cpu float64
	output       []byte
}

// run runs a program, for which exit code 1 is a finding and no error.
func (b *bench) run(args ...string) cost {
	cmd := exec.Command(args[0], args[1:]...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, &stdout, &stderr
	cmd.Env = append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET="+dotnet("dotnet8"))
	start := time.Now()
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		log.Panicf("%v: %v\n%s", args, err, &stderr)
	}
	state := cmd.ProcessState
	return cost{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), stdout.Bytes()}
}

// ask runs a jitstress command and decodes its result.
func ask[T any](b *bench, args ...string) (result T, took cost) {
	took = b.run(slices.Concat([]string{b.jitstress, "--json"}, args)...)
	return must(result, json.Unmarshal(took.output, &result)), took
}

// measure runs a program under jitstress with no stress, and returns its metrics.
func (b *bench) measure(runtime string, args ...string) map[string]float64 {
	result, _ := ask[struct {
		Outcome string
		Metrics map[string]float64
	}](b, slices.Concat([]string{"run", "--no-stress", "--runtime", runtime, "--"}, args)...)
	if result.Outcome != "pass" {
		log.Panicf("%v: %s", args, result.Outcome)
	}
	return result.Metrics
}

func (b *bench) write(name, content string) {
	must(0, os.WriteFile(filepath.Join(b.dir, name), []byte(content), 0o600))
}

// compileBugs puts the programs of examples/bugs into the scratch folder.
func (b *bench) compileBugs() {
	b.run(append([]string{pinned("jdk17/bin/javac"), "-d", "."}, sources("examples/bugs/*.java")...)...)
	b.run(testenv.Checkout("examples/bugs/csc.sh"), testenv.Checkout("examples/bugs/Codec.cs"))
}

func pinned(path string) string       { return filepath.Join(testenv.Root(), path) }
func dotnet(name string) string       { return pinned(name + "/lib/dotnet/dotnet") }
func sources(pattern string) []string { return must(filepath.Glob(testenv.Checkout(pattern))) }

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	row(cells...)
	row(slices.Repeat([]string{"---"}, len(cells))...)
}
