// Reduce counts the runs that our search and Go's bisect need on the same
// simulated bugs, and prints a Markdown table:
//
//	go run ./bench/reduce [-trials N] [-seed N]
//
// It builds bisect with "go install" into a temporary directory, and runs it
// with this program as its target. The counts do not depend on the machine.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/jitstress/jitstress/internal/lab/minimize"
)

// A setting is one kind of target, and how each search is told to treat it.
type setting struct {
	name        string
	rate        float64
	options     minimize.Options
	bisectFlags []string
}

var settings = []setting{
	{"Always fails, default settings", 1, minimize.Options{}, nil},
	{"Always fails, `--deterministic` and `-count=1`", 1, minimize.Options{Deterministic: true}, []string{"-count=1"}},
	{"Fails half the time, default settings", 0.5, minimize.Options{}, nil},
}

func main() {
	log.SetFlags(0)
	trials := flag.Int("trials", 100, "simulated bugs for each row")
	seed := flag.Uint64("seed", 1, "seed of the first bug")
	state := flag.String("target", "", "act as bisect's target for the bug in this `file`")
	pattern := flag.String("pattern", "", "with -target, bisect's change pattern")
	flag.Parse()

	if *state != "" {
		failed, err := actAsTarget(os.Stdout, *state, *pattern)
		if err != nil {
			log.Fatal(targetError, err)
		}
		if failed {
			os.Exit(1)
		}
		return
	}
	if *trials < 1 {
		log.Fatal("-trials must be at least 1")
	}
	if err := printTable(context.Background(), os.Stdout, *trials, *seed); err != nil {
		log.Fatal(err)
	}
}

func printTable(ctx context.Context, w io.Writer, trials int, seed uint64) error {
	dir, err := os.MkdirTemp("", "bench-reduce")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := installBisect(ctx, dir); err != nil {
		return err
	}

	fmt.Fprintf(w, "Mean runs to find the culprits among %d items, over %d bugs a row, beside %s.\n\n", items, trials, bisectPackage)
	fmt.Fprintln(w, "| Target | Culprits | Information bound | Ours | Ours exact | `bisect` | `bisect` exact |")
	fmt.Fprintln(w, "| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
	for _, s := range settings {
		for culprits := 1; culprits <= 3; culprits++ {
			var ours, theirs score
			for trial := range uint64(trials) {
				b := newBug(seed+trial, culprits, s.rate)
				ours.add(b, minimizeBug(ctx, b, s.options))
				found, err := bisect(ctx, dir, b, s.bisectFlags)
				if err != nil {
					return err
				}
				theirs.add(b, found)
			}
			fmt.Fprintf(w, "| %s | %d | %.1f | %v | %v |\n", s.name, culprits, informationBound(culprits, s.rate), ours, theirs)
		}
	}
	return nil
}

// An answer is what one search found. It has no culprits if the search gave up.
type answer struct {
	culprits []int // ascending
	runs     int
}

func minimizeBug(ctx context.Context, b bug, opts minimize.Options) answer {
	all := make([]int, items)
	for i := range all {
		all[i] = i
	}
	result, err := minimize.Minimize(ctx, all, func(_ context.Context, enabled []int) (bool, error) {
		return b.run(enabled), nil
	}, opts)
	if err != nil {
		return answer{runs: b.Runs}
	}
	return answer{result.Items, b.Runs}
}

// A score sums up the answers of one search in one row.
type score struct{ trials, answered, exact, runs int }

func (s *score) add(b bug, a answer) {
	s.trials++
	if len(a.culprits) == 0 {
		return // giving up early must not lower the mean
	}
	s.answered++
	s.runs += a.runs
	if slices.Equal(a.culprits, b.Culprits) {
		s.exact++
	}
}

// String gives two cells: the mean runs, and the share of exact answers.
func (s score) String() string {
	runs := "gave up"
	if s.answered > 0 {
		runs = fmt.Sprintf("%.1f", float64(s.runs)/float64(s.answered))
		if s.answered < s.trials {
			runs += fmt.Sprintf(" (gave up on %d)", s.trials-s.answered)
		}
	}
	return fmt.Sprintf("%s | %.1f%%", runs, 100*float64(s.exact)/float64(s.trials))
}

// informationBound divides the bits that name the culprits by the most that one
// run can tell: the capacity of a Z-channel, in which a failure may read as a pass.
func informationBound(culprits int, rate float64) float64 {
	bits := combin.LogGeneralizedBinomial(items, float64(culprits)) / math.Ln2
	return bits / math.Log2(1+rate*math.Pow(1-rate, (1-rate)/rate))
}
