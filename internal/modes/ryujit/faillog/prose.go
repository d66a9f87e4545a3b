package faillog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

const maxAlternatives = 16

var (
	clauseEnd = regexp.MustCompile(`[.;] |\b(?:but|while|whereas|though)\b`)
	// harmless ends a clause that says what does not fail.
	harmless = regexp.MustCompile(`(?i)^\W*not\b|, not\b|(?:\bnot|n't|\bnever) (?:repro|fail|happen|occur|crash|assert)|\b(?:passes|passed|works|succeeds|fine) (?:with|under|at|for)\b`)
	// joined is the text between two settings of one list.
	joined = regexp.MustCompile(`^\W*(?:(?:and|or|nor|with|under)\b\W*)*$`)
	// nextValue is one more value of a setting, as in 1/2/8, "1, 2" or "1 or 2".
	nextValue = regexp.MustCompile(`^(?:/|,? (?:or|and) |, ?)(0x[0-9a-fA-F]+|\d[0-9a-fA-F]*)(?:$|[/,.;:)*` + "`" + `]| (?:or|and|in|on)\b)`)
)

// saysHarmless reports whether the words before a setting say that it does not
// fail. A setting that continues a list shares the answer of the one before.
func saysHarmless(lead string, previous *assignment) bool {
	if previous != nil && joined.MatchString(lead) {
		return previous.harmless
	}
	lead = lead[max(0, len(lead)-4*maxLead):]
	clauses := clauseEnd.Split(lead, -1)
	return harmless.MatchString(clauses[len(clauses)-1])
}

// mention takes a setting from a sentence, and the further values that follow it.
// The first value of a name is the failure's, and the others are alternatives.
func (e *environment) mention(setting ryujit.Setting, after string) {
	if e.proseUsed {
		e.prose, e.alternatives, e.proseUsed = nil, nil, false
	}
	if e.prose.Value(setting.Name) == "" {
		e.prose = bounded(e.prose, setting)
	}
	for len(e.alternatives) < maxAlternatives {
		isSame := func(other ryujit.Setting) bool { return other.Name == setting.Name && other.Value == setting.Value }
		if !slices.ContainsFunc(e.prose, isSame) && !slices.ContainsFunc(e.alternatives, isSame) {
			e.alternatives = append(e.alternatives, setting)
		}
		match := nextValue.FindStringSubmatchIndex(after[:min(len(after), maxLead)])
		if match == nil {
			return
		}
		setting.Value, after = strings.Clone(after[match[2]:match[3]]), after[match[3]:]
	}
}
