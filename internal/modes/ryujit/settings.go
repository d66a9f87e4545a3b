package ryujit

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The settings that take part in the decision.
const (
	Stress         = "JitStress"
	StressRange    = "JitStressRange"
	StressOnly     = "JitStressOnly"
	ModeNames      = "JitStressModeNames"
	modeNamesOnly  = "JitStressModeNamesOnly"
	modeNamesNot   = "JitStressModeNamesNot"
	modeNamesAllow = "JitStressModeNamesAllow"
)

// Register stress is apart from the modes, and has a range of its own.
const (
	stressRegs      = "JitStressRegs"
	StressRegsRange = "JitStressRegsRange"
)

var deciding = []string{Stress, StressRange, StressOnly, ModeNames, modeNamesOnly, modeNamesNot, modeNamesAllow}

// spellings restores the letter case that Windows lets a user drop and that
// other systems need.
var spellings = append([]string{
	stressRegs, StressRegsRange, "JITMinOpts", "TieredCompilation", "TieredPGO", "ReadyToRun",
	"TailcallStress", "GCStress", "HeapVerify", "ZapDisable", "ForceRelocs", "TC_QuickJitForLoops",
	"JitRandomOnStackReplacement", "OSR_HitLimit", "TC_OnStackReplacement_InitialCounter", "JitOptRepeat",
}, deciding...)

// Origin is how a setting was given. Where a name has several, the greatest wins.
type Origin int

// The origins.
const (
	Bare    Origin = iota // with no prefix
	COMPlus               // the older prefix
	DOTNET
	Option // on a tool's command line, as in SuperPMI's -jitoption
)

// Setting is one knob of the runtime, named without its prefix.
type Setting struct {
	Name, Value string
	Origin      Origin
}

// NewSetting takes the prefix off a variable's name.
func NewSetting(variable, value string) Setting {
	setting := Setting{Name: variable, Value: value}
	switch prefix, name, _ := strings.Cut(variable, "_"); strings.ToLower(prefix) {
	case "dotnet":
		setting.Name, setting.Origin = name, DOTNET
	case "complus":
		setting.Name, setting.Origin = name, COMPlus
	}
	for _, spelling := range spellings {
		if strings.EqualFold(spelling, setting.Name) {
			setting.Name = spelling
		}
	}
	return setting
}

// Decides reports whether the setting takes part in the selection of modes.
func (s Setting) Decides() bool { return slices.Contains(deciding, s.Name) }

// Settings is an environment. Its methods leave it unchanged.
type Settings []Setting

var variableName = regexp.MustCompile(`^\w+$`)

// ParseEnv reads NAME=value settings, with either prefix or none.
func ParseEnv(env []string) (Settings, error) {
	var settings Settings
	for _, text := range env {
		variable, value, found := strings.Cut(text, "=")
		setting := NewSetting(strings.TrimSpace(variable), value)
		if !found || !variableName.MatchString(setting.Name) || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, fmt.Errorf("%s: write NAME=value, as in DOTNET_JitStress=2", text)
		}
		settings = settings.With(setting)
	}
	return settings, nil
}

// With assigns a variable. An empty value unsets it.
func (s Settings) With(setting Setting) Settings {
	kept := slices.DeleteFunc(slices.Clone(s), func(old Setting) bool {
		return old.Origin == setting.Origin && strings.EqualFold(old.Name, setting.Name)
	})
	if setting.Value == "" {
		return kept
	}
	return append(kept, setting)
}

// InForce lists the settings that the runtime would read, sorted by name.
func (s Settings) InForce() Settings {
	sorted := slices.Clone(s)
	slices.SortStableFunc(sorted, func(a, b Setting) int {
		if order := strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)); order != 0 {
			return order
		}
		return int(b.Origin - a.Origin)
	})
	return slices.CompactFunc(sorted, func(a, b Setting) bool { return strings.EqualFold(a.Name, b.Name) })
}

