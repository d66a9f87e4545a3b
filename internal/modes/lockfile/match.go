package lockfile

import (
	"cmp"
	"slices"
	"strings"
)

// match is the places of one mode in two locks.
type match struct{ old, now int }

// matchModes pairs modes by name, and the rest by the text that is hashed.
func matchModes(old, now []mode) (matched []match, removed, added []int) {
	for i := range old {
		removed = append(removed, i)
	}
	for i := range now {
		added = append(added, i)
	}
	for _, identity := range []func(mode) string{func(m mode) string { return m.Name }, mode.hashedName} {
		added = slices.DeleteFunc(added, func(i int) bool {
			at := slices.IndexFunc(removed, func(j int) bool { return identity(old[j]) == identity(now[i]) })
			if at >= 0 {
				matched = append(matched, match{removed[at], i})
				removed = slices.Delete(removed, at, at+1)
			}
			return at >= 0
		})
	}
	slices.SortFunc(matched, func(a, b match) int { return a.now - b.now })
	return matched, removed, added
}

// guessRenames pairs removed modes with added ones, the most alike first. It
// takes two names that are half the same, or the same weight if no other mode
// came or went. Under enum-xor, the same enum value and weight will do.
func guessRenames(old, now []mode, removed, added []int) []match {
	type candidate struct {
		match
		likeness float64
	}
	var candidates []candidate
	for _, i := range removed {
		for _, j := range added {
			likeness := sharedEnds(old[i].Name, now[j].Name)
			samePlace := len(removed)+len(added) == 2 || (old[i].Enum != 0 && old[i].Enum == now[j].Enum)
			if likeness >= 0.5 || (samePlace && old[i].Weight == now[j].Weight) {
				candidates = append(candidates, candidate{match{i, j}, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	var guesses []match
	oldTaken, nowTaken := make([]bool, len(old)), make([]bool, len(now))
	for _, c := range candidates {
		if !oldTaken[c.old] && !nowTaken[c.now] {
			oldTaken[c.old], nowTaken[c.now] = true, true
			guesses = append(guesses, c.match)
		}
	}
	return guesses
}

// sharedEnds is the part of two names that they start or end with alike,
// leaving aside the prefix that all of RyuJIT's have.
func sharedEnds(a, b string) float64 {
	a, b = strings.TrimPrefix(strings.ToLower(a), "stress_"), strings.TrimPrefix(strings.ToLower(b), "stress_")
	shorter, head, tail := min(len(a), len(b)), 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return float64(2*(head+tail)) / float64(max(1, len(a)+len(b)))
}
