package lockfile

import (
	"cmp"
	"fmt"
	"strconv"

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
)

// Cause is one changed input, with its two values.
type Cause struct {
	Kind Kind   `json:"kind"`
	From string `json:"from"`
	To   string `json:"to"`
}

// causes lists the inputs that differ for a mode and that its scheme uses.
func causes(oldLock, nowLock *Lock, old, now mode) []Cause {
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
		side := map[bool]string{false: "before", true: "after"}
		differ(AcrossVarn, side[old.AfterVarn], side[now.AfterVarn])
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
	return found
}
