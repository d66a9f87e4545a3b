package reduce

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/shell"
)

const (
	// groupSize is about best where one switch in ten cures.
	groupSize = 5
	// mostVerified bounds the cures that name an optimisation, and fewestVerified does where runs are dear.
	mostVerified   = 6
	fewestVerified = 2
	// mostRounds of verification are enough for a failure of one run in ten.
	mostRounds = 150
)

// A Cure is a mode that alone makes a failure go away.
type Cure struct {
	Mode string `json:"mode"`
	// Method is empty for a process-wide mode. For several, it is the first.
	Method      string `json:"method"`
	Description string `json:"description,omitempty"`
	// Command is the failing command with the cure, and was seen to pass.
	Command string `json:"command"`
	// Blunt says that the mode takes too much away to point at one optimisation.
	Blunt bool `json:"blunt,omitempty"`
	// Passes counts the runs in a row that it passed, between runs that failed without it.
	Passes int `json:"passes"`
	// VariantsCured of Variants other ways to fail were cured too. One that cures
	// few may only perturb the code.
	Variants      int `json:"variants,omitempty"`
	VariantsCured int `json:"variants_cured,omitempty"`

	mode    catalog.Mode
	methods []string
	// inUse says that the faulty compilation was seen to use just what this turns
	// off, or that the trigger turns just that on.
	inUse bool
}

// Apply adds the cure to a case.
func (cure Cure) Apply(c Case) Case { return c.With(cure.mode, cure.methods...) }

// A CureQuery says where to look for cures.
type CureQuery struct {
	// Case is the failure that a cure must end.
	Case Case
	// Screen is the same failure with as little else compiled as can be.
	Screen Case
	// Methods get the per-method cures.
	Methods []string
	// Switches are tried beside the catalog's cures.
	Switches []catalog.Mode
}

// Cures finds the modes that each cure a failure, the most specific first. They
// are screened in groups, tried on variants of the failure, and verified
// against a control. Beside an error, those returned are verified.
func (s *Search) Cures(ctx context.Context, q CureQuery) ([]Cure, error) {
	s.Stage = "which optimisation"
	var specific, blunt []Cure
	for _, cure := range s.candidates(q) {
		if cure.Blunt {
			blunt = append(blunt, cure)
		} else {
			specific = append(specific, cure)
		}
	}
	found, err := s.screen(ctx, q.Screen, specific)
	if err != nil {
		return nil, err
	}
	if err := s.tryVariants(ctx, q.Screen, found); err != nil {
		return nil, err
	}
	s.rank(found)
	most := mostVerified
	if q.Case.Slow() {
		most = fewestVerified
	}
	s.Stage = "verifying cures"
	var verified []Cure
	for len(found) > 0 && len(verified) == 0 {
		batch := found[:min(most, len(found))]
		found = found[len(batch):]
		verified, err = s.verify(ctx, q.Case, batch)
		if err != nil {
			return verified, err
		}
	}
	// A candidate that passed by luck may have pushed down the cure that enables it.
	s.rank(verified)
	if q.Case.Slow() && len(verified) > 0 {
		return verified, nil
	}
	s.rank(blunt)
	more, err := s.verify(ctx, q.Case, blunt)
	return append(verified, more...), err
}

func (s *Search) candidates(q CureQuery) []Cure {
	strongest, _ := s.strongestCure()
	var cures []Cure
	for _, mode := range slices.Concat(s.Modes, q.Switches, s.Advice.Switches) {
		cure := Cure{
			Mode: mode.Name, Description: mode.Description, mode: mode,
			Blunt: mode.Name == strongest.Name && len(mode.Masks) > 0 || slices.Contains(s.Advice.Blunt, mode.Name),
		}
		cure.inUse = slices.ContainsFunc(q.Switches, func(other catalog.Mode) bool { return other.Name == mode.Name })
		displaced := slices.IndexFunc(q.Case.Stress.Modes, func(other catalog.Mode) bool { return clash(mode, other) })
		if displaced >= 0 {
			// To put back what the trigger took away is to remove the trigger, and cures nothing.
			if other := q.Case.Stress.Modes[displaced]; other.Cure && !s.covers(mode, other.Name) {
				continue
			}
			cure.inUse = !q.Case.Stress.Modes[displaced].Cure
		}
		same := func(other Cure) bool {
			return other.Mode == mode.Name || len(mode.Args) > 0 && slices.Equal(other.mode.Args, mode.Args)
		}
		switch {
		case !mode.Cure || mode.Reference > 0 || q.Case.Has(mode.Name):
		case slices.ContainsFunc(cures, same) || s.Subject.Harness.Runtime.Lacks(mode) != "":
		case mode.Scope == catalog.ProcessWide:
			cures = append(cures, cure)
		case len(q.Methods) > 0:
			cure.Method, cure.methods = q.Methods[0], q.Methods
			cures = append(cures, cure)
		}
	}
	return cures
}

