package isolate

import (
	"context"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// A Workaround is a cure that has a plain command.
type Workaround struct {
	Cure
	// Plain has the trigger and the cure, and was seen to pass.
	Plain lab.Case
	// Fragile says that the program still failed under other tiering, as it did with every cure.
	Fragile bool
}

// Workaround returns the gentlest cure that protects a case under other tiering too, or nil if none has a plain command.
func (s *Search) Workaround(ctx context.Context, c lab.Case, cures []Cure) (*Workaround, error) {
	s.Stage = "a workaround"
	// Prefer a cure that disables the faulty pass to one that only changes the code.
	cures = slices.Clone(cures)
	slices.SortStableFunc(cures, func(a, b Cure) int { return (a.Variants - a.VariantsCured) - (b.Variants - b.VariantsCured) })
	for _, fragile := range []bool{false, true} {
		for _, cure := range cures {
			if !fragile {
				protects, err := s.protects(ctx, c, cure.Apply)
				if err != nil {
					return nil, err
				}
				if !protects {
					continue
				}
			}
			plain, found, err := s.Standalone(ctx, cure.Apply(c), "workaround", s.KeepsPassing)
			if err != nil {
				return nil, err
			}
			if found {
				return &Workaround{cure, plain, fragile}, nil
			}
		}
	}
	return nil, nil
}

// protects reports whether a change lets a case pass under each other tiering. One
// that only moves the faulty compilation does not.
func (s *Search) protects(ctx context.Context, c lab.Case, change func(lab.Case) lab.Case) (bool, error) {
	for _, variant := range s.otherTiering(c) {
		if passes, err := s.KeepsPassing(ctx, change(variant)); !passes || err != nil {
			return false, err
		}
	}
	return true, nil
}

// Droppable returns the command's own flags that the catalog knows as stress, and
// without each of which a case passes, under other tiering too.
func (s *Search) Droppable(ctx context.Context, c lab.Case) (flags []string, err error) {
	// The search's own modes lack those that the command sets.
	options := s.Subject.Options
	options.Note = nil
	listed, err := options.Catalog(c.Command)
	if err != nil {
		return nil, err
	}
	for _, flag := range c.Command.Args[1:] {
		if !slices.ContainsFunc(listed.Modes, func(mode catalog.Mode) bool {
			return slices.Equal(mode.Args, []string{flag}) && mode.Name != s.Profile.Roles.Steady
		}) {
			continue
		}
		dropped := c
		dropped.Command.Args = slices.DeleteFunc(slices.Clone(c.Command.Args), func(arg string) bool { return arg == flag })
		passes, err := s.KeepsPassing(ctx, dropped)
		if passes {
			passes, err = s.protects(ctx, dropped, func(c lab.Case) lab.Case { return c })
		}
		if err != nil {
			return flags, err
		}
		if passes {
			flags = append(flags, flag)
		}
	}
	return flags, nil
}
