package shrink

import (
	"context"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/trial"
)

// descend moves the failure from the faulty compilation into a method that it
// inlines, if that fails alike when compiled by itself. In a large caller almost
// any cut reshapes the compiled code, and so hides a bug that lies in the callee.
func (s *search) descend(ctx context.Context) error {
	asked := s.question
	if !asked.Pinned || len(asked.Stress.Optimized) != 1 {
		return nil
	}
	callees := s.inlinedCallees(ctx)
	if len(callees) == 0 {
		return ctx.Err()
	}
	tries := asked.tries()
	if isSeeded(asked.Stress) {
		tries = max(tries, seedsWhenThorough)
	}
	for try := range tries {
		confined := func(methods []string) trial.Stress {
			stress := reseeded(asked.Stress, try)
			stress.Optimized = methods
			return stress
		}
		_, seen, err := asked.fails(ctx, s.benches[0], confined(callees), s.trialLimit())
		if err != nil {
			return ctx.Err()
		}
		signature, places := asked.movedTo(callees, seen)
		if places == nil {
			continue
		}
		s.question.Signature = signature
		moved, err := s.confineAmong(ctx, places, confined)
		if moved || err != nil {
			return err
		}
		s.question = asked
	}
	return nil
}

// inlinedCallees lists the program's own methods that are optimised only as parts of the faulty one.
func (s *search) inlinedCallees(ctx context.Context) (callees []string) {
	w := s.benches[0]
	s.counts.runs.Add(1)
	seen, err := w.harness.Run(ctx, harness.Request{Stress: w.aim(s.question.Stress), Timeout: s.trialLimit(), ListMethods: true})
	if err != nil {
		return nil
	}
	for _, compiled := range seen.Compiled {
		if compiled.Optimized && compiled.Inlined && w.harness.Ownership().Owns(compiled.Method) {
			callees = append(callees, compiled.Method)
		}
	}
	slices.Sort(callees)
	return slices.Compact(callees)
}

// movedTo lists the callees in which a run may have had the question's failure, and gives its
// signature there. A crash names one of them; a wrong answer could come from any.
func (q *Question) movedTo(callees []string, seen trial.Observation) (signature string, places []string) {
	for _, callee := range callees {
		moved := Question{Signature: strings.Replace(q.Signature, q.Stress.Optimized[0], callee, 1)}
		if moved.sameFailure(seen) {
			signature, places = moved.Signature, append(places, callee)
		}
	}
	return signature, places
}

// confineAmong changes to the fewest of some methods under which the program fails, and reports whether it did.
func (s *search) confineAmong(ctx context.Context, methods []string, confined func([]string) trial.Stress) (bool, error) {
	if len(methods) > 1 {
		var err error
		if methods, err = least(ctx, s, methods, confined); methods == nil {
			return false, err
		}
	}
	return s.prefer(ctx, confined(methods))
}
