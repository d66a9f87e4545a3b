package lockfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
	"github.com/jitstress/jitstress/internal/modes/ryujit/jitcode"
	"github.com/jitstress/jitstress/internal/modes/schedule"
	"github.com/jitstress/jitstress/internal/store/format"
)

// Lock pins a selection. It leaves out whatever cannot move that, such as the
// order of modes under xxhash.
type Lock struct {
	Version int                  `toml:"version"`
	Source  Origin               `toml:"source,inline,omitempty"`
	Weights catalog.WeightSource `toml:"weights,omitempty"`
	Scheme  catalog.Scheme       `toml:"scheme"`
	// FollowsJIT says that the scheme is the JIT's own, and so changes with it.
	FollowsJIT bool             `toml:"follows_jit,omitempty"`
	Seed       string           `toml:"seed,omitempty"`   // for xxhash; TOML's integers are too small
	Level      string           `toml:"level,omitempty"`  // for the xor schemes, in hexadecimal
	Rounds     int              `toml:"rounds,omitempty"` // the length of the schedule
	Names      catalog.NameRule `toml:"names,omitempty"`
	Corpus     Corpus           `toml:"corpus,inline"`
	Modes      []mode           `toml:"modes,multiline,inline"` // sorted by name
	Code       jitcode.Code     `toml:"code,omitempty"`         // what decides, in a JIT's folder
	// Schedule gives the rounds that have a mode, by its hashed name.
	Schedule map[string]string `toml:"schedule,omitempty"`
}

// Corpus identifies a list of methods, whatever its order.
type Corpus struct {
	Origin
	Methods int    `toml:"methods"`
	Digest  string `toml:"digest"`
}

type mode struct {
	Name      string   `toml:"name"`
	Key       string   `toml:"key,omitempty"`
	Weight    float64  `toml:"weight"`
	Assumed   bool     `toml:"weight_assumed,omitempty"`
	Process   bool     `toml:"process_wide,omitempty"`
	Enum      int      `toml:"enum,omitempty"`
	AfterVarn bool     `toml:"after_count_varn,omitempty"`
	Sites     []site   `toml:"sites,omitempty"`
	MaskedBy  []string `toml:"masked_by,omitempty"`
	// Everywhere has the rounds whose way of tiering gives a per-method mode to all methods.
	Everywhere []uint64       `toml:"everywhere,omitempty"`
	Does       map[string]any `toml:"does,omitempty"`
	Digest     string         `toml:"digest"`
	format.RetiredLockKeys
}

// New locks a catalog over the names that a corpus prints.
func New(modes *catalog.Catalog, draw coverage.Draw, printed []string, origin Origin) *Lock {
	l := &Lock{
		Version: format.Lock.Version, Weights: modes.Weights, Scheme: draw.Scheme, FollowsJIT: draw.Scheme == modes.Scheme,
		Names: modes.Names, Corpus: Corpus{Origin: origin}, Code: modes.Code,
	}
	var planned *schedule.Schedule
	if draw.Scheme == catalog.XXHash {
		l.Seed, planned = strconv.FormatUint(draw.Seed, 10), schedule.New(modes, draw.Seed)
	} else {
		l.Level = fmt.Sprintf("%x", draw.Level)
	}
	if planned != nil {
		l.Rounds, l.Schedule = modes.Rounds, roundsByMode(modes, planned)
	}
	for _, listed := range modes.Modes {
		pinned := mode{
			Name: listed.Name, Weight: listed.Weight, Assumed: listed.Assumed, Process: listed.Scope == catalog.ProcessWide,
			AfterVarn: listed.AfterVarn && draw.Scheme != catalog.XXHash,
			Sites:     sitesOf(listed), MaskedBy: maskersOf(listed, modes.Modes, planned != nil), Does: effectOf(listed),
		}
		if listed.Key != listed.Name {
			pinned.Key = listed.Key
		}
		if draw.Scheme == catalog.EnumXor {
			pinned.Enum = listed.Enum
		}
		for round := range uint64(l.Rounds) {
			if !pinned.Process && planned.Round(round).Everywhere(listed) {
				pinned.Everywhere = append(pinned.Everywhere, round)
			}
		}
		l.Modes = append(l.Modes, pinned)
	}
	slices.SortFunc(l.Modes, func(a, b mode) int { return cmp.Compare(a.Name, b.Name) })
	return l.over(printed)
}

