// Package stress decides which stress modes a JIT applies to each method.
//
// A decision depends only on the method's name, the mode's name and weight,
// the seed and the round. So it is the same on every machine, and adding,
// removing or reordering other modes never changes it.
//
// A JIT that runs under the jitstress command declares its modes to [FromEnv].
// One that chooses its own modes, seed and round calls [New].
package stress

import (
	"cmp"
	"fmt"
	"slices"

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

	// The rest tell the jitstress command how to use a mode that is declared to [FromEnv].

	// Process marks a mode that is on for all methods of a run, or for none.
	Process bool
	// Cure marks a mode that takes an optimisation away.
	Cure bool
	// Reference marks a process-wide mode that turns the compiler off. A failure
	// that stays with it is not the JIT's.
	Reference bool
}

// selected checks modes, and gives them the form that the selection function needs.
func selected(modes []Mode) ([]selection.Mode, error) {
	if len(modes) > selection.MaxModes {
		return nil, fmt.Errorf("%d modes are over the limit of %d", len(modes), selection.MaxModes)
	}
	list := make([]selection.Mode, len(modes))
	listed := make(map[string]bool, len(modes))
	for i, mode := range modes {
		points, err := selection.Points(mode.Weight)
		if err != nil {
			return nil, fmt.Errorf("mode %q: %w", mode.Name, err)
		}
		if listed[mode.Name] {
			return nil, fmt.Errorf("mode %q is listed twice", mode.Name)
		}
		list[i], listed[mode.Name] = selection.Mode{Name: mode.Name, Key: cmp.Or(mode.Key, mode.Name), Points: points}, true
	}
	return list, nil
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
	// keys has the hashed name of each mode, planned or only declared, for its values.
	keys        map[string]string
	seed, round uint64
	// overrides is set when the harness forces, forbids or lists pairs.
	overrides *selection.Decider
	metrics   *protocol.Recorder
	decisions *protocol.Recorder
}

// New returns a Selector for up to 1,024 modes with distinct names.
func New(config Config) (*Selector, error) {
	s := &Selector{}
	modes, err := selected(config.Modes)
	if err == nil {
		err = s.follow(selection.Plan{Modes: modes, Seed: config.Seed, Round: config.Round}, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("stress: %w", err)
	}
	return s, nil
}

func (s *Selector) follow(plan selection.Plan, declared []selection.Mode) error {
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
	s.seed, s.round, s.keys = plan.Seed, plan.Round, map[string]string{}
	for _, mode := range slices.Concat(declared, plan.Modes) {
		s.keys[mode.Name] = mode.Key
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
	return bound != nil && bound.decide(method, key, "")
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
