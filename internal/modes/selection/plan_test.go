package selection

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatchAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[ab*?\[]{0,6}`).Draw(t, "pattern")
		name := rapid.StringMatching(`[ab?\[]{0,6}`).Draw(t, "name")
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(name)
		if got := Match(pattern, name); got != want {
			t.Fatalf("Match(%q, %q) = %v", pattern, name, got)
		}
	})
}

func TestLastRuleBeatsPairsAndDraws(t *testing.T) {
	d, err := NewDecider(Plan{
		Modes: []Mode{{Name: "always", Key: "always", Points: FullPoints}, {Name: "never", Key: "never"}},
		Rules: []Rule{{"always", "A::*", false}, {"always", "A::keep", true}, {"never", "B::*", false}},
		Pairs: []Pair{{Method: "A::f", Mode: "never"}, {Method: "B::f", Mode: "never"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for pair, want := range map[Pair]bool{
		{Method: "A::f", Mode: "always"}: false, {Method: "A::keep", Mode: "always"}: true, {Method: "B::f", Mode: "always"}: true,
		{Method: "A::f", Mode: "never"}: true, {Method: "B::f", Mode: "never"}: false, {Method: "C::f", Mode: "never"}: false,
	} {
		mode := map[string]int{"always": 0, "never": 1}[pair.Mode]
		if got := d.Enabled(pair.Method, mode); got != want {
			t.Errorf("%v: got %v, want %v", pair, got, want)
		}
	}
}

func TestPoints(t *testing.T) {
	for weight, want := range map[float64]int{0: 0, 0.01: 1, 0.29: 29, 33.33: 3333, 100: 10000} {
		if got, err := Points(weight); got != want || err != nil {
			t.Errorf("Points(%v) = %d, %v", weight, got, err)
		}
	}
	for _, weight := range []float64{-1, 100.01, 0.001} {
		if _, err := Points(weight); err == nil {
			t.Errorf("Points(%v) was accepted", weight)
		}
	}
}