func roundsByMode(modes *catalog.Catalog, planned *schedule.Schedule) map[string]string {
	byMode := map[string]string{}
	for _, mode := range modes.Modes {
		if rounds := planned.RoundsOf(mode.Name); len(rounds) > 0 {
			byMode[mode.HashedName()] = strings.Trim(fmt.Sprint(rounds), "[]")
		}
	}
	return byMode
}

// maskersOf names the modes that make one void where they are drawn too.
func maskersOf(m catalog.Mode, modes []catalog.Mode, scheduled bool) (names []string) {
	for _, other := range modes {
		bothProcessWide := m.Scope == catalog.ProcessWide && other.Scope == catalog.ProcessWide
		// With no schedule to keep them apart, the first of two alternatives wins.
		wins := !scheduled && bothProcessWide && m.Group != "" && other.Group == m.Group && other.Name < m.Name
		if wins || other.Hides(m.Name) && (bothProcessWide || m.Scope == catalog.PerMethod) {
			names = append(names, other.Name)
		}
	}
	slices.Sort(names)
	return names
}

// effectOf is what a mode does to a run. It drops the fields that do nothing,
// so that a field which a runtime gains is pinned without a change here.
func effectOf(m catalog.Mode) (fields map[string]any) {
	text, _ := json.Marshal(m) // which has only text and checked numbers
	_ = json.Unmarshal(text, &fields)
	for name := range strings.FieldsSeq("name key weight scope description masks group needs avoids generation slow cure enables reference optimizer") {
		delete(fields, name)
	}
	if len(fields) == 0 {
		return nil
	}
	return fields
}

// over returns the lock that the same inputs give for a corpus.
func (l Lock) over(printed []string) *Lock {
	methods := l.Names.ApplyAll(printed)
	keys := make([]uint64, len(methods))
	var all uint64
	for i, method := range methods {
		keys[i] = hash.MethodKey(method)
		all += keys[i]
	}
	l.Corpus.Methods, l.Corpus.Digest = len(methods), fmt.Sprintf("%016x", all)
	l.Modes = slices.Clone(l.Modes)
	for i, set := range coverage.Select(methods, l.catalogModes(), l.Draw()) {
		var sum uint64
		for method := range set.All() {
			sum += keys[method]
		}
		l.Modes[i].Digest = fmt.Sprintf("%016x", sum)
	}
	return &l
}

// Draw is the draw that the lock pins, with the defaults for what it does not.
func (l *Lock) Draw() coverage.Draw {
	draw, _ := l.parseDraw() // checked when the lock was read
	return draw
}

func (l *Lock) parseDraw() (coverage.Draw, error) {
	draw := coverage.Draw{Scheme: l.Scheme, Seed: 1, Level: 1}
	var err error
	if l.Scheme == catalog.XXHash {
		draw.Seed, err = strconv.ParseUint(l.Seed, 10, 64)
		if err != nil {
			return draw, fmt.Errorf("seed %q is not a whole number", l.Seed)
		}
		return draw, nil
	}
	level, err := strconv.ParseUint(l.Level, 16, 32)
	if err != nil {
		return draw, fmt.Errorf("level %q is not a hexadecimal number", l.Level)
	}
	draw.Level = uint32(level)
	return draw, nil
}

func (l *Lock) catalogModes() []catalog.Mode {
	modes := make([]catalog.Mode, len(l.Modes))
	for i, m := range l.Modes {
		modes[i] = m.at(m.Weight)
	}
	return modes
}

// find looks a mode up by name.
func (l *Lock) find(name string) (mode, bool) {
	if i := slices.IndexFunc(l.Modes, func(m mode) bool { return m.Name == name }); i >= 0 {
		return l.Modes[i], true
	}
	return mode{}, false
}

// at is the mode as a call site of some weight sees it.
func (m mode) at(weight float64) catalog.Mode {
	return catalog.Mode{Name: m.Name, Key: m.Key, Weight: weight, Scope: m.scope(), RyuJITSites: catalog.RyuJITSites{Enum: m.Enum, AfterVarn: m.AfterVarn}}
}

func (m mode) hashedName() string { return cmp.Or(m.Key, m.Name) }

func (m mode) scope() catalog.Scope {
	if m.Process {
		return catalog.ProcessWide
	}
	return catalog.PerMethod
}
