package reduce

import (
	"context"
	"errors"
	"slices"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

// Kind names the job in its journal.
const Kind = "reduce"

// Finding is the best answer that a search reached.
type Finding struct {
	Culprits []selection.Pair `json:"culprits"`
	// Count is the number of runs, wherever they came from.
	Count int `json:"runs"`
	store.Runs
	Signature string `json:"signature"`
	// Minimal says that the answer was verified, and that no culprit can be left out.
	Minimal bool `json:"minimal"`
	// Failures of Trials runs of the repro failed.
	Failures int `json:"failures"`
	Trials   int `json:"trials"`
	// Control counts the runs without the culprits that were interleaved with runs with them.
	Control *minimize.Tally `json:"control,omitempty"`
	// Passes counts the runs in a row that a cure passed.
	Passes int `json:"passes,omitempty"`
	// Cures has every cure, with those that are no mode of the catalog.
	Cures []isolate.Cure `json:"cures,omitempty"`
	// Settings are the arguments and variables of the process-wide culprits.
	Settings []string `json:"settings,omitempty"`
	// Command does without jitstress what the culprits do, and was seen to.
	Command string `json:"command,omitempty"`
	// Logs are the files that a failing run left.
	Logs  []string `json:"logs,omitempty"`
	Notes []string `json:"notes,omitempty"`

	Repro trial.Repro `json:"-"`
}

// reduce shrinks a repro to the pairs that its failure needs. A finding with a
// signature is worth keeping even beside an error.
func reduce(ctx context.Context, s *isolate.Search, repro trial.Repro) (Finding, error) {
	whole, err := s.CaseOf(ctx, repro)
	if err != nil {
		return Finding{}, err
	}
	n := isolate.Narrowing{Case: whole}
	if repro.Failure.Outcome == trial.Mismatch {
		whole, _, err = s.Recheck(ctx, whole)
	}
	if err == nil {
		whole, err = s.NarrowTests(ctx, whole)
	}
	if err == nil {
		n, err = s.Trigger(ctx, whole)
	}
	_, gone := errors.AsType[*isolate.NotRecurringError](err)
	if _, anyway := errors.AsType[*isolate.FailsAnywayError](err); anyway || gone {
		return Finding{}, err
	}
	f := Finding{Signature: repro.Failure.Signature()}
	if n.Minimal {
		f.Control = &n.Control.Without
	}
	allProcessWide := !slices.ContainsFunc(n.Stress.Pairs, func(pair selection.Pair) bool { return pair.Method != "" })
	if err == nil && allProcessWide && s.Confinable() {
		n, err = behindProcessWide(ctx, s, n, whole)
	}
	if err == nil {
		var plain lab.Case
		var fails bool
		plain, fails, err = s.Standalone(ctx, n.Case, "", s.Recurs)
		if fails {
			f.Command = plain.Command.Line()
		}
	}
	f.Culprits, f.Settings, f.Repro = culpritsOf(n.Stress), n.Stress.Settings(), s.Stored(n.Case)
	f.Minimal, f.Failures, f.Trials, f.Notes = n.Minimal, n.Tally.Failures, n.Tally.Trials, n.Notes
	return finish(f, err)
}

// finish turns an early stop into a note.
func finish(f Finding, err error) (Finding, error) {
	if why := lab.StoppedEarly(err); why != "" {
		f.Notes = append(f.Notes, "the search stopped early ("+why+"); this is the best result so far")
		return f, nil
	}
	return f, err
}

// behindProcessWide goes on from process-wide modes to the methods.
func behindProcessWide(ctx context.Context, s *isolate.Search, n isolate.Narrowing, whole lab.Case) (isolate.Narrowing, error) {
	l, err := s.Locate(ctx, n.Case)
	if errors.Is(err, isolate.ErrEveryTier) || errors.Is(err, isolate.ErrNotConfined) {
		n.Notes = append(n.Notes, err.Error())
		return n, nil
	}
	if !l.Stress.Confined {
		return n, err
	}
	l.Notes = slices.Concat(n.Notes, l.Notes)
	if err == nil && n.Steady() {
		err = s.SteadyWith(ctx, &l.Narrowing, whole.Stress.Modes)
	}
	return l.Narrowing, err
}

// culpritsOf lists a stress's pairs, per-method ones first. Where the optimiser
// is confined, the modes that act inside it are put on the methods that it has.
func culpritsOf(stress trial.Stress) []selection.Pair {
	anyOptimizer := slices.ContainsFunc(stress.Modes, func(mode catalog.Mode) bool { return mode.Optimizer })
	var perMethod, processWide []selection.Pair
	for _, pair := range stress.Pairs {
		switch {
		case pair.Method != "":
			perMethod = append(perMethod, pair)
		case len(stress.Optimized) > 0 && (!anyOptimizer || isOptimizer(stress, pair.Mode)):
			perMethod = append(perMethod, lab.PairsOf(stress.Optimized, pair.Mode)...)
		default:
			processWide = append(processWide, pair)
		}
	}
	return append(append([]selection.Pair{}, perMethod...), processWide...)
}

func isOptimizer(stress trial.Stress, name string) bool {
	return slices.ContainsFunc(stress.Modes, func(mode catalog.Mode) bool { return mode.Name == name && mode.Optimizer })
}
