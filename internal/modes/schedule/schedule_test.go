package schedule

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/store/format"
)

// forBuiltins checks the schedule of each runtime's catalog under several seeds.
func forBuiltins(t *testing.T, seeds uint64, check func(t *testing.T, c *catalog.Catalog, s *Schedule)) {
	for _, name := range []string{"hotspot", "coreclr", "v8"} {
		c, err := catalog.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for seed := uint64(1); seed <= seeds; seed++ {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) { check(t, c, New(c, seed)) })
		}
	}
}

func names(round Round) []string {
	return append(slices.Sorted(slices.Values(round.Modes)), round.Tiering.Name)
}

func modesIn(c *catalog.Catalog, round Round) []catalog.Mode {
	return slices.DeleteFunc(slices.Clone(c.Modes), func(mode catalog.Mode) bool { return !round.Has(mode.Name) })
}

func TestPlainRoundsComeFirstInOrderOfRank(t *testing.T) {
	forBuiltins(t, 1, func(t *testing.T, c *catalog.Catalog, s *Schedule) {
		for _, way := range c.Tierings {
			if way.Rank == 0 {
				continue
			}
			round := s.Round(uint64(way.Rank - 1))
			extra := func(mode catalog.Mode) bool { return mode.Weight < 100 && !slices.Contains(way.Modes, mode.Name) }
			if round.Tiering.Name != way.Name || slices.ContainsFunc(modesIn(c, round), extra) {
				t.Errorf("the plain round of %s has %v", way.Name, names(round))
			}
		}
	})
}

func TestEveryModeMeetsEveryWayAndInTimeEveryOtherMode(t *testing.T) {
	forBuiltins(t, 8, func(t *testing.T, _ *catalog.Catalog, s *Schedule) {
		reach := s.Reach()
		if reach.Tierings.Met != reach.Tierings.Possible || reach.Tierings.Met == 0 || reach.Modes.RoundsToCover == 0 {
			t.Errorf("%+v", reach)
		}
	})
}

func TestEveryMethodMeetsEveryModeAndSomeRoundsHaveNone(t *testing.T) {
	forBuiltins(t, 8, func(t *testing.T, c *catalog.Catalog, s *Schedule) {
		for _, mode := range c.Modes {
			if mode.Scope != catalog.PerMethod || mode.Weight == 0 {
				continue
			}
			rounds := slices.DeleteFunc(s.RoundsOf(mode.Name), func(round uint64) bool { return s.Round(round).Everywhere(mode) })
			if len(rounds) == 0 && len(s.RoundsOf(mode.Name)) > 0 {
				continue // it is only a part of a way of tiering, which gives it to every method
			}
			if len(rounds) == 0 || rounds[0] < s.Length()/3 {
				t.Fatalf("%s is on in rounds %v", mode.Name, rounds)
			}
			for method := range 200 {
				meets := func(round uint64) bool {
					return selection.NewTable([]selection.Mode{mode.Selection()}, s.seed, round).Enabled(hash.MethodKey(strconv.Itoa(method)), 0)
				}
				if !slices.ContainsFunc(rounds, meets) {
					t.Fatalf("method %d never meets %s in rounds %v", method, mode.Name, rounds)
				}
			}
		}
	})
}

// Such a mode keeps a round from the ways that find most.
func TestModesThatNarrowTheWaysShareOneCycleOfEachLap(t *testing.T) {
	c, _ := catalog.Load("hotspot")
	s := New(c, 1)
	for lap := range uint64(20) {
		narrowed := 0
		for round := range s.Length() {
			planned := s.Round(lap*s.Length() + round)
			narrows := func(mode catalog.Mode) bool { return !planned.Everywhere(mode) && len(mode.Needs) > 0 }
			if slices.ContainsFunc(modesIn(c, planned), narrows) {
				narrowed++
			}
		}
		if narrowed < 20 || narrowed > 30 || lap == 0 && narrowed != 20 {
			t.Errorf("lap %d has %d such rounds", lap, narrowed)
		}
	}
}

func TestModesThatExcludeEachOtherNeverMeet(t *testing.T) {
	forBuiltins(t, 3, func(t *testing.T, c *catalog.Catalog, s *Schedule) {
		for number := range 5 * s.Length() {
			round := s.Round(number)
			modes := modesIn(c, round)
			for _, mode := range modes {
				if slices.ContainsFunc(modes, mode.Excludes) {
					t.Fatalf("in round %d, %s excludes one of %v", number, mode.Name, names(round))
				}
			}
		}
	})
}

func TestSeededModesGetManySeeds(t *testing.T) {
	c, _ := catalog.Load("hotspot")
	if rounds := New(c, 1).RoundsOf("StressIncrementalInlining"); len(rounds) < 30 {
		t.Errorf("a mode of weight 25 has only rounds %v", rounds)
	}
}

func TestALapHasItsSeededRoundsTwiceWithNothingThatCouldHideABug(t *testing.T) {
	c, _ := catalog.Load("hotspot")
	s := New(c, 1)
	var pure []uint64
	for _, number := range s.RoundsOf("StressIGVN") {
		round := s.Round(number)
		hides := func(mode catalog.Mode) bool {
			return !mode.Seeded() && mode.Weight < 100 && !slices.Contains(round.Tiering.Modes, mode.Name)
		}
		if !slices.ContainsFunc(modesIn(c, round), hides) {
			pure = append(pure, number)
		}
	}
	if want := []uint64{8, 9, 10, 11, 12, 50, 51, 52, 53, 54}; !slices.Equal(pure, want) {
		t.Errorf("got rounds %v, want %v", pure, want)
	}
}

func TestOrderAndUnrelatedModesMoveNothing(t *testing.T) {
	forBuiltins(t, 1, func(t *testing.T, c *catalog.Catalog, s *Schedule) {
		other := *c
		other.Modes, other.Tierings = slices.Clone(c.Modes), slices.Clone(c.Tierings)
		other.Modes = append(other.Modes, catalog.Mode{Name: "Added", Weight: 30, Scope: catalog.ProcessWide})
		slices.Reverse(other.Modes)
		slices.Reverse(other.Tierings)
		changed := New(&other, s.seed)
		for number := range 2 * s.Length() {
			got := slices.DeleteFunc(names(changed.Round(number)), func(name string) bool { return name == "Added" })
			if want := names(s.Round(number)); !slices.Equal(got, want) {
				t.Fatalf("round %d has %v, and had %v", number, got, want)
			}
		}
	})
}

func TestACatalogWithNoTieringHasNoSchedule(t *testing.T) {
	if c, _ := catalog.Edition(format.FirstCatalogs()).Load("hotspot"); New(c, 1) != nil {
		t.Error("got a schedule")
	}
}
