package measure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// maxCosts bounds the methods whose JIT cost is kept from one run.
	maxCosts = 300
	// maxSaid bounds what is kept of a failing run's last words.
	maxSaid = 200
)

// A Target runs a command once, in a fresh process.
type Target func(ctx context.Context) (trial.Observation, error)

// A Run is what is kept of one finished run.
type Run struct {
	Outcome trial.Outcome `json:"outcome"`
	// Signature says how a run failed, and Said is the last line that it printed.
	Signature string        `json:"signature,omitempty"`
	Said      string        `json:"said,omitempty"`
	Metrics   trial.Metrics `json:"metrics"`
	GC        string        `json:"gc,omitempty"`
	// Output is the digest of standard output.
	Output string `json:"output,omitempty"`
	// Differs says how it differs from the other side's, if it could be compared, and is empty if it does not.
	Differs *string `json:"differs,omitempty"`
	// Costs holds the dearest methods, dearest first.
	Costs  []trial.MethodCost `json:"costs,omitempty"`
	Phases []trial.Phase      `json:"phases,omitempty"`
	// Decisions gives the modes of each method, where that is news (see sightings).
	Decisions map[string]string `json:"decisions,omitempty"`
	Notes     []string          `json:"notes,omitempty"`
}

func newRun(seen trial.Observation) Run {
	run := Run{Outcome: seen.Outcome, Metrics: seen.Metrics, GC: seen.GC, Output: seen.Stdout.Digest, Notes: seen.Notes}
	if seen.Outcome != trial.Pass {
		run.Signature = seen.Signature()
		run.Said = fmt.Sprintf("%.*s", maxSaid, cmp.Or(strings.TrimSpace(seen.Stderr.Last(1)), strings.TrimSpace(seen.Stdout.Last(1))))
	}
	return run
}

// A Failure counts the runs that ended badly in one way.
type Failure struct {
	Outcome   trial.Outcome `json:"outcome"`
	Signature string        `json:"signature"`
	Runs      int           `json:"runs"`
	// Said is the last line that the first of them printed.
	Said string `json:"said,omitempty"`
}

func failuresOf(runs []Run) []Failure {
	var failures []Failure
	for _, run := range runs {
		if run.Outcome == trial.Pass {
			continue
		}
		i := slices.IndexFunc(failures, func(f Failure) bool { return f.Signature == run.Signature })
		if i < 0 {
			i, failures = len(failures), append(failures, Failure{Outcome: run.Outcome, Signature: run.Signature, Said: run.Said})
		}
		failures[i].Runs++
	}
	return failures
}

// passedValues returns each metric's values over the runs that passed, in
// order. A failed run is never a timing.
func passedValues(runs []Run) map[string][]float64 {
	values := map[string][]float64{}
	for _, run := range runs {
		if run.Outcome != trial.Pass {
			continue
		}
		for name, value := range run.Metrics {
			values[name] = append(values[name], value)
		}
	}
	return values
}

// distinct returns the different non-empty texts that runs give, as first met.
func distinct(runs []Run, texts func(Run) []string) []string {
	var all []string
	seen := map[string]bool{"": true}
	for _, run := range runs {
		for _, text := range texts(run) {
			if !seen[text] {
				seen[text] = true
				all = append(all, text)
			}
		}
	}
	return all
}

func gcOf(runs []Run) string {
	return strings.Join(distinct(runs, func(r Run) []string { return []string{r.GC} }), " and ")
}

func notesOf(runs []Run) []string {
	return distinct(runs, func(r Run) []string { return r.Notes })
}
