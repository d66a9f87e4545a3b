package lockfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/jitstress/jitstress/internal/modes/ryujit/jitcode"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
)

// Lock pins round 0 of a selection. It leaves out whatever cannot move that,
// such as the order of modes under xxhash.
type Lock struct {
	Version int              `toml:"version"`
	Scheme  catalog.Scheme   `toml:"scheme"`
	Seed    string           `toml:"seed,omitempty"`  // for xxhash; TOML's integers are too small
	Level   string           `toml:"level,omitempty"` // for the xor schemes, in hexadecimal
	Names   catalog.NameRule `toml:"names,omitempty"`
	Corpus  Corpus           `toml:"corpus,inline"`
	Modes   []mode           `toml:"modes,multiline,inline"` // sorted by name
	Code    jitcode.Code     `toml:"code,omitempty"`         // what decides, in a JIT's folder
	// Schedule, if it is pinned, gives each mode's rounds in a default sweep.
	Schedule map[string]string `toml:"schedule,omitempty"`
}

// Corpus identifies a list of methods, whatever its order.
type Corpus struct {
	Origin
	Methods int    `toml:"methods"`
	Digest  string `toml:"digest"`
}

// Origin says where to find a corpus again. It is empty for a pipe.
type Origin struct {
	Embedded string `toml:"embedded,omitempty"`
	File     string `toml:"file,omitempty"` // from the lock's folder, with forward slashes
}

type mode struct {
	Name      string  `toml:"name"`
	Key       string  `toml:"key,omitempty"`
	Weight    float64 `toml:"weight"`
	Assumed   bool    `toml:"weight_assumed,omitempty"`
	Process   bool    `toml:"process_wide,omitempty"`
	Enum      int     `toml:"enum,omitempty"`
	AfterVarn bool    `toml:"after_count_varn,omitempty"`
	Selected  int     `toml:"selected"`
	Digest    string  `toml:"digest"`
}

// New locks a catalog over the names that a corpus prints.
func New(modes *catalog.Catalog, draw coverage.Draw, printed []string, origin Origin) *Lock {
	l := &Lock{Version: firstVersion, Scheme: draw.Scheme, Names: modes.Names, Corpus: Corpus{Origin: origin}, Code: modes.Code}
	if len(l.Code) > 0 {
		l.Version = codeVersion
	}
	if draw.Scheme == catalog.XXHash {
		l.Seed = strconv.FormatUint(draw.Seed, 10)
	} else {
		l.Level = fmt.Sprintf("%x", draw.Level)
	}
	for _, listed := range modes.Modes {
		pinned := mode{
			Name: listed.Name, Weight: listed.Weight, Assumed: listed.Assumed,
			Process: listed.Scope == catalog.ProcessWide, AfterVarn: listed.AfterVarn && l.Level == "2",
		}
		if listed.Key != listed.Name {
			pinned.Key = listed.Key
		}
		if draw.Scheme == catalog.EnumXor {
			pinned.Enum = listed.Enum
		}
		l.Modes = append(l.Modes, pinned)
	}
	slices.SortFunc(l.Modes, func(a, b mode) int { return cmp.Compare(a.Name, b.Name) })
	return l.over(printed)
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
	for i, set := range l.sets(methods) {
		var sum uint64
		for method := range set.All() {
			sum += keys[method]
		}
		l.Modes[i].Selected, l.Modes[i].Digest = set.Len(), fmt.Sprintf("%016x", sum)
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

func (l *Lock) sets(methods []string) []coverage.Set {
	return coverage.Select(methods, l.catalogModes(), l.Draw())
}

func (l *Lock) catalogModes() []catalog.Mode {
	modes := make([]catalog.Mode, len(l.Modes))
	for i, m := range l.Modes {
		modes[i] = catalog.Mode{Name: m.Name, Key: m.Key, Weight: m.Weight, Scope: m.scope(), RyuJITSites: catalog.RyuJITSites{Enum: m.Enum, AfterVarn: m.AfterVarn}}
	}
	return modes
}

func (m mode) hashedName() string { return cmp.Or(m.Key, m.Name) }

func (m mode) scope() catalog.Scope {
	if m.Process {
		return catalog.ProcessWide
	}
	return catalog.PerMethod
}
