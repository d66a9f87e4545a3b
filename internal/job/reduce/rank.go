package reduce

import (
	"cmp"
	"context"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

const (
	mostVariants = 3
	// otherSeeds are tried for a failure that depends on a seed.
	otherSeeds = 6
)

// rank sorts cures from the most specific. A cure of every variant comes before
// a perturbation, a pass before one that only enables it, and one switch before many.
func (s *Search) rank(cures []Cure) {
	covered := map[string]int{}
	for _, cure := range cures {
		for _, other := range cures {
			if s.covers(cure.mode, other.Mode) {
				covered[cure.Mode]++
			}
		}
	}
	for _, name := range s.Advice.Wholesale {
		for _, single := range cures {
			if single.inUse {
				covered[name] = max(covered[name], covered[single.Mode]+1)
			}
		}
	}
	slices.SortStableFunc(cures, func(a, b Cure) int {
		return cmp.Or(
			cmp.Compare(b.VariantsCured, a.VariantsCured),
			cmp.Compare(covered[a.Mode], covered[b.Mode]),
			cmp.Compare(slices.Index(s.Advice.Vague, a.Mode), slices.Index(s.Advice.Vague, b.Mode)),
			cmp.Compare(a.breadth(), b.breadth()),
		)
	})
}

// breadth is a rough measure of how much a cure takes away.
func (cure Cure) breadth() int {
	if cure.inUse {
		return 0
	}
	return 1 + len(cure.mode.Enables) + len(cure.mode.Masks)
}

// covers reports whether a cure takes away another's optimisation too, perhaps through a third.
func (s *Search) covers(mode catalog.Mode, other string) bool {
	reached := slices.Concat(mode.Enables, mode.Masks)
	for i := 0; i < len(reached); i++ {
		next, _ := s.Mode(reached[i])
		for _, name := range next.Enables {
			if !slices.Contains(reached, name) {
				reached = append(reached, name)
			}
		}
	}
	return mode.Name != other && slices.Contains(reached, other)
}

// tryVariants counts for each cure the variants of the failure that it cures too.
func (s *Search) tryVariants(ctx context.Context, c Case, cures []Cure) error {
	if len(cures) == 0 || !c.Steady() || c.Slow() && len(cures) == 1 {
		return nil
	}
	tried := 0
	for _, variant := range s.variantsOf(c) {
		if tried == mostVariants || tried == 1 && c.Slow() {
			break
		}
		steady, err := s.failsTwice(ctx, variant)
		if err != nil {
			return err
		}
		if !steady {
			continue
		}
		tried++
		for i := range cures {
			failed, err := s.stillFails(ctx, cures[i].Apply(variant))
			if err != nil {
				return err
			}
			cures[i].Variants++
			if !failed {
				cures[i].VariantsCured++
			}
		}
	}
	return nil
}

// variantsOf are other ways to the same compilation: other tiering, and other seeds.
func (s *Search) variantsOf(c Case) []Case {
	var variants []Case
	for _, name := range s.Advice.Variations {
		mode, known := s.Mode(name)
		void := slices.ContainsFunc(c.Stress.Modes, func(other catalog.Mode) bool {
			own, _ := s.Mode(other.Name)
			return own.Hides(name)
		})
		if known && !void && !c.Has(name) {
			variants = append(variants, c.With(mode))
		}
	}
	return append(variants, c.Reseeded(otherSeeds)...)
}

// Reseeded returns the case under so many other seeds, if it has a mode that takes one.
func (c Case) Reseeded(count int) []Case {
	if !slices.ContainsFunc(c.Stress.Modes, catalog.Mode.Seeded) {
		return nil
	}
	var cases []Case
	for range count {
		c.Stress.Round++
		cases = append(cases, c)
	}
	return cases
}

func (s *Search) failsTwice(ctx context.Context, c Case) (bool, error) {
	for range 2 {
		failed, err := s.Fails(ctx, c)
		if lab.Refused(err) {
			return false, nil
		}
		if !failed || err != nil {
			return false, err
		}
	}
	return true, nil
}
