package lockfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/schedule"
	"github.com/jitstress/jitstress/internal/store/format"
)

// A lock of version 1 pins the draws of round 0, at each mode's largest weight.
// Version 2 may add a JIT's code and a schedule. Neither names its source.
func (l *Lock) isOlder() bool { return l.Version < format.Lock.Version }

// migrate works out what an older lock does not say, as far as the catalog that
// it is checked against needs. It returns the name of that catalog today.
func (l *Lock) migrate(source string) string {
	var weights []string
	for _, m := range l.Modes {
		weights = append(weights, fmt.Sprint(m.Name, " ", m.Weight))
	}
	l.Weights, l.FollowsJIT = catalog.Borrowed, catalog.SchemeOf(l.Code) == l.Scheme
	name := strings.ToLower(source)
	if !format.WasBuiltIn(name, catalog.DigestNames(weights)) {
		return source
	}
	l.Source.Embedded = name
	return name
}

// narrow cuts today's lock down to what an older one pins, and says what that leaves out.
func (l *Lock) narrow(today Lock, modes *catalog.Catalog) (narrowed *Lock, unpinned []string) {
	unpinned = []string{"rounds and levels but the first", "each call site", "masks", "what modes do"}
	if len(l.Code) == 0 && len(today.Code) > 0 {
		unpinned = append(unpinned, "the JIT's deciding code")
	}
	today.Version, today.Rounds, today.Schedule = l.Version, 0, nil
	if planned := schedule.New(modes, today.Draw().Seed); planned != nil && len(l.Schedule) > 0 {
		today.Schedule, unpinned[0] = roundsByMode(modes, planned), "draws after round 0"
	}
	today.Modes = slices.Clone(today.Modes)
	for i, m := range today.Modes {
		m.Sites, m.MaskedBy, m.Everywhere, m.Does = nil, nil, nil, nil
		m.AfterVarn = m.AfterVarn && today.Level == "2"
		if listed, _ := modes.Find(m.Name); modes.Weights == catalog.FromCalls {
			m.Weight = l.olderWeight(listed)
		}
		today.Modes[i] = m
	}
	return &today, unpinned
}

// olderWeight is a mode's weight as older releases read it from a folder: the largest
// number at any call, even under #if 0, or else what they assumed.
func (l *Lock) olderWeight(m catalog.Mode) float64 {
	largest := catalog.Computed
	for _, call := range m.Calls {
		if call.Expression == "" {
			largest = max(largest, call.Weight)
		}
	}
	if largest != catalog.Computed {
		return float64(largest)
	}
	if pinned, _ := l.find(m.Name); pinned.Assumed {
		return pinned.Weight
	}
	return m.Weight
}
