// Package explain says which modes a method gets and why, in which rounds it
// gets others, and what a RyuJIT failure log shows of both.
//
// Hashes and levels are bare hexadecimal, and draws and windows are out of 2^32. A
// logged hash is checked against the name's, and is the one used if they differ. No
// runtime is probed, so a run may still skip a mode that is explained as on.
//
// A search for rounds or levels stops at 10 matches or after 2^24 tries. For
// independent modes, that is enough for about five of weight 5, or twenty of weight 50.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/schedule"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Setup is all that a decision depends on, but for the method.
type Setup struct {
	Catalog     *catalog.Catalog
	Scheme      catalog.Scheme
	Seed, Round uint64
	Settings    ryujit.Settings // of the xor schemes
}

// Subject names a method and how it was decided.
type Subject struct {
	Method   string            `json:"method"`            // as hashed; empty if only a hash is known
	Printed  string            `json:"printed,omitempty"` // as given, if a name rule changed it
	Hash     string            `json:"hash"`
	Scheme   catalog.Scheme    `json:"scheme"`
	Catalog  string            `json:"catalog"`
	Names    catalog.NameRule  `json:"names,omitempty"`
	Seed     *uint64           `json:"seed,omitempty,string"`
	Round    uint64            `json:"round"`
	Settings map[string]string `json:"settings,omitzero"`
	Warnings []string          `json:"warnings,omitempty"`
}

// Explanation is every mode's decision for one method.
type Explanation struct {
	Subject
	Modes []Mode `json:"modes"`
	// Environment, under the xor schemes, stresses this method alone, as here.
	Environment map[string]string `json:"environment,omitempty"`
	// Reproduce is what to paste.
	Reproduce string `json:"reproduce,omitempty"`
}

// Mode is one decision. Draw is set under xxhash, and Roll under the xor schemes.
type Mode struct {
	Name    string        `json:"name"`
	Enabled bool          `json:"enabled"`
	Weight  float64       `json:"weight"`
	Scope   catalog.Scope `json:"scope"`
	Assumed bool          `json:"weight_assumed,omitempty"`
	// NextRound is the first later round that turns on a mode that is off.
	NextRound *uint64 `json:"next_round,omitempty"`
	*Draw
	*Roll
}

// Draw is a decision of xxhash: on if (Value - Start) mod 2^32 < Width.
type Draw struct {
	Value    uint32   `json:"draw"`
	Start    uint32   `json:"window_start"`
	Width    uint64   `json:"window_width"`
	MaskedBy []string `json:"masked_by,omitempty"` // modes that are on and make this one void
	// Scheduled says that the catalog's schedule decided, and not the draw.
	Scheduled bool `json:"by_schedule,omitempty"`
}

// Roll is a decision of RyuJIT's.
type Roll struct {
	Reason       ryujit.Step `json:"reason"`
	Value        uint32      `json:"roll"`
	Sites        []Site      `json:"sites,omitempty"`
	VariableSite bool        `json:"variable_site,omitempty"`
	NextLevel    string      `json:"next_level,omitempty"` // JitStress in NextRound
}

// Site stands for the call sites of one weight.
type Site struct {
	Weight  int  `json:"weight"`
	Enabled bool `json:"enabled"`
}

// Method explains a method, given by name or, under the xor schemes, by hash.
func (s Setup) Method(typed string) (Explanation, error) {
	subject, method, err := s.identify(typed)
	if err != nil {
		return Explanation{}, err
	}
	return s.explain(subject, method), nil
}

func (s Setup) identify(typed string) (Subject, ryujit.Method, error) {
	name := s.Catalog.Names.Apply(typed)
	method, err := ryujit.ParseMethod(name)
	warnings := ryujit.NameTraps(method.Name)
	if s.Scheme == catalog.XXHash {
		warnings = s.nameWarnings(name, method.Name == "" && name != "")
		method, err = ryujit.Method{Name: name}, nil
	}
	if method.Name != strings.TrimSpace(method.Name) {
		warnings = append(warnings, "the name starts or ends with white space, which is hashed with it")
	}
	subject := s.subject(method)
	subject.Warnings = append(warnings, subject.Warnings...)
	if name != typed {
		subject.Printed = typed
	}
	return subject, method, err
}

func (s Setup) nameWarnings(name string, likeHash bool) []string {
	switch rule := s.Catalog.Names; {
	case likeHash:
		return []string{"xxhash takes this as a name; for a RyuJIT method hash, add --scheme name-xor"}
	case rule == catalog.HotSpotNames && (!strings.Contains(name, "::") || !strings.Contains(name, "(")):
		return []string{"HotSpot's methods are hashed with their signature, as java.lang.String::indexOf(II)I, so no real method has these draws; `jitstress methods` lists the names"}
	case rule == catalog.CoreCLRNames && (!strings.Contains(name, ":") || strings.Contains(name, "::")):
		return []string{".NET's methods are hashed as Ns.Class:Method, so no real method has these draws; `jitstress methods` lists the names"}
	}
	return nil
}

