package ryujit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var digits = regexp.MustCompile(`\d+`)

// Ranges are the hashes that JitStressRange admits, ascending. A JIT from before .NET 5 reads it in decimal.
func (s Settings) Ranges(decimal bool) []HashRange {
	text := s.Value(StressRange)
	if decimal {
		text = digits.ReplaceAllStringFunc(text, func(number string) string {
			hash, _ := strconv.ParseUint(number, 10, 32)
			return strconv.FormatUint(hash, 16)
		})
	}
	ranges, _ := parseRanges(text)
	if len(ranges) == 0 {
		return []HashRange{{0, math.MaxUint32}}
	}
	return MergeRanges(slices.DeleteFunc(ranges, func(r HashRange) bool { return r.Low > r.High }))
}

// MergeRanges sorts ranges, and joins those that touch.
func MergeRanges(ranges []HashRange) []HashRange {
	byLow := func(a, b HashRange) int { return cmp.Compare(a.Low, b.Low) }
	var merged []HashRange
	for _, r := range slices.SortedFunc(slices.Values(ranges), byLow) {
		if last := len(merged) - 1; last >= 0 && uint64(r.Low) <= uint64(merged[last].High)+1 {
			merged[last].High = max(merged[last].High, r.High)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// Within confines the stress modes to the methods of some ranges.
func (s Settings) Within(ranges []HashRange, decimal bool) Settings {
	format := "%08x"
	if decimal {
		format = "%d"
	}
	var words []string
	for _, r := range MergeRanges(ranges) {
		word := fmt.Sprintf(format, r.Low)
		if r.High > r.Low {
			word += "-" + fmt.Sprintf(format, r.High)
		}
		words = append(words, word)
	}
	return s.Override(Setting{Name: StressRange, Value: strings.Join(words, " ")})
}

// WithoutModes turns every stress mode off, and keeps any other stress.
func (s Settings) WithoutModes() Settings { return s.AtLevel(0).Override(Setting{Name: ModeNames}) }

// Allowing lets only some modes be on, in a JIT of .NET 9 or later.
func (s Settings) Allowing(modes []string) Settings {
	// An empty value would count as unset, and so allow all.
	return s.Override(Setting{Name: modeNamesAllow, Value: cmp.Or(strings.Join(modes, " "), "STRESS_NONE")})
}

// Denying keeps some more modes off.
func (s Settings) Denying(modes []string) Settings {
	return s.Override(Setting{Name: modeNamesNot, Value: strings.TrimSpace(s.Value(modeNamesNot) + " " + strings.Join(modes, " "))})
}

// Excludes reports whether the lists of names keep a mode off.
func (s Settings) Excludes(mode string) bool {
	step := listStep(mode, s)
	return step != "" && step != Listed
}

// HasAllowList reports whether JitStressModeNamesAllow is set.
func (s Settings) HasAllowList() bool { return s.Value(modeNamesAllow) != "" }
