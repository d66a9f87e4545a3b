package diagnose

import "fmt"

func (q *inquiry) methodBasis() string {
	with, without := q.cause.Control.With, q.cause.Control.Without
	switch {
	case q.basis != "" || len(q.cause.Methods) == 0:
		return q.basis
	case !q.cause.Minimal:
		return "The search was not finished, so these methods are unverified, and some may be innocent."
	case q.cause.Confined != nil:
		return fmt.Sprintf("With the compiler kept to this, %d of %d runs failed. With it kept from every method, %d of %d runs in between did. %s",
			with.Failures, with.Trials, without.Failures, without.Trials, byLuck)
	}
	return fmt.Sprintf("With this de-optimised, %d of %d runs failed, and otherwise %d of %d runs in between did. %s It may be a callee of the faulty compilation.",
		without.Failures, without.Trials, with.Failures, with.Trials, byLuck)
}

const byLuck = "Luck would give such a result less than once in a hundred times."
