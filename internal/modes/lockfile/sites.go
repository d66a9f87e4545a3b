package lockfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// computedWeight stands in for a weight that is not a constant.
const computedWeight = 50

// site is a place where a JIT asks for a mode. The zero value is never on.
type site struct {
	Function   string  `toml:"in,omitempty"`
	Weight     float64 `toml:"weight"`
	Expression string  `toml:"computed,omitempty"`
	Guard      string  `toml:"if,omitempty"`
}

// sitesOf is empty for a mode that has only a weight.
func sitesOf(m catalog.Mode) (sites []site) {
	for _, call := range m.Calls {
		switch {
		case call.Disabled:
		case call.Weight == catalog.Computed:
			sites = append(sites, site{call.Function, computedWeight, call.Expression, call.Guard})
		default:
			sites = append(sites, site{call.Function, float64(call.Weight), "", call.Guard})
		}
	}
	if len(m.Calls) == 0 {
		for _, weight := range m.Sites {
			sites = append(sites, site{Weight: float64(weight)})
		}
	}
	slices.SortStableFunc(sites, func(a, b site) int { return cmp.Compare(a.Function, b.Function) })
	return sites
}

func (m mode) sites() []site {
	if len(m.Sites) == 0 {
		return []site{{Weight: m.Weight}}
	}
	return slices.Clone(m.Sites)
}

// largest is the weight at which the mode is on at some site.
func (m mode) largest() float64 { return slices.MaxFunc(m.sites(), byWeight).Weight }

func byWeight(a, b site) int { return cmp.Compare(a.Weight, b.Weight) }

// sitePair is one site before and after a change, without its function.
type sitePair struct{ old, now site }

// pairSites follows each site through a change. In a function that keeps its
// number of sites, they pair in order. The others pair with their equals, so that
// code can move or be renamed, and what is left by weight.
func pairSites(oldMode, nowMode mode) (pairs []sitePair) {
	old, now := oldMode.sites(), nowMode.sites()
	for _, s := range oldMode.Sites {
		in := func(other site) bool { return other.Function == s.Function }
		outside := func(other site) bool { return !in(other) }
		was, is := slices.DeleteFunc(slices.Clone(old), outside), slices.DeleteFunc(slices.Clone(now), outside)
		if s.Function != "" && len(was) == len(is) {
			for i := range was {
				pairs = append(pairs, sitePair{was[i].anywhere(), is[i].anywhere()})
			}
			old, now = slices.DeleteFunc(old, in), slices.DeleteFunc(now, in)
		}
	}
	old = slices.DeleteFunc(old, func(s site) bool {
		at := slices.IndexFunc(now, func(other site) bool { return other.anywhere() == s.anywhere() })
		if at >= 0 {
			pairs, now = append(pairs, sitePair{s.anywhere(), s.anywhere()}), slices.Delete(now, at, at+1)
		}
		return at >= 0
	})
	count := max(len(old), len(now))
	old = slices.SortedStableFunc(slices.Values(append(old, make([]site, count-len(old))...)), byWeight)
	now = slices.SortedStableFunc(slices.Values(append(now, make([]site, count-len(now))...)), byWeight)
	for i := range count {
		pairs = append(pairs, sitePair{old[i].anywhere(), now[i].anywhere()})
	}
	return pairs
}

func (s site) anywhere() site {
	s.Function = ""
	return s
}

// rewritten reports a change to a live site that its weight does not show.
func (p sitePair) rewritten() bool {
	return p.old.Weight > 0 && p.now.Weight > 0 && (p.old.Expression != p.now.Expression || p.old.Guard != p.now.Guard)
}

func describeSites(sites []site) string {
	var words []string
	for _, s := range sites {
		word := cmp.Or(s.Expression, fmt.Sprint(s.Weight, "%"))
		if s.Function != "" {
			word += " in " + s.Function
		}
		if s.Guard != "" {
			word += " under #if " + s.Guard
		}
		words = append(words, word)
	}
	return listOrNone(words)
}

func listOrNone(words []string) string { return cmp.Or(strings.Join(words, ", "), "none") }
