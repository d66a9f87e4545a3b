package stress

import "github.com/jitstress/jitstress/internal/modes/selection"

// Handle stands for a mode of one Selector. The zero Handle is always off.
type Handle struct {
	bit  uint64     // in Method.drawn, for a mode that is decided ahead
	mode *boundMode // for one that is decided when it is asked about
}

type boundMode struct {
	selector *Selector
	index    int
	name     string
}

// Handle looks a mode up once, for [Method.Enabled]. An unknown mode is off.
func (s *Selector) Handle(mode string) Handle {
	if s == nil {
		return Handle{}
	}
	bound := s.find(mode)
	if bound != nil && bound.index < selection.BlockSize && s.drawsAhead() {
		return Handle{bit: 1 << bound.index}
	}
	return Handle{mode: bound}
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
		return mode.mode.decide(m.name, m.key)
	}
	return m.drawn&mode.bit != 0
}

func (b *boundMode) decide(method string, key uint64) bool {
	s := b.selector
	on := s.table.Enabled(key, b.index)
	if s.overrides != nil {
		on = s.overrides.Enabled(method, b.index)
	}
	if on && s.decisions != nil {
		s.decisions.On(key, method, b.name)
	}
	return on
}
