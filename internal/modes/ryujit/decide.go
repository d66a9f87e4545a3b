package ryujit

import (
	"math"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

const (
	fullWeight    = 100
	checkAllLevel = 2
)

// Step names the step of RyuJIT's decision that settled a mode.
type Step string

// The steps, in the JIT's order.
const (
	OutsideRange Step = "outside-range"
	NotInOnly    Step = "not-in-only"
	Denied       Step = "denied"
	NotAllowed   Step = "not-allowed"
	Listed       Step = "listed"
	Unlisted     Step = "unlisted"
	LevelZero    Step = "level-0"
	WeightZero   Step = "weight-0"
	CheckAll     Step = "level-2"
	WeightFull   Step = "weight-100"
	Rolled       Step = "roll"
)

var stepWords = map[Step]string{
	OutsideRange: "the hash is outside " + StressRange,
	NotInOnly:    "the name does not match " + StressOnly,
	Denied:       "it is in " + modeNamesNot,
	NotAllowed:   "it is not in " + modeNamesAllow,
	Listed:       "it is in " + ModeNames,
	Unlisted:     "it is not in " + ModeNames + ", and " + modeNamesOnly + " is set",
	LevelZero:    Stress + " is 0 or unset",
	WeightZero:   "its weight is 0",
	CheckAll:     "it stands after COUNT_VARN, and " + Stress + " is 2",
	WeightFull:   "its weight is 100",
	Rolled:       "its roll decides",
}

// String gives the step as a reason.
func (s Step) String() string { return stepWords[s] }

// Table is RyuJIT's decision for a list of modes under one environment. It is
// immutable and safe for concurrent use.
type Table struct {
	level  uint32
	ranges hashRanges
	only   string
	modes  []catalog.Mode
	lists  []Step // by mode: the step of the mode lists that settles it, if one does
	salts  []uint32
	limits []uint32 // a mode is on if its roll is below this
}

// NewTable prepares modes for NameXor or EnumXor, at the level of a round.
func NewTable(modes []catalog.Mode, scheme catalog.Scheme, settings Settings, round uint64) *Table {
	t := &Table{level: settings.Level(round), only: strings.Trim(settings.Value(StressOnly), " "), modes: modes}
	t.ranges, _ = parseRanges(settings.Value(StressRange))
	for _, mode := range modes {
		t.lists = append(t.lists, listStep(catalog.EnumName(mode.Name), settings))
		t.salts = append(t.salts, salt(mode, scheme))
	}
	return t.at(t.level)
}

// at is a copy of the table for a level.
func (t *Table) at(level uint32) *Table {
	moved := *t
	moved.level, moved.limits = level, make([]uint32, len(t.modes))
	for i, mode := range t.modes {
		_, moved.limits[i] = moved.step(i, mode.Weight)
	}
	return &moved
}

// ByLevel answers Enabled for any level, as cheaply as for the table's own.
func (t *Table) ByLevel(method Method) func(level uint32, mode int) bool {
	admitted, unstressed, checkAll, ordinary := t.admits(method), t.at(0), t.at(checkAllLevel), t.at(1)
	return func(level uint32, mode int) bool {
		table := ordinary
		switch level {
		case 0:
			table = unstressed
		case checkAllLevel:
			table = checkAll
		}
		// The roll depends on the hash and the level only through their xor.
		return admitted && table.Enabled(method.Hash^level^table.level, mode)
	}
}

func salt(mode catalog.Mode, scheme catalog.Scheme) uint32 {
	if scheme == catalog.EnumXor {
		return uint32(mode.Enum)
	}
	return max(Hash(catalog.EnumName(mode.HashedName())), 1)
}

// listStep applies the lists of mode names, which match by substring.
func listStep(name string, settings Settings) Step {
	allow, listed := settings.Value(modeNamesAllow), settings.Value(ModeNames)
	exclusive, _ := parseInteger(settings.Value(modeNamesOnly))
	switch {
	case strings.Contains(settings.Value(modeNamesNot), name):
		return Denied
	case allow != "" && !strings.Contains(allow, name):
		return NotAllowed
	case strings.Contains(listed, name):
		return Listed
	case listed != "" && exclusive != 0:
		return Unlisted
	}
	return ""
}

// step decides a call site as far as it can be without the method: the site is
// on for the methods whose roll is below the limit.
func (t *Table) step(mode int, weight float64) (step Step, limit uint32) {
	switch listed := t.lists[mode]; {
	case listed == Listed:
		return Listed, fullWeight
	case listed != "":
		return listed, 0
	case t.level == 0:
		return LevelZero, 0
	case weight == 0:
		return WeightZero, 0
	case t.modes[mode].AfterVarn && t.level == checkAllLevel:
		return CheckAll, fullWeight
	case weight == fullWeight:
		return WeightFull, fullWeight
	}
	return Rolled, uint32(math.Ceil(weight))
}

// exclusion is the step that keeps all stress from a method, if one does. A
// method known only by its hash is taken to match JitStressOnly.
func (t *Table) exclusion(method Method) Step {
	switch {
	case !t.ranges.hold(method.Hash):
		return OutsideRange
	case t.only != "" && method.Name != "" && !inMethodSet(t.only, method.Name):
		return NotInOnly
	}
	return ""
}

// admits reports whether JitStressRange and JitStressOnly let a method be
// stressed at all. The answer is the same in every round.
func (t *Table) admits(method Method) bool { return t.exclusion(method) == "" }

func (t *Table) roll(hash uint32, mode int) uint32 {
	return (hash ^ t.salts[mode] ^ t.level) % fullWeight
}

// Enabled reports whether the mode at one index is on at some call site, for
// the hash of a method that the table admits.
func (t *Table) Enabled(hash uint32, mode int) bool { return t.roll(hash, mode) < t.limits[mode] }

// Block is Enabled for selection.BlockSize modes at once: bit i is mode
// block*BlockSize + i.
func (t *Table) Block(hash uint32, block int) uint64 {
	var bits uint64
	first := block * selection.BlockSize
	salts := t.salts[first:min(first+selection.BlockSize, len(t.salts))]
	limits := t.limits[first:][:len(salts)]
	hash ^= t.level
	for i, salt := range slices.Backward(salts) {
		// The difference is negative exactly when the roll is below the limit.
		bits = bits<<1 | uint64(((hash^salt)%fullWeight-limits[i])>>31)
	}
	return bits
}

// Decision is the answer for one method and mode, with its reason.
type Decision struct {
	Enabled bool
	Step    Step
	Roll    uint32
	SitesOn []int // the weights of the call sites that are on, where the mode has several
}

// Decide runs every step for a method and the mode at one index.
func (t *Table) Decide(method Method, mode int) Decision {
	d := Decision{Step: t.exclusion(method), Roll: t.roll(method.Hash, mode)}
	if d.Step != "" {
		return d
	}
	d.Step, _ = t.step(mode, t.modes[mode].Weight)
	d.Enabled = t.Enabled(method.Hash, mode)
	for _, weight := range t.modes[mode].Sites {
		if _, limit := t.step(mode, float64(weight)); d.Roll < limit {
			d.SitesOn = append(d.SitesOn, weight)
		}
	}
	return d
}
