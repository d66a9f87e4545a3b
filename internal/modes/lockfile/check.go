package lockfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
)

// Request asks how today's selection differs from the lock at Path.
type Request struct {
	Path   string
	Update bool // write today's selection to the lock, which need not exist
	// PinSchedule adds the catalog's schedule to the lock. One that has it keeps it.
	PinSchedule bool
	Modes       *catalog.Catalog
	Draw        coverage.Draw
	Corpus      CorpusSource
	Given       Given
}

// Given marks the parts of a request that the user chose. For the others, an
// existing lock's own values win over the request's defaults.
type Given struct{ Scheme, Seed, Level, Corpus bool }

// Outcome is today's lock, and how it differs from the stored one.
type Outcome struct {
	Now  *Lock
	Diff Diff
	// OtherScheme is what the JIT seems to use, where the lock pins the other xor scheme.
	OtherScheme catalog.Scheme
}

// WriteError is a lock that could not be written.
type WriteError struct{ error }

func (e *WriteError) Unwrap() error { return e.error }

// Check compares today's selection with the stored lock, and updates it if asked.
func Check(r Request) (Outcome, error) {
	old, err := Read(r.Path)
	isFirst := r.Update && errors.Is(err, ErrAbsent)
	if err != nil && !isFirst {
		return Outcome{}, err
	}
	printed, origin, err := r.corpus(old)
	if err != nil {
		return Outcome{}, err
	}
	draw := r.draw(old)
	outcome := Outcome{Now: New(r.Modes, draw, printed, origin)}
	if r.PinSchedule && len(r.Modes.Tierings) == 0 {
		return Outcome{}, fmt.Errorf("%s has no schedule to pin, since it lists no [[tiering]]", r.Modes.Source)
	}
	if r.PinSchedule || old != nil && len(old.Schedule) > 0 {
		outcome.Now.pinSchedule(r.Modes)
	}
	if !r.Given.Scheme && draw.Scheme != catalog.XXHash && draw.Scheme != r.Modes.Scheme {
		outcome.OtherScheme = r.Modes.Scheme
	}
	if old != nil {
		outcome.Diff, err = r.compare(old, outcome.Now, printed)
		if err != nil && !r.Update {
			return Outcome{}, err
		}
		outcome.Diff.Rescheduled = rescheduled(old, outcome.Now)
	}
	if r.Update {
		if err := outcome.Now.Write(r.Path); err != nil {
			return Outcome{}, &WriteError{err}
		}
	}
	return outcome, nil
}

// compare does not blame the user for a weight that jitstress has corrected.
// An update records the correction, and so shows what it moves.
func (r Request) compare(old, now *Lock, printed []string) (Diff, error) {
	modes := *r.Modes
	modes.Modes = slices.Clone(modes.Modes)
	var corrected []string
	for i, today := range modes.Modes {
		heldAssumption := func(pinned mode) bool {
			return pinned.Name == today.Name && pinned.Assumed && pinned.Weight == float64(today.WasAssumed)
		}
		if !r.Update && today.WasAssumed != 0 && slices.ContainsFunc(old.Modes, heldAssumption) {
			modes.Modes[i].Weight, modes.Modes[i].Assumed = float64(today.WasAssumed), true
			corrected = append(corrected, today.Name)
		}
	}
	if len(corrected) > 0 {
		now = New(&modes, now.Draw(), printed, now.Corpus.Origin)
	}
	diff, err := Compare(old, now, printed)
	diff.Corrected = corrected
	return diff, err
}

func (r Request) draw(old *Lock) coverage.Draw {
	draw := r.Draw
	if old == nil {
		return draw
	}
	pinned := old.Draw()
	// A lock that was written under its JIT's own scheme follows the JIT to another.
	followsJIT := catalog.SchemeOf(old.Code) == pinned.Scheme && len(r.Modes.Code) > 0
	if !r.Given.Scheme && !followsJIT {
		draw.Scheme = pinned.Scheme
	}
	if !r.Given.Seed {
		draw.Seed = pinned.Seed
	}
	if !r.Given.Level {
		draw.Level = pinned.Level
	}
	return draw
}

func (r Request) corpus(old *Lock) ([]string, Origin, error) {
	if old == nil || r.Given.Corpus {
		printed, err := r.Corpus.Read()
		return printed, r.Corpus.origin(r.Path), err
	}
	printed, err := old.Corpus.read(r.Path)
	return printed, old.Corpus.Origin, err
}