// Value is the value in force for a name, or "" if it is unset.
func (s Settings) Value(name string) string {
	var winner Setting
	for _, setting := range s {
		if setting.Name == name && setting.Origin >= winner.Origin {
			winner = setting
		}
	}
	return winner.Value
}

// HasStress reports whether any setting is about stress, of the modes or of another kind.
func (s Settings) HasStress() bool {
	return slices.ContainsFunc(kinds, s.turnsOn) || slices.ContainsFunc(s, func(setting Setting) bool {
		return strings.Contains(setting.Name, "Stress") || setting.Name == "JITMinOpts"
	})
}

// Map is the settings in force, by name.
func (s Settings) Map() map[string]string {
	values := map[string]string{}
	for _, setting := range s.InForce() {
		values[setting.Name] = setting.Value
	}
	return values
}

// Override assigns a setting in place of any of that name, however it was given.
func (s Settings) Override(setting Setting) Settings {
	sameName := func(old Setting) bool { return strings.EqualFold(old.Name, setting.Name) }
	return slices.DeleteFunc(slices.Clone(s), sameName).With(setting)
}

// AtLevel is the settings with another value of JitStress.
func (s Settings) AtLevel(level uint32) Settings {
	return s.Override(Setting{Name: Stress, Value: fmt.Sprintf("%x", level)})
}

// Level is the value of JitStress in a round: the given one in round 0, and
// then 3, 4, 5 and so on, which passes over the special level 2.
func (s Settings) Level(round uint64) uint32 {
	if round > 0 {
		return uint32(round + 2)
	}
	level, _ := parseInteger(s.Value(Stress))
	return level
}

var leadingInteger = regexp.MustCompile(`^\s*([+-]?)(?:0[xX])?([0-9a-fA-F]+)`)

// parseInteger reads a number as the runtime does: in hexadecimal, up to the
// first other character. One that is missing or too large counts as 0.
func parseInteger(text string) (value uint32, ignored string) {
	match := leadingInteger.FindStringSubmatch(text)
	if match == nil {
		return 0, text
	}
	number, err := strconv.ParseUint(match[2], 16, 32)
	if err != nil {
		return 0, text
	}
	if match[1] == "-" {
		number = -number
	}
	return uint32(number), text[len(match[0]):]
}

const (
	// MaxRanges is how many entries of a range setting the JIT reads.
	MaxRanges = 50
	hexDigits = "0123456789abcdefABCDEF"
)

// HashRange is an inclusive range of method hashes.
type HashRange struct{ Low, High uint32 }

// hashRanges is the value of a range setting. With no entries it holds every method.
type hashRanges []HashRange

func (ranges hashRanges) hold(hash uint32) bool {
	return len(ranges) == 0 || slices.ContainsFunc(ranges, func(r HashRange) bool { return r.Low <= hash && hash <= r.High })
}

// parseRanges reads JitStressRange as the JIT does, and returns the text that
// it never gets to. The JIT cannot step over a stray character, such as the x
// of 0x: it reads an empty number, 0, there until its table is full.
func parseRanges(text string) (ranges hashRanges, ignored string) {
	for text != "" && len(ranges) < MaxRanges {
		var next HashRange
		next.Low, text = cutHex(text)
		next.High = next.Low
		var dashed bool
		text, dashed = strings.CutPrefix(strings.TrimLeft(text, " "), "-")
		if dashed && text == "" {
			next.High = math.MaxUint32
		} else if dashed {
			next.High, text = cutHex(text)
		}
		ranges = append(ranges, next)
	}
	return ranges, text
}

// cutHex reads bare hexadecimal digits after any separators. It wraps at 32 bits.
func cutHex(text string) (value uint32, rest string) {
	text = strings.TrimLeft(text, " ,")
	rest = strings.TrimLeft(text, hexDigits)
	digits := text[:len(text)-len(rest)]
	number, _ := strconv.ParseUint(digits[max(0, len(digits)-8):], 16, 32) // 0 for no digits
	return uint32(number), rest
}
