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
		return fmt.Sprintf("When the compiler was given only this code, %d of %d runs failed. When it was given none, %d of %d did. %s",
			with.Failures, with.Trials, without.Failures, without.Trials, byLuck)
	}
	return fmt.Sprintf("When this code was not optimised, %d of %d runs failed. When it was, %d of %d did. %s It may be a callee of the faulty compilation.",
		without.Failures, without.Trials, with.Failures, with.Trials, byLuck)
}

const byLuck = "Luck would give such a result less than once in a hundred times."
