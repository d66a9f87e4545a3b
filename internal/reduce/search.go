// Package reduce runs the searches of package reduce on a real target.
package reduce

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/minimize"
	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// Search looks for the culprit of one failure.
type Search struct {
	Harness *harness.Harness
	Request harness.Request
	Names   catalog.NameRule
	// Reopen opens another command, to try one that needs no jitstress.
	Reopen func(context.Context, trial.Command) (*harness.Harness, error)
	// Dir takes any file that such a command needs.
	Dir string

	Deterministic bool
	MaxRuns       int       // 0 for no limit
	Deadline      time.Time // after which no run is started; zero for none
	Progress      func(stage string, runs, left int)

	runs int
}

// Finding is the best answer that a search reached.
type Finding struct {
	Culprits  []selection.Pair `json:"culprits"`
	Runs      int              `json:"runs"`
	Signature string           `json:"signature"`
	// Minimal says that the answer was verified, and that no culprit can be left out.
	Minimal bool `json:"minimal"`
	// Failures of Trials runs of the repro failed.
	Failures int `json:"failures"`
	Trials   int `json:"trials"`
	// Passes counts the runs in a row that a cure passed.
	Passes int `json:"passes,omitempty"`
	// Settings are the arguments and variables of the process-wide culprits.
	Settings []string `json:"settings,omitempty"`
	// Command does without jitstress what the culprits do, and was seen to.
	Command string   `json:"command,omitempty"`
	Notes   []string `json:"notes,omitempty"`

	Repro trial.Repro `json:"-"`
}

// run counts a run against the budget and makes it.
func (s *Search) run(ctx context.Context, h *harness.Harness, request harness.Request) (trial.Observation, error) {
	if s.MaxRuns > 0 && s.runs >= s.MaxRuns || !s.Deadline.IsZero() && time.Now().After(s.Deadline) {
		return trial.Observation{}, minimize.ErrBudget
	}
	s.runs++
	return h.Run(ctx, request)
}

func (s *Search) runUnder(ctx context.Context, stress trial.Stress, listMethods bool) (trial.Observation, error) {
	request := s.Request
	request.Stress, request.ListMethods = stress, listMethods
	return s.run(ctx, s.Harness, request)
}

func (s *Search) options(stage string) minimize.Options {
	return minimize.Options{
		Deterministic: s.Deterministic,
		Progress:      func(p minimize.Progress) { s.Progress(stage, s.runs, p.Best) },
	}
}

// stoppedEarly reports whether a search ended with a result that is sound but
// not final, and says so in the finding.
func (f *Finding) stoppedEarly(err error) bool {
	for early, why := range map[error]string{
		minimize.ErrBudget: minimize.ErrBudget.Error(), minimize.ErrUnsteady: minimize.ErrUnsteady.Error(), context.Canceled: "interrupted",
	} {
		if errors.Is(err, early) {
			f.Notes = append(f.Notes, "the search stopped early ("+why+"); this is the best result so far")
			return true
		}
	}
	return false
}

// inSearchOrder puts process-wide modes first, as the likeliest culprits, and
// the rest by the hash of their method, so that neighbours are unrelated.
func inSearchOrder(pairs []selection.Pair) []selection.Pair {
	key := func(pair selection.Pair) uint64 {
		if pair.Method == "" {
			return 0
		}
		return hash.MethodKey(pair.Method)
	}
	return slices.SortedFunc(slices.Values(pairs), func(a, b selection.Pair) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), selection.ComparePairs(a, b))
	})
}

func byHash(methods []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(methods), func(a, b string) int {
		return cmp.Or(cmp.Compare(hash.MethodKey(a), hash.MethodKey(b)), cmp.Compare(a, b))
	}))
}

func pairsOf(methods []string, mode string) []selection.Pair {
	pairs := make([]selection.Pair, len(methods))
	for i, method := range methods {
		pairs[i] = selection.Pair{Method: method, Mode: mode}
	}
	return pairs
}
