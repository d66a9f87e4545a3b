// Command trend counts the steps that jitstress trend finds, and its false alarms, on
// simulated histories and on the annotated series of the Turing Change Point Dataset.
//
//	go run ./bench/trend
//	go run ./bench/trend -histories 10 -python VENV/bin/python -tcpd TCPD
//	go run ./bench/trend -write DIR -benchmarks 5000 -nights 365
//
// VENV has apache-otava and asv, and TCPD is a clone of alan-turing-institute/TCPD.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/jitstress/jitstress/internal/metrics/stats"
)

//go:embed rivals.py
var rivals string

var (
	histories  = flag.Int("histories", 200, "histories with steps, and as many with none")
	benchmarks = flag.Int("benchmarks", 200, "benchmarks in a history")
	nights     = flag.Int("nights", 30, "nights in a history")
	stepped    = flag.Int("steps", 10, "benchmarks with a step, in a history that has any")
	seed       = flag.Uint64("seed", 1_000_000, "the first history's seed; the method was tuned on seeds below 10,000")
	python     = flag.String("python", "", "a `python` that has apache-otava and asv, to run them too")
	tcpd       = flag.String("tcpd", "", "the `folder` of TCPD")
	write      = flag.String("write", "", "only write one history into this `folder`, a file for each night")
)

// A detector returns the nights on which it sees each series step.
type detector struct {
	name string
	find func([]series) [][]int
}

func main() {
	flag.Parse()
	if *write != "" {
		check(writeNights(*write, simulate(*seed, *benchmarks, *nights, *stepped)))
		return
	}
	detectors := []detector{{"jitstress", ours}}
	if *python != "" {
		for _, name := range []string{"otava", "otava-5%", "asv", "asv-5%"} {
			detectors = append(detectors, detector{name, func(suite []series) [][]int { return theirs(name, suite) }})
		}
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "SIMULATED\tSTEPS\tON THEIR NIGHT\tWITHIN 2\tFALSE ALARMS\tHISTORIES WITH NO STEP\tWITH AN ALARM")
	for _, d := range detectors {
		var exact, near tally
		alarmed := 0
		for i := range uint64(*histories) {
			suite, quiet := simulate(*seed+2*i, *benchmarks, *nights, *stepped), simulate(*seed+2*i+1, *benchmarks, *nights, 0)
			found := d.find(suite)
			exact.add(suite, found, 0)
			near.add(suite, found, 2)
			before := near.alarms
			if near.add(quiet, d.find(quiet), 2); near.alarms > before {
				alarmed++
			}
		}
		fmt.Fprintf(out, "%s\t%d\t%d\t%d\t%d\t%d\t%d\n", d.name, exact.steps, exact.found, near.found, near.alarms, *histories, alarmed)
	}
	if *tcpd != "" {
		suite := readTCPD(*tcpd)
		fmt.Fprintf(out, "\nTCPD, %d SERIES\tMARKS\tFOUND WITHIN 5\tFALSE ALARMS\n", len(suite))
		for _, d := range detectors {
			var t tally
			for one := range slices.Chunk(suite, 1) { // these series are no suite
				t.add(one, d.find(one), 5)
			}
			fmt.Fprintf(out, "%s\t%d\t%d\t%d\n", d.name, t.steps, t.found, t.alarms)
		}
	}
	check(out.Flush())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func valuesOf(suite []series) (values [][]float64) {
	for _, s := range suite {
		values = append(values, s.Values)
	}
	return values
}

func ours(suite []series) [][]int {
	found := make([][]int, len(suite))
	for i, course := range stats.FindSteps(valuesOf(suite), stats.Tolerance) {
		for _, step := range course.Steps {
			found[i] = append(found[i], step.At)
		}
	}
	return found
}

func theirs(name string, suite []series) (found [][]int) {
	input, err := json.Marshal(valuesOf(suite))
	check(err)
	cmd := exec.Command(*python, "-c", rivals, name)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	check(err)
	check(json.Unmarshal(output, &found))
	return found
}

type tally struct{ steps, found, alarms int }

// add matches each true step with at most one that was reported within a margin.
// A report that matches none, in any opinion, is a false alarm.
func (t *tally) add(suite []series, reported [][]int, margin int) {
	for i, s := range suite {
		matched := map[int]bool{}
		for _, opinion := range s.steps {
			left := slices.Clone(reported[i])
			for _, night := range opinion {
				t.steps++
				if j := slices.IndexFunc(left, func(at int) bool { return max(at-night, night-at) <= margin }); j >= 0 {
					t.found++
					matched[left[j]] = true
					left = slices.Delete(left, j, j+1)
				}
			}
		}
		t.alarms += len(reported[i]) - len(matched)
	}
}

// readTCPD reads the series that have one dimension and no gap. Each annotator is an opinion.
func readTCPD(dir string) (suite []series) {
	read := func(path string) []byte {
		text, err := os.ReadFile(path)
		check(err)
		return text
	}
	var marks map[string]map[string][]int
	check(json.Unmarshal(read(filepath.Join(dir, "annotations.json")), &marks))
	paths, err := filepath.Glob(filepath.Join(dir, "datasets", "*", "*.json"))
	check(err)
	for _, path := range paths {
		var data struct {
			Name   string
			Series []struct{ Raw []*float64 }
		}
		check(json.Unmarshal(read(path), &data))
		if len(data.Series) != 1 || slices.Contains(data.Series[0].Raw, nil) {
			continue
		}
		var s series
		for _, value := range data.Series[0].Raw {
			s.Values = append(s.Values, *value)
		}
		for _, opinion := range marks[data.Name] {
			s.steps = append(s.steps, opinion)
		}
		suite = append(suite, s)
	}
	return suite
}

func writeNights(dir string, suite []series) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	for night := range suite[0].Values {
		text := []byte("goos: linux\ngoarch: amd64\npkg: example.com/suite\n")
		for i, s := range suite {
			text = fmt.Appendf(text, "BenchmarkCase%d-8 1000 %.6g ns/op\n", i, 1e9*s.Values[night])
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("night-%03d.txt", night)), text, 0o600); err != nil {
			return err
		}
	}
	return nil
}
