// Command hunt runs jitstress hunt on some runtimes and seeds, and prints what it found and how fast.
//
//	go run ./bench/hunt -budget 5m -seeds 1,2,3 jdk25/bin/java dotnet10/lib/dotnet/dotnet
//
// A runtime is a path, which may be from the folder of the pinned runtimes. Each finding's two
// commands are run again, and it is false unless the first fails and the second passes. Which
// findings are one bug takes a reader to tell, so they are listed with their programs.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/jitstress/jitstress/internal/job/hunt"
	"github.com/jitstress/jitstress/internal/kernel"
	"github.com/jitstress/jitstress/internal/testenv"
)

var (
	jitstress = flag.String("jitstress", "./jitstress", "the `program` to measure")
	budget    = flag.String("budget", "5m", "the `time` for each hunt")
	seeds     = flag.String("seeds", "1,2,3", "a `list` of seeds")
	out       = flag.String("out", "", "a new `folder` for the hunts (default: a temporary one, which is kept)")
)

func main() {
	flag.Parse()
	runtimes := flag.Args()
	if len(runtimes) == 0 {
		runtimes = []string{"jdk25/bin/java", "dotnet10/lib/dotnet/dotnet", "jdk17.0.3/bin/java", "dotnet8/lib/dotnet/dotnet"}
	}
	var err error
	if *out == "" {
		*out, err = os.MkdirTemp("", "hunts-")
	} else {
		*out, err = filepath.Abs(*out)
	}
	check(err)
	totals := []string{"Runtime\tSeed\tKernels\tFor each CPU second\tFailing\tNot reduced\tFindings\tIn loops or objects\tFalse\tDoubts"}
	reach := []string{"Runtime\tTemplate\tReach"}
	findings := []string{"Runtime\tSeed\tFinding\tKernels\tProgram"}
	for i, runtime := range runtimes {
		if _, err := exec.LookPath(runtime); err != nil {
			runtime = filepath.Join(testenv.Root(), runtime)
		}
		reached, sampled := map[string]int{}, map[string]int{}
		var r hunt.Result
		for seed := range strings.SplitSeq(*seeds, ",") {
			var cpuSeconds float64
			r, cpuSeconds = run(runtime, seed, filepath.Join(*out, fmt.Sprintf("%d-%s", i, seed)))
			for _, f := range r.Findings {
				findings = append(findings, row(r.RuntimeVersion, seed, f.ID, f.Kernels, f.Source))
			}
			structural, wrong := judge(r.Findings)
			totals = append(totals, row(r.RuntimeVersion, seed, r.Kernels, int(float64(r.Kernels)/cpuSeconds), r.Failing, r.Unreduced, len(r.Findings), structural, wrong, len(r.Doubts)))
			for _, t := range r.Templates {
				if t.Reach != nil {
					reached[t.Name] += t.Reach.Reached
					sampled[t.Name] += t.Reach.Sample
				}
			}
		}
		for _, t := range r.Templates {
			share := "not measured"
			if sampled[t.Name] > 0 {
				share = fmt.Sprintf("%d of %d", reached[t.Name], sampled[t.Name])
			}
			reach = append(reach, row(r.RuntimeVersion, t.Name, share))
		}
	}
	for _, rows := range [][]string{totals, reach, findings} {
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, strings.Join(rows, "\n")+"\n")
		check(table.Flush())
	}
}

// run hunts once. The time is that of all its processes, reducing included.
func run(runtime, seed, dir string) (r hunt.Result, cpuSeconds float64) {
	command := exec.Command(*jitstress, "hunt", "--json", "--out", dir, "--budget", *budget, "--seed", seed, "--", runtime)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if command.ProcessState.ExitCode() != 1 {
		check(err)
	}
	check(json.Unmarshal(output, &r))
	return r, (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
}

// judge counts the findings that are in loops, vectors or objects, and those that are false.
func judge(findings []hunt.Finding) (structural, wrong int) {
	for _, f := range findings {
		if slices.ContainsFunc(strings.Split(f.ID, "-"), func(word string) bool { return word == "loop" || word == "vector" || word == "new" }) {
			structural++
		}
		if passes(f.Command) || !passes(f.ReferenceCommand) {
			wrong++
		}
	}
	return structural, wrong
}

func passes(line string) bool {
	command := exec.Command("timeout", "20", "sh", "-c", line)
	command.Dir = *out
	output, err := command.Output()
	return err == nil && string(output) == kernel.Passed
}

func row(cells ...any) string {
	return strings.TrimSuffix(fmt.Sprintf(strings.Repeat("%v\t", len(cells)), cells...), "\t")
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