func (s Setup) subject(method ryujit.Method) Subject {
	subject := Subject{Method: method.Name, Scheme: s.Scheme, Catalog: s.Catalog.Source, Names: s.Catalog.Names, Round: s.Round}
	if s.Catalog.Caveat != "" {
		subject.Warnings = []string{s.Catalog.Caveat}
	}
	if s.Scheme == catalog.XXHash {
		subject.Hash, subject.Seed = fmt.Sprintf("%016x", hash.MethodKey(method.Name)), &s.Seed
		return subject
	}
	subject.Hash, subject.Settings = fmt.Sprintf("%08x", method.Hash), s.settingsOfRound().Map()
	subject.Warnings = append(subject.Warnings, ryujit.Traps(s.Settings, method, s.Catalog.Modes, s.Scheme)...)
	return subject
}

func (s Setup) settingsOfRound() ryujit.Settings {
	if s.Round == 0 {
		return s.Settings
	}
	return s.Settings.AtLevel(s.Settings.Level(s.Round))
}

func (s Setup) explain(subject Subject, method ryujit.Method) Explanation {
	e := Explanation{Subject: subject}
	for _, mode := range s.Catalog.Modes {
		e.Modes = append(e.Modes, Mode{Name: mode.Name, Weight: mode.Weight, Scope: mode.Scope, Assumed: mode.Assumed})
	}
	if s.Scheme == catalog.XXHash {
		s.addDraws(e.Modes, method.Name)
	} else {
		s.addRolls(e.Modes, method)
		e.Environment = ryujit.Narrow(s.settingsOfRound(), method, s.Catalog.Modes, s.Scheme).Map()
	}
	return e
}

// drawer gives a mode's draw and window for a method in any round. A schedule
// closes the window in the rounds that lack the mode, and opens it fully in
// those that have the mode on everywhere.
func (s Setup) drawer(planned *schedule.Schedule, mode catalog.Mode, method string) func(round uint64) (uint32, selection.Window) {
	if mode.Scope == catalog.ProcessWide {
		method = ""
	}
	selected, key := mode.Selection(), hash.MethodKey(method)
	return func(round uint64) (uint32, selection.Window) {
		window := selection.WindowAt(selected.Points, round)
		switch {
		case planned == nil:
		case !planned.Round(round).Has(mode.Name):
			window.Width = 0
		case planned.Round(round).Everywhere(mode):
			window = selection.WindowAt(selection.FullPoints, round)
		}
		return hash.Draw(key, hash.ModeKey(s.Seed, window.Cycle, selected.Key)), window
	}
}

func (s Setup) addDraws(modes []Mode, method string) {
	planned := schedule.New(s.Catalog, s.Seed)
	for i, mode := range s.Catalog.Modes {
		drawAt := s.drawer(planned, mode, method)
		value, window := drawAt(s.Round)
		modes[i].Enabled, modes[i].Draw = window.Contains(value), &Draw{Value: value, Start: window.Start, Width: window.Width}
		modes[i].Scheduled = planned != nil && mode.Weight > 0 && (planned.Round(s.Round).Everywhere(mode) || window.Width == 0)
		// Every cycle has the mode once, and so does every lap of a schedule that has room for it.
		longestWait := uint64(2 * selection.FullPoints)
		if planned != nil && mode.Scope == catalog.ProcessWide {
			// Planning a lap is slow, and some modes are only in the first.
			const mostLaps = 3
			longestWait = mostLaps * uint64(s.Catalog.Rounds)
		}
		for round := s.Round + 1; !modes[i].Enabled && mode.Weight > 0 && round > s.Round && round-s.Round <= longestWait; round++ {
			if value, window := drawAt(round); window.Contains(value) {
				modes[i].NextRound = &round
				break
			}
		}
	}
	for i, mode := range s.Catalog.Modes {
		for j := range modes {
			if modes[i].Enabled && modes[j].Enabled && mode.Hides(modes[j].Name) {
				modes[j].MaskedBy = append(modes[j].MaskedBy, mode.Name)
			}
		}
	}
}

// levelsToCover is enough consecutive levels to hold an aligned run of 128,
// over which a roll takes every value.
const levelsToCover = 256

func (s Setup) addRolls(modes []Mode, method ryujit.Method) {
	table := ryujit.NewTable(s.Catalog.Modes, s.Scheme, s.Settings, s.Round)
	onAt := table.ByLevel(method)
	for i, mode := range s.Catalog.Modes {
		decision := table.Decide(method, i)
		roll := &Roll{Reason: decision.Step, Value: decision.Roll, VariableSite: mode.VariableSite}
		for _, weight := range mode.Sites {
			roll.Sites = append(roll.Sites, Site{weight, slices.Contains(decision.SitesOn, weight)})
		}
		modes[i].Enabled, modes[i].Roll = decision.Enabled, roll
		for round := s.Round + 1; !decision.Enabled && round > s.Round && round-s.Round <= levelsToCover; round++ {
			if level := s.Settings.Level(round); onAt(level, i) {
				modes[i].NextRound, roll.NextLevel = &round, fmt.Sprintf("%x", level)
				break
			}
		}
	}
}