// strongestCure is the per-method cure that masks the most others, and so takes the most away.
func (s *Search) strongestCure() (strongest catalog.Mode, found bool) {
	for _, mode := range s.Modes {
		if mode.Cure && mode.Scope == catalog.PerMethod && (!found || len(mode.Masks) > len(strongest.Masks)) {
			strongest, found = mode, true
		}
	}
	return strongest, found
}

// screen returns the candidates with which a case seems to pass.
func (s *Search) screen(ctx context.Context, c Case, candidates []Cure) ([]Cure, error) {
	var found []Cure
	for _, group := range grouped(candidates) {
		curing, err := s.screenGroup(ctx, c, group, false)
		if err != nil {
			return nil, err
		}
		found = append(found, curing...)
	}
	return found, nil
}

// grouped deals the candidates into groups whose members can be on together.
// Neighbours in a catalog tend to cure together, so they stay together.
func grouped(candidates []Cure) [][]Cure {
	var groups [][]Cure
	for _, cure := range candidates {
		clashes := func(other Cure) bool {
			return clash(cure.mode, other.mode) || cure.mode.Hides(other.Mode) || other.mode.Hides(cure.Mode)
		}
		i := slices.IndexFunc(groups, func(group []Cure) bool { return len(group) < groupSize && !slices.ContainsFunc(group, clashes) })
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], cure)
	}
	return groups
}

// screenGroup drops a group with which the case still fails, and halves any
// other. With suspected, the group need not be run, since its sibling had no cure.
func (s *Search) screenGroup(ctx context.Context, c Case, group []Cure, suspected bool) ([]Cure, error) {
	if len(group) == 1 || !suspected {
		together := c
		for _, cure := range group {
			together = cure.Apply(together)
		}
		if failed, err := s.stillFails(ctx, together); failed || err != nil {
			return nil, err
		}
	}
	if len(group) == 1 {
		return group, nil
	}
	first, err := s.screenGroup(ctx, c, group[:len(group)/2], false)
	if err != nil {
		return nil, err
	}
	second, err := s.screenGroup(ctx, c, group[len(group)/2:], len(first) == 0)
	return slices.Concat(first, second), err
}

// stillFails trusts one pass of a steady failure, since verification follows.
func (s *Search) stillFails(ctx context.Context, c Case) (failed bool, err error) {
	if c.Steady() {
		failed, err = s.Fails(ctx, c)
	} else {
		failed, err = s.Recurs(ctx, c)
	}
	if lab.Refused(err) {
		return false, nil
	}
	return failed, err
}

// verify runs the cures in turn with the failure as their common control, and
// returns those that never failed while the failure was shown to follow their absence.
func (s *Search) verify(ctx context.Context, c Case, cures []Cure) ([]Cure, error) {
	cures = slices.Clone(cures)
	var control minimize.Tally
	for round := 1; round <= mostRounds && len(cures) > 0; round++ {
		var left []Cure
		for _, cure := range cures {
			passed, err := s.Passes(ctx, cure.Apply(c))
			if err != nil && !lab.Refused(err) {
				return nil, err
			}
			if passed {
				cure.Passes++
				left = append(left, cure)
			}
		}
		cures = left
		if len(cures) == 0 {
			break
		}
		failed, err := s.Fails(ctx, c)
		if err != nil {
			return nil, err
		}
		control.Add(failed)
		if (minimize.Contrast{With: control, Without: minimize.Tally{Trials: round}}).Verdict() == minimize.Follows {
			return cures, nil
		}
	}
	return nil, nil
}

// AddCommands gives each cure a command that was seen to pass. That is a plain
// one if the failure has one, and otherwise the replay of a file in Dir.
func (s *Search) AddCommands(ctx context.Context, c Case, cures []Cure, plainFails bool) error {
	s.Stage = "trying the commands"
	var stopped error
	for i, cure := range cures {
		cured := cure.Apply(c)
		cured.Tally = c.Tally.Plus(c.Tally) // the cure is known, so this only checks how it is spelt
		// The plain command of a narrowed case runs the whole suite.
		dear := len(c.Command.Tests) > 0 && s.Lab.LongestPass().Seconds() > slowSeconds
		if plainFails && stopped == nil && (i == 0 || !dear) {
			plain, passes, err := s.Plain(ctx, cured, filepath.Join("cures", fileName(cure.Mode)), s.KeepsPassing)
			stopped = err
			if passes {
				cures[i].Command = Line(plain.Command)
				continue
			}
		}
		path := filepath.Join(s.Dir, "cures", fileName(cure.Mode)+".json")
		if err := s.Write(cured, path); err != nil {
			return fmt.Errorf("cannot store the cure %s: %w", cure.Mode, err)
		}
		cures[i].Command = shell.Join("jitstress", "replay", path)
	}
	return stopped
}

// Write stores a case as a repro file.
func (s *Search) Write(c Case, path string) error { return s.Stored(c).Write(path) }
