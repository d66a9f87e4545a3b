package diagnose

import (
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

func (q *inquiry) methodBasis() string {
	with, without := q.pinned.Control.With, q.pinned.Control.Without
	switch {
	case q.basis != "" || len(q.pinned.Methods) == 0:
		return q.basis
	case !q.pinned.Minimal:
		return "The search was not finished, so these methods are unverified, and some may be innocent."
	case q.pinned.Confined != nil:
		return fmt.Sprintf("With the compiler kept to this, %d of %d runs failed. With it kept from every method, %d of %d runs in between did. %s",
			with.Failures, with.Trials, without.Failures, without.Trials, byLuck)
	}
	return fmt.Sprintf("With this de-optimised, %d of %d runs failed, and otherwise %d of %d runs in between did. %s It may be a callee of the faulty compilation.",
		without.Failures, without.Trials, with.Failures, with.Trials, byLuck)
}

const byLuck = "Luck would give such a result less than once in a hundred times."

func describePairs(pairs []selection.Pair) string {
	const mostNamed = 5
	if len(pairs) == 0 {
		return "no stress"
	}
	var parts []string
	for _, pair := range pairs[:min(len(pairs), mostNamed)] {
		parts = append(parts, strings.TrimSuffix(pair.Mode+" on "+pair.Method, " on "))
	}
	if more := len(pairs) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	return strings.Join(parts, ", ")
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }
