package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const formatVersion = 1

type tomlFile struct {
	Version int        `toml:"version"`
	Runtime string     `toml:"runtime"`
	Names   NameRule   `toml:"names"`
	Modes   []tomlMode `toml:"mode"`
}

// tomlMode tells a missing weight from a weight of 0.
type tomlMode struct {
	Weight *float64 `toml:"weight"`
	Mode
}

func parseTOML(source string, text []byte) (*Catalog, error) {
	var file tomlFile
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)
	if file.Version > formatVersion {
		return nil, fmt.Errorf("%s: catalog version %d needs a newer jitstress; this one reads version %d", source, file.Version, formatVersion)
	}
	if err != nil {
		return nil, TOMLError(source, err)
	}
	c := &Catalog{Source: source, Runtime: strings.ToLower(file.Runtime), Names: NameRule(strings.ToLower(string(file.Names)))}
	if err := c.Names.Validate(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", source, lineOf(text, -1, "names"), err)
	}
	for i, entry := range file.Modes {
		if entry.Weight == nil && len(entry.Sites) > 0 {
			entry.Weight = new(float64(slices.Max(entry.Sites)))
		}
		if entry.Weight == nil && isMarker(entry.Name) {
			entry.Weight = new(0.0)
		}
		if entry.Weight == nil {
			return nil, fmt.Errorf("%s:%d: mode %q has no weight; add one from 0 to 100, as in weight = 25", source, lineOf(text, i, "name"), entry.Name)
		}
		mode := entry.Mode
		mode.Weight = *entry.Weight
		mode.Scope = scopeOf(mode)
		mode.Sites = slices.Compact(slices.Sorted(slices.Values(mode.Sites)))
		c.Modes = append(c.Modes, mode)
	}
	if fault := check(c.Modes); fault != nil {
		return nil, fmt.Errorf("%s:%d: %w", source, lineOf(text, fault.mode, fault.field), fault.err)
	}
	if c.Modes = number(c.Modes); len(c.Modes) == 0 {
		return nil, fmt.Errorf("%s lists no modes; add a [[mode]] table with a name and a weight", source)
	}
	return c, nil
}

func scopeOf(mode Mode) Scope {
	switch {
	case mode.Scope != "":
		return Scope(strings.ToLower(string(mode.Scope)))
	case len(mode.Args)+len(mode.Env) > 0:
		return ProcessWide
	}
	return PerMethod
}

// TOMLError puts the file and line in front of a decoding error.
func TOMLError(source string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("%s:%d: unknown key %q; check its spelling against the manual", source, line, strings.Join(first.Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("%s:%d: %w", source, line, err)
	}
	return fmt.Errorf("%s: %w", source, err)
}

var modeHeader = regexp.MustCompile(`(?i)^\s*\[\[\s*mode\s*\]\]`)

// lineOf finds a field of the nth [[mode]] table, or else that table's header.
// The fields above the first table are those of table -1.
func lineOf(text []byte, mode int, field string) int {
	table, found := -1, 1
	for i, line := range strings.Split(string(text), "\n") {
		if modeHeader.MatchString(line) {
			if table++; table == mode {
				found = i + 1
			}
		}
		if key, _, _ := strings.Cut(line, "="); table == mode && strings.EqualFold(strings.TrimSpace(key), field) {
			return i + 1
		}
	}
	return found
}
