package measure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

// giveUpAfter is how many pairs in a row must be lost to failures for a
// benchmark to be abandoned.
const giveUpAfter = 3

// An Interleaver carries out a Plan.
type Interleaver struct {
	Plan
	Warmup int
	// Open readies the two sides of the ith benchmark. It is not called for one
	// that needs no more runs.
	Open func(ctx context.Context, i int) (map[Side]Target, error)
	// Progress tells the user where things stand.
	Progress func(string)
}

// Measure runs each of this shard's benchmarks until it has a verdict or its
// budget is spent, going on from the journal in dir, if one is given. With an
// error, it still returns every finished run.
func (in Interleaver) Measure(ctx context.Context, dir string) ([]Entry, error) {
	done, err := openLog[Plan, Entry](dir, CompareKind, in.Plan)
	if err != nil {
		return nil, err
	}
	return done.close(in.measureAll(ctx, done))
}

func (in Interleaver) measureAll(ctx context.Context, done *log[Entry]) error {
	earlier := byBenchmark(done.entries)
	for i, benchmark := range in.Benchmarks {
		if !in.Owns(i) {
			continue
		}
		runs := earlier[benchmark.Name]
		if runs == nil {
			runs = sides{}
		}
		err := in.measureOne(ctx, i, runs, done.add)
		if err != nil && len(in.Benchmarks) > 1 {
			err = fmt.Errorf("benchmark %s: %w", benchmark.Name, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in Interleaver) measureOne(ctx context.Context, i int, runs sides, record func(Entry) error) error {
	if in.finished(runs) {
		return nil
	}
	targets, err := in.warmUp(ctx, i)
	if err != nil {
		return err
	}
	name := in.Benchmarks[i].Name
	for !in.finished(runs) {
		pair := runs.pairs()
		in.progress(i, fmt.Sprintf("pair %d of at most %d", pair+1, in.Pairs))
		for _, side := range in.order(name, pair) {
			if len(runs[side]) > pair {
				continue // finished before an interruption
			}
			run, err := in.runOnce(ctx, side, targets[side])
			if err != nil {
				return err
			}
			runs[side] = append(runs[side], run)
			if err := record(Entry{name, side, run}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in Interleaver) warmUp(ctx context.Context, i int) (map[Side]Target, error) {
	in.progress(i, "setting up")
	targets, err := in.Open(ctx, i)
	if err != nil {
		return nil, err
	}
	for n := range in.Warmup {
		in.progress(i, fmt.Sprintf("warm-up pair %d of %d", n+1, in.Warmup))
		for _, side := range []Side{A, B} {
			if _, err := in.runOnce(ctx, side, targets[side]); err != nil {
				return nil, err
			}
		}
	}
	return targets, nil
}

func (in Interleaver) runOnce(ctx context.Context, side Side, target Target) (Run, error) {
	seen, err := target(ctx)
	if err != nil {
		return Run{}, err
	}
	if _, measured := seen.Metrics[in.Metric]; !measured && seen.Outcome == trial.Pass {
		return Run{}, fmt.Errorf("side %s did not measure %s; give --judge one of %s",
			side.Label(), in.Metric, strings.Join(metricNames(seen.Metrics), ", "))
	}
	run := newRun(seen)
	run.Costs = slices.Clone(seen.Costs[:min(len(seen.Costs), maxCosts)])
	run.Phases = seen.Phases
	return run, nil
}

func (in Interleaver) progress(i int, text string) {
	if len(in.Benchmarks) > 1 {
		text = fmt.Sprintf("%s (%d of %d): %s", in.Benchmarks[i].Name, i+1, len(in.Benchmarks), text)
	}
	in.Progress(text)
}

// Label is the side's name in a sentence.
func (s Side) Label() string { return strings.ToUpper(string(s)) }

// finished decides from one benchmark's runs alone, so that shards stop where
// a single host would. That means Bonferroni's correction; Holm's, which the
// report applies, is never stricter.
func (p Plan) finished(runs sides) bool {
	pairs := runs.pairs()
	switch {
	case len(runs[A]) != len(runs[B]):
		return false
	case pairs >= p.Pairs || p.hopeless(runs):
		return true
	case !slices.Contains(stats.Looks(p.Pairs), pairs):
		return false
	}
	change, ok := p.change(runs, p.Metric)
	change.P *= float64(len(p.Benchmarks))
	return ok && change.Judge(p.BandPercent/100, p.HigherIsBetter) != stats.Inconclusive
}

// hopeless reports whether the latest pairs all lacked a timing. A side that
// only times out is not hopeless: it is slower.
func (p Plan) hopeless(runs sides) bool {
	pairs := runs.pairs()
	if pairs < giveUpAfter {
		return false
	}
	latest := sides{A: runs[A][pairs-giveUpAfter:], B: runs[B][pairs-giveUpAfter:]}
	a, _ := latest.paired(p.Metric, giveUpAfter)
	return len(a) == 0
}
