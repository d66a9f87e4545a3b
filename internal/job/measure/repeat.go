package measure

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/text/shell"
)

// A Repetition is a variance campaign: one command, run again and again.
type Repetition struct {
	// Name is the command as the user would type it.
	Name   string `json:"name"`
	Stress bool   `json:"stress"`
	// Reproduce is a command that measures the same again.
	Reproduce string `json:"reproduce"`
	// Runtime is the runtime's version and the inherited settings that bear on it.
	Runtime string `json:"runtime"`
	// Steadying names, for a metric, the settings that make it repeat better.
	Steadying map[string]string `json:"steadying,omitempty"`
	// TimedApart says that the times and the runtime's own metrics come from different runs.
	TimedApart bool `json:"timed_apart,omitempty"`
}

// Identity leaves the runtime and the catalog to the target's pin.
func (r Repetition) Identity() store.Identity {
	return store.Identity{"command": r.Name, "options": optionsIn(r.Reproduce)}
}

// A Repeater carries out a Repetition.
type Repeater struct {
	Repetition   Repetition
	Runs, Warmup int
	Target       Target
	Identity     store.Identity // of the target
	Store        store.Folder
	Edition      catalog.Edition
	// Progress tells the user where things stand.
	Progress func(string)

	subject *subject.Subject // nil if Target runs no real program
}

// NewRepeater repeats a subject's request. Reproduce is the command line that asked for it.
func NewRepeater(s *subject.Subject, reproduce string) Repeater {
	info, command := s.Harness.Runtime.Info(), s.Harness.Command
	repetition := Repetition{
		Name: shell.Command(command.Env, command.Args), Stress: s.Request.Stress.Active(), Reproduce: reproduce,
		Runtime: strings.Join(append([]string{info.Version}, info.Settings...), " "), Steadying: info.Steadying,
		TimedApart: slowedByTracing(s),
	}
	if repetition.Stress {
		repetition.Name += UnderStress
	}
	sampler := &sampler{subject: s, prepare: noChore, timedApart: repetition.TimedApart}
	return Repeater{Repetition: repetition, Target: sampler.sample, Identity: s.Identity(), Edition: s.Options.Edition, subject: s}
}

// Measure runs the target until there are enough runs, counting those in the
// journal. With an error, it still reports on every finished run.
func (r Repeater) Measure(ctx context.Context) (Variance, error) {
	journal, err := store.Open[Repetition, Run](r.Store, varianceKind, r.Repetition, r.Edition)
	if err != nil {
		return Variance{}, err
	}
	if err := r.pin(journal); err != nil {
		return Variance{}, errors.Join(err, journal.Close())
	}
	runs, err := r.measure(ctx, journal)
	err = errors.Join(err, journal.Close())
	if len(runs) == 0 {
		return Variance{}, err
	}
	if err == nil && len(runs) == len(journal.Stored) && !r.Store.Restart && mayBeStale(journal.Loaded("target")) {
		r.Store.Restart = true
		return r.Measure(ctx)
	}
	v := r.Repetition.Report(runs)
	v.Source = &store.Runs{FromJournal: len(journal.Stored), Made: len(runs) - len(journal.Stored)}
	return v, err
}

func (r Repeater) pin(journal *store.Journal[Repetition, Run]) error {
	was := unpinnedIdentity(journal.Began.Runtime, journal.Began.Reproduce)
	changes := was.Changes(unpinnedIdentity(r.Repetition.Runtime, r.Repetition.Reproduce))
	if journal.Unpinned && len(changes) > 0 {
		return &store.ChangedError{Dir: r.Store.Dir, Changes: changes}
	}
	if err := journal.Pin("target", r.Identity); err != nil || r.subject == nil {
		return err
	}
	return follow(r.subject, journal, "target", len(journal.Stored) > 0, r.Warmup)
}

func (r Repeater) measure(ctx context.Context, journal *store.Journal[Repetition, Run]) ([]Run, error) {
	runs := journal.Stored
	for i := 0; i < r.Warmup && len(runs) < r.Runs; i++ {
		r.Progress(fmt.Sprintf("warm-up run %d of %d", i+1, r.Warmup))
		if _, err := r.Target(ctx); err != nil {
			return runs, err
		}
	}
	decided := sightingsOf(runs)
	for len(runs) < r.Runs {
		r.Progress(fmt.Sprintf("run %d of %d", len(runs)+1, r.Runs))
		seen, err := r.Target(ctx)
		if err != nil {
			return runs, err
		}
		run := newRun(seen)
		if r.Repetition.Stress {
			run.Decisions = decided.add(decisionsOf(seen))
		}
		runs = append(runs, run)
		if err := journal.Append(run); err != nil {
			return runs, err
		}
	}
	return runs, nil
}
