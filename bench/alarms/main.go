// Alarms counts false alarms on a loaded machine. It compares unchanged
// benchmarks with jitstress compare, and with hyperfine and benchstat, and
// prints a Markdown table. Some benchmarks that really are slower are mixed in,
// since a tool that never speaks would also raise no false alarm.
//
// Run it inside the repository, from which it builds benchstat:
//
//	go run ./bench/alarms -jitstress ./jitstress -hyperfine hyperfine
package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/text/shell"
)

const (
	// baseSteps takes about 8 ms.
	baseSteps = 2_500_000
	slowdown  = 1.5
	// Every changedEvery-th benchmark really is slower.
	changedEvery = 5
	band         = 0.05
)

func main() {
	var t tools
	flag.StringVar(&t.jitstress, "jitstress", "jitstress", "path of jitstress")
	flag.StringVar(&t.hyperfine, "hyperfine", "hyperfine", "path of hyperfine")
	flag.IntVar(&t.runs, "runs", 32, "runs of each side that a tool may use")
	benchmarks := flag.Int("benchmarks", 1250, "number of benchmarks; fewer cannot tell 3% of false alarms from 6%")
	steps := flag.Int("work", 0, "be a benchmark of this many steps")
	flag.Parse()
	if *steps > 0 {
		fmt.Println(work(*steps))
		return
	}
	if err := run(t, *benchmarks); err != nil {
		fmt.Fprintln(os.Stderr, "alarms:", err)
		os.Exit(2)
	}
}

// A tally counts one tool's findings.
type tally struct{ falseAlarms, beyondBand, found int }

func (t *tally) add(a answer, changed bool) {
	switch {
	case !a.significant:
	case changed && a.ratio > 1:
		t.found++
	case !changed:
		t.falseAlarms++
		if math.Abs(a.ratio-1) > band {
			t.beyondBand++
		}
	}
}

func run(t tools, benchmarks int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	t.dir, err = os.MkdirTemp("", "alarms")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(t.dir) }()
	t.benchstat = filepath.Join(t.dir, "benchstat")
	if output, err := exec.Command("go", "build", "-o", t.benchstat, "golang.org/x/perf/cmd/benchstat").CombinedOutput(); err != nil {
		return fmt.Errorf("building benchstat: %w\n%s", err, output)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	loadMachine(ctx)

	command := func(steps int) string { return shell.Join(self, "-work", strconv.Itoa(steps)) }
	var ours, theirs tally
	for i := 1; i <= benchmarks; i++ {
		changed := i%changedEvery == 0
		a, b := command(baseSteps), command(baseSteps)
		if changed {
			b = command(baseSteps * slowdown)
		}
		interleaved, err := t.compare(a, b, i)
		if err != nil {
			return err
		}
		blocked, err := t.hyperfineAndBenchstat(a, b)
		if err != nil {
			return err
		}
		ours.add(interleaved, changed)
		theirs.add(blocked, changed)
	}

	slower := benchmarks / changedEvery
	fmt.Printf("| At most %d runs a side | False alarms | Those beyond ±%v%% | Found, with %v× the work |\n| --- | --- | --- | --- |\n", t.runs, 100*band, slowdown)
	for i, name := range []string{"`jitstress compare --band 0`", "hyperfine, then benchstat"} {
		counts := []tally{ours, theirs}[i]
		fmt.Printf("| %s | %s | %s | %s |\n", name,
			share(counts.falseAlarms, benchmarks-slower), share(counts.beyondBand, benchmarks-slower), share(counts.found, slower))
	}
	return nil
}

func share(n, of int) string {
	rate := stats.RateInterval(n, of)
	return fmt.Sprintf("%d of %d, %.1f%% (%.1f–%.1f)", n, of, 100*float64(n)/float64(of), 100*rate.Low, 100*rate.High)
}
