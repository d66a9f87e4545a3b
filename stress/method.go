package stress

import (
	"cmp"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Handle stands for a mode of one Selector. The zero Handle is always off.
type Handle struct {
	bit      uint64     // in Method.drawn, for a mode that is decided ahead
	mode     *boundMode // for one that is decided when it is asked about
	valueKey uint64
}

type boundMode struct {
	selector *Selector
	index    int
	name     string
}

// Handle looks a mode up once, for [Method.Enabled]. An unknown mode is off.
func (s *Selector) Handle(mode string) Handle {
	if s == nil || s.table == nil {
		return Handle{}
	}
	// A repro's plan lists only the modes that were on, and must keep the values of the others too.
	valueKey := hash.ValueKey(s.seed, s.round, cmp.Or(s.keys[mode], mode))
	bound := s.find(mode)
	if bound != nil && bound.index < selection.BlockSize && s.drawsAhead() {
		return Handle{bit: 1 << bound.index, valueKey: valueKey}
	}
	return Handle{mode: bound, valueKey: valueKey}
}

// Method is a method whose name a Selector has hashed.
type Method struct {
	name  string
	key   uint64
	drawn uint64
}

// Method hashes a method's name once, for any number of questions about it.
func (s *Selector) Method(name string) Method {
	if s == nil || s.table == nil {
		return Method{}
	}
	m := Method{name: name, key: s.keyOf(name)}
	if s.drawsAhead() {
		m.drawn = s.table.Block(m.key, 0)
	}
	return m
}

// Enabled reports whether a mode is on for the method. The Handle must come
// from the Selector that made the Method. It allocates only to record a pair
// for the harness, the first time that the pair is on.
func (m Method) Enabled(mode Handle) bool {
	if mode.mode != nil {
		return mode.mode.decide(m.name, m.key, "")
	}
	return m.drawn&mode.bit != 0
}

// EnabledAt is Enabled for one site in the method, such as one transformation.
// A method that draws a mode has it at every site, and jitstress reduce then
// finds the sites that a failure needs. A site's name must be the same in every
// run, whatever was decided at the others.
func (m Method) EnabledAt(mode Handle, site string) bool {
	if mode.mode != nil {
		return mode.mode.decide(m.name, m.key, site)
	}
	return m.drawn&mode.bit != 0
}

// Value is a uniform number for the method and the mode, such as how many
// registers to use. It changes with the seed and the round, does not depend on
// whether the mode is on, and is kept by a repro. With no stress it is 0.
func (m Method) Value(mode Handle) uint64 {
	if mode.valueKey == 0 {
		return 0
	}
	return hash.Value(m.key, mode.valueKey)
}

func (b *boundMode) decide(method string, key uint64, site string) bool {
	s := b.selector
	on := s.table.Enabled(key, b.index)
	if s.overrides != nil {
		on = s.overrides.EnabledAt(method, site, b.index)
	}
	if on && s.decisions != nil {
		s.decisions.On(key, method, b.name, site)
	}
	return on
}
