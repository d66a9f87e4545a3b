package explain

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/schedule"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

func setupOf(t *testing.T, source string, scheme catalog.Scheme) Setup {
	t.Helper()
	modes, err := catalog.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return Setup{Catalog: modes, Scheme: scheme, Seed: 1, Settings: ryujit.Settings{}.AtLevel(1)}
}

func modesOf(t rapid.TB, s Setup, method string) []Mode {
	e, err := s.Method(method)
	if err != nil {
		t.Fatal(err)
	}
	return e.Modes
}

var methodNames = rapid.StringMatching(`[A-Z][a-z]{1,8}::[a-z]{1,8}\(I\)V`)

func TestAgreesWithWhatARunDecides(t *testing.T) {
	s := setupOf(t, "hotspot", catalog.XXHash)
	rapid.Check(t, func(t *rapid.T) {
		s.Seed, s.Round = rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "round")
		method := methodNames.Draw(t, "method")
		stress := trial.Stress{Modes: s.Catalog.Modes, Seed: s.Seed, Round: s.Round, Drawn: true, Schedule: schedule.New(s.Catalog, s.Seed)}
		decider, _ := selection.NewDecider(stress.Plan())
		process, _ := stress.Process()
		for i, mode := range modesOf(t, s, method) {
			got, want := mode.Enabled, decider.Enabled(method, i)
			if mode.Scope == catalog.ProcessWide {
				got, want = got && len(mode.MaskedBy) == 0, slices.Contains(process.Applied, selection.Pair{Mode: mode.Name})
			}
			if got != want {
				t.Fatalf("%s is %v", mode.Name, got)
			}
		}
	})
}

func TestNextRoundIsTheFirst(t *testing.T) {
	for _, scheme := range []catalog.Scheme{catalog.XXHash, catalog.NameXor, catalog.EnumXor} {
		s := setupOf(t, "ryujit", scheme)
		var rounds [][]Mode
		for s.Round = 0; s.Round < 400; s.Round++ {
			rounds = append(rounds, modesOf(t, s, "C:M():int"))
		}
		for round, modes := range rounds[:100] {
			for i, mode := range modes {
				wait := slices.IndexFunc(rounds[round:], func(later []Mode) bool { return later[i].Enabled })
				if (wait > 0) != (mode.NextRound != nil) || wait > 0 && *mode.NextRound != uint64(round+wait) {
					t.Fatalf("%s, round %d: %s comes on after %d, not as in %+v", scheme, round, mode.Name, wait, mode)
				}
			}
		}
	}
}

func TestSearchFindsExactlyTheFirstThatFit(t *testing.T) {
	for _, scheme := range []catalog.Scheme{catalog.XXHash, catalog.NameXor, catalog.EnumXor} {
		s := setupOf(t, "ryujit", scheme)
		found, err := s.Search("C:M():int", []string{"fold,STRESS_CHK_REIMPORT"}, []string{"MIN_OPTS"})
		if err != nil {
			t.Fatal(err)
		}
		var got, want []uint64
		for _, match := range found.Matches {
			level, _ := strconv.ParseUint(match.Level, 16, 32)
			if match.Round != nil {
				level = *match.Round
			}
			got = append(got, level)
		}
		for at := range found.Searched + 1 {
			s.Settings = s.Settings.AtLevel(uint32(at))
			if scheme == catalog.XXHash {
				s.Round = at
			}
			on := map[string]bool{}
			for _, mode := range modesOf(t, s, "C:M():int") {
				on[mode.Name] = mode.Enabled
			}
			if on["STRESS_FOLD"] && on["STRESS_CHK_REIMPORT"] && !on["STRESS_MIN_OPTS"] {
				want = append(want, at)
			}
		}
		if len(got) != maxMatches || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", scheme, got, want)
		}
	}
}
