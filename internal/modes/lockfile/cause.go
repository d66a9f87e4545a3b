package lockfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// Kind is an input of the selection that changed.
type Kind string

// The kinds of cause.
const (
	Reordered   Kind = "reordered"
	Renamed     Kind = "renamed"
	Reweighted  Kind = "reweighted"
	AcrossVarn  Kind = "moved across COUNT_VARN"
	OtherKey    Kind = "key changed"
	OtherScope  Kind = "scope changed"
	OtherScheme Kind = "scheme changed"
	OtherSeed   Kind = "seed changed"
	OtherLevel  Kind = "level changed"
	OtherNames  Kind = "name rule changed"
	OtherSites  Kind = "call sites changed"
	OtherRounds Kind = "rescheduled"
	OtherMasks  Kind = "masks changed"
	OtherEffect Kind = "effect changed"
)

// Cause is one changed input, with its two values.
type Cause struct {
	Kind Kind   `json:"kind"`
	From string `json:"from"`
	To   string `json:"to"`
}

// drawCauses lists what differs among the inputs of a mode's own draws.
func drawCauses(oldLock, nowLock side, old, now mode) []Cause {
	found := []Cause{}
	differ := func(kind Kind, from, to string) {
		if from != to {
			found = append(found, Cause{kind, from, to})
		}
	}
	differ(OtherScheme, string(oldLock.Scheme), string(nowLock.Scheme))
	if oldLock.Scheme == nowLock.Scheme {
		differ(OtherSeed, oldLock.Seed, nowLock.Seed)
		differ(OtherLevel, oldLock.Level, nowLock.Level)
		differ(Reordered, "enum "+strconv.Itoa(old.Enum), "enum "+strconv.Itoa(now.Enum))
	}
	if oldLock.Level == nowLock.Level {
		place := map[bool]string{false: "before", true: "after"}
		differ(AcrossVarn, place[old.AfterVarn], place[now.AfterVarn])
	}
	switch {
	case nowLock.Scheme == catalog.EnumXor, old.hashedName() == now.hashedName():
	case old.Name == now.Name:
		differ(OtherKey, old.hashedName(), now.hashedName())
	default:
		differ(Renamed, old.Name, now.Name)
	}
	differ(OtherNames, cmp.Or(string(oldLock.Names), "none"), cmp.Or(string(nowLock.Names), "none"))
	differ(Reweighted, fmt.Sprint(old.Weight, "%"), fmt.Sprint(now.Weight, "%"))
	differ(OtherScope, string(old.scope()), string(now.scope()))
	onlyTheWeight := len(old.Sites) == len(now.Sites) && len(old.Sites) <= 1 && old.Weight != now.Weight
	if slices.ContainsFunc(pairSites(old, now), func(p sitePair) bool { return p.rewritten() || p.old != p.now && !onlyTheWeight }) {
		found = append(found, Cause{OtherSites, describeSites(old.Sites), describeSites(now.Sites)})
	}
	was, is := oldLock.roundsOf(old), nowLock.roundsOf(now)
	if !slices.Equal(was, is) || !slices.Equal(old.Everywhere, now.Everywhere) || (oldLock.Rounds > 0) != (nowLock.Rounds > 0) {
		found = append(found, Cause{OtherRounds, oldLock.describeRounds(old), nowLock.describeRounds(now)})
	}
	return found
}

func (s side) describeRounds(m mode) string {
	if s.Rounds == 0 {
		return "no schedule"
	}
	return fmt.Sprintf("%d of %d rounds", len(s.roundsOf(m)), s.Rounds)
}

// maskCauses says if a mode has other maskers, or one whose draws have changed.
func (c comparison) maskCauses(old, now mode) []Cause {
	kept := func(name string) bool { return slices.Contains(old.MaskedBy, c.steady[name]) }
	maskers := slices.Clone(now.MaskedBy)
	if len(old.MaskedBy) == len(maskers) && len(slices.DeleteFunc(maskers, kept)) == 0 {
		return nil
	}
	maskers = slices.Clone(now.MaskedBy)
	for i, name := range maskers {
		if !kept(name) && slices.Contains(old.MaskedBy, name) {
			maskers[i] += " as changed"
		}
	}
	return []Cause{{OtherMasks, "by " + listOrNone(old.MaskedBy), "by " + listOrNone(maskers)}}
}

// effectCauses has a cause for each field that makes a mode do something else.
func (c comparison) effectCauses(old, now mode) (found []Cause) {
	fields := slices.Concat(slices.Collect(maps.Keys(old.Does)), slices.Collect(maps.Keys(now.Does)))
	for _, field := range slices.Compact(slices.Sorted(slices.Values(fields))) {
		if was, is := c.old.describeEffect(old, field), c.now.describeEffect(now, field); was != is {
			found = append(found, Cause{OtherEffect, was, is})
		}
	}
	return found
}

func (s side) describeEffect(m mode, field string) string {
	if m.Does[field] == nil {
		return "no " + field
	}
	value, _ := json.Marshal(m.Does[field]) // which came from JSON or TOML
	return field + " = " + strings.ReplaceAll(string(value), catalog.SeedMark, "{seed "+s.Seed+"}")
}
