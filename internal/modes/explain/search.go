package explain

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/schedule"
)

const (
	maxMatches = 10
	// maxSearch is about a second's worth of rounds.
	maxSearch          = 1 << 24
	maxScheduledSearch = 1 << 14
)

// Search answers the inverse question: when does a method get these modes?
type Search struct {
	Subject
	On  []string `json:"on"`
	Off []string `json:"off"`
	// Matches are the first rounds, or levels, that fit.
	Matches []Match `json:"matches"`
	// Searched is the last round, or level, that was tried.
	Searched uint64 `json:"searched"`
	// Impossible says why nothing can fit, where that is so.
	Impossible string `json:"impossible,omitempty"`
}

// Match is a round of xxhash, or a level of JitStress in hexadecimal.
type Match struct {
	Round   *uint64  `json:"round,omitempty"`
	Level   string   `json:"level,omitempty"`
	ModesOn []string `json:"modes_on"`
}

// wish is one mode that should be on or off.
type wish struct {
	mode catalog.Mode
	on   bool
}

// Search finds the rounds, from the setup's, or the levels, from 1, in which a
// method has some modes on and others off. Each text lists modes between commas
// or spaces; MODE=WEIGHT means the call sites of that weight.
func (s Setup) Search(typed string, on, off []string) (Search, error) {
	subject, method, err := s.identify(typed)
	if err != nil {
		return Search{}, err
	}
	result := Search{Subject: subject, Matches: []Match{}}
	delete(result.Settings, ryujit.Stress)
	result.On, result.Off = s.splitNames(on), s.splitNames(off)
	wishes, err := s.wishes(result.On, result.Off)
	if err != nil {
		return Search{}, err
	}
	result.Impossible = s.obstacle(wishes, method)
	if result.Impossible != "" {
		return result, nil
	}
	first, fits := s.Round, s.fitsRound(wishes, method.Name)
	if s.Scheme != catalog.XXHash {
		first, fits = 1, s.fitsLevel(wishes, method)
	}
	limit := uint64(maxSearch)
	if s.Scheme == catalog.XXHash && len(s.Catalog.Tierings) > 0 {
		limit = maxScheduledSearch
	}
	for at := first; at >= first && at-first < limit && len(result.Matches) < maxMatches; at++ {
		result.Searched = at
		if fits(at) {
			result.Matches = append(result.Matches, s.match(at, method))
		}
	}
	return result, nil
}

func (s Setup) splitNames(lists []string) []string {
	names := []string{}
	for _, list := range lists {
		if _, err := s.Catalog.Find(list); err == nil { // a name may hold a space
			names = append(names, list)
		} else {
			names = append(names, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
		}
	}
	return names
}

func (s Setup) wishes(on, off []string) ([]wish, error) {
	var wishes []wish
	for i, text := range slices.Concat(on, off) {
		mode, err := s.findMode(text)
		if err != nil {
			return nil, err
		}
		w := wish{mode, i < len(on)}
		if slices.ContainsFunc(wishes, func(o wish) bool { return o.mode.Name == mode.Name && o.on && !w.on && o.mode.Weight <= mode.Weight }) {
			return nil, fmt.Errorf("%s cannot be both on and off; drop it from --on or --off", mode.Name)
		}
		wishes = append(wishes, w)
	}
	if len(wishes) == 0 {
		return nil, errors.New("no mode to search for; name one with --on or --off")
	}
	return wishes, nil
}

func (s Setup) findMode(text string) (catalog.Mode, error) {
	name, site, atSite := strings.Cut(text, "=")
	mode, err := s.Catalog.Find(name)
	if err != nil {
		var notPrefixed error
		mode, notPrefixed = s.Catalog.Find(catalog.EnumName(name))
		if notPrefixed != nil {
			return mode, err
		}
	}
	if !atSite {
		return mode, nil
	}
	weight, err := strconv.ParseUint(site, 10, 8)
	if err != nil || weight > 100 || s.Scheme == catalog.XXHash {
		return mode, fmt.Errorf("%s: MODE=WEIGHT is for the xor schemes, with a call site's weight from 0 to 100", text)
	}
	mode.Weight = float64(weight)
	return mode, nil
}

// obstacle names a wish that no round can meet.
func (s Setup) obstacle(wishes []wish, method ryujit.Method) string {
	for _, w := range wishes {
		always, never := w.mode.Weight == 100, w.mode.Weight == 0
		cause := fmt.Sprintf("its weight is %v", w.mode.Weight)
		if s.Scheme != catalog.XXHash {
			d := ryujit.NewTable([]catalog.Mode{w.mode}, s.Scheme, s.Settings, 1).Decide(method, 0)
			always, never = d.Step != ryujit.Rolled && d.Enabled, d.Step != ryujit.Rolled && !d.Enabled
			cause = d.Step.String()
		}
		if w.on && never {
			return w.mode.Name + " is never on: " + cause
		}
		if !w.on && always {
			return w.mode.Name + " is always on: " + cause
		}
	}
	return ""
}

func (s Setup) fitsRound(wishes []wish, method string) func(round uint64) bool {
	planned := schedule.New(s.Catalog, s.Seed)
	var tests []func(round uint64) bool
	for _, w := range wishes {
		drawAt := s.drawer(planned, w.mode, method)
		tests = append(tests, func(round uint64) bool {
			value, window := drawAt(round)
			return window.Contains(value) == w.on
		})
	}
	return func(round uint64) bool {
		return !slices.ContainsFunc(tests, func(fits func(uint64) bool) bool { return !fits(round) })
	}
}

func (s Setup) fitsLevel(wishes []wish, method ryujit.Method) func(level uint64) bool {
	var modes []catalog.Mode
	for _, w := range wishes {
		modes = append(modes, w.mode)
	}
	onAt := ryujit.NewTable(modes, s.Scheme, s.Settings, 0).ByLevel(method)
	return func(level uint64) bool {
		for i := range wishes {
			if onAt(uint32(level), i) != wishes[i].on {
				return false
			}
		}
		return true
	}
}

func (s Setup) match(at uint64, method ryujit.Method) Match {
	match := Match{ModesOn: []string{}}
	if s.Scheme == catalog.XXHash {
		s.Round, match.Round = at, &at
	} else {
		s.Round, s.Settings, match.Level = 0, s.Settings.AtLevel(uint32(at)), fmt.Sprintf("%x", at)
	}
	for _, mode := range s.explain(Subject{}, method).Modes {
		if mode.Enabled {
			match.ModesOn = append(match.ModesOn, mode.Name)
		}
	}
	return match
}
