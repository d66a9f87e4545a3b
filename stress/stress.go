// Package stress decides which stress modes a JIT applies to each method.
//
// A decision depends only on the method's name, the mode's name and weight,
// the seed and the round. So it is the same on every machine, and adding,
// removing or reordering other modes never changes it.
//
// A JIT that runs under the jitstress command calls [FromEnv]. One that
// chooses its own modes, seed and round calls [New].
package stress

import (
	"cmp"
	"fmt"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/protocol"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Mode is one kind of stress.
type Mode struct {
	Name string
	// Weight is the percentage of methods that get the mode in one round, from
	// 0 to 100, with at most two decimals.
	Weight float64
	// Key, if set, is hashed in place of Name, so that a rename moves nothing.
	Key string
}

// Config determines every decision of a Selector.
type Config struct {
	Modes []Mode
	// Seed is used as given, 0 included. The jitstress command's default is 1.
	Seed uint64
	// Round slides each mode on to other methods. Rounds 0 to
	// ceil(100/Weight)-1 give a mode to every method.
	Round uint64
}

// Selector makes decisions. It is immutable and safe for concurrent use. A nil
// or zero Selector answers "off".
type Selector struct {
	modes map[string]*boundMode
	table *selection.Table
	// overrides is set when the harness forces, forbids or lists pairs.
	overrides *selection.Decider
	metrics   *protocol.Recorder
	decisions *protocol.Recorder
}

// New returns a Selector for up to 1,024 modes with distinct names.
func New(config Config) (*Selector, error) {
	plan := selection.Plan{Seed: config.Seed, Round: config.Round}
	for _, mode := range config.Modes {
		points, err := selection.Points(mode.Weight)
		if err != nil {
			return nil, fmt.Errorf("stress: mode %q: %w", mode.Name, err)
		}
		plan.Modes = append(plan.Modes, selection.Mode{Name: mode.Name, Key: cmp.Or(mode.Key, mode.Name), Points: points})
	}
	s := &Selector{}
	if err := s.follow(plan); err != nil {
		return nil, fmt.Errorf("stress: %w", err)
	}
	return s, nil
}

func (s *Selector) follow(plan selection.Plan) error {
	decider, err := selection.NewDecider(plan)
	if err != nil {
		return err
	}
	if len(plan.Rules)+len(plan.Pairs) > 0 {
		s.overrides = decider
	}
	s.table = selection.NewTable(plan.Modes, plan.Seed, plan.Round)
	s.modes = make(map[string]*boundMode, len(plan.Modes))
	for i, mode := range plan.Modes {
		s.modes[mode.Name] = &boundMode{s, i, mode.Name}
	}
	return nil
}

// drawsAhead reports whether a draw is all there is to a decision, so that
// Method can make a block of them at once.
func (s *Selector) drawsAhead() bool { return s.overrides == nil && s.decisions == nil }

// Enabled reports whether a mode is on for a method. An unknown mode is off.
// For a process-wide mode, pass the empty method name.
func (s *Selector) Enabled(method, mode string) bool {
	if s == nil || s.table == nil {
		return false
	}
	key, bound := s.keyOf(method), s.find(mode)
	return bound != nil && bound.decide(method, key)
}

func (s *Selector) find(mode string) *boundMode {
	if s.decisions != nil {
		s.decisions.Mode(mode)
	}
	return s.modes[mode]
}

func (s *Selector) keyOf(method string) uint64 {
	key := hash.MethodKey(method)
	if s.decisions != nil {
		s.decisions.Method(key, method)
	}
	return key
}
