package isolate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/trial"
)

// byPrefix is for a runtime that can confine its compilers only to one name or one prefix.
func (s *Search) byPrefix(ctx context.Context, c lab.Case, allTiers bool, compiled []string, seen trial.Observation) ([]string, error) {
	found, err := s.longestPrefix(ctx, c, allTiers, compiled)
	prefix, vague := strings.CutSuffix(strings.Join(found, ""), "*")
	if c.Failure.Outcome != trial.Crash || !vague && !errors.Is(err, ErrNotConfined) {
		return found, err
	}
	// A compilation that crashed is not listed, but its function ran.
	others := slices.DeleteFunc(bySuspicion(seen.Methods, trial.Observation{}, s.Subject.Harness.Ownership()).all(), func(method string) bool {
		return slices.Contains(compiled, method) || !strings.HasPrefix(method, prefix)
	})
	if narrower, err := s.longestPrefix(ctx, c, allTiers, others); !errors.Is(err, ErrNotConfined) {
		return narrower, err
	}
	return found, err
}

// namesakes are the functions that a filter on one name may have blamed in a run: those that
// were compiled, or else those that ran. The program's own hide the others.
func (s *Search) namesakes(l Location, seen trial.Observation) []string {
	for _, methods := range [][]string{compiledIn(seen, l.AllTiers, false), seen.Methods} {
		methods = slices.DeleteFunc(slices.Clone(methods), func(method string) bool { return functionName(method) != functionName(l.Methods()[0]) })
		if circles := bySuspicion(methods, trial.Observation{}, s.Subject.Harness.Ownership()).circles(); len(circles) > 0 {
			return circles[0]
		}
	}
	return l.Methods()
}

// longestPrefix walks down the tree of the suspects' names for as long as
// the case fails, and returns the one method or pattern at which that ends.
func (s *Search) longestPrefix(ctx context.Context, c lab.Case, allTiers bool, suspects []string) ([]string, error) {
	var best []string
	for descended := true; descended; {
		descended = false
		for _, branch := range branches(suspects) {
			filter := []string{filterOf(branch)}
			failed, err := s.Recurs(ctx, c.ConfinedTo(filter, allTiers))
			if err != nil && !lab.Refused(err) {
				return nil, err
			}
			if failed {
				best, suspects, descended = filter, branch, strings.HasSuffix(filter[0], "*")
				break
			}
		}
	}
	if best == nil {
		return nil, ErrNotConfined
	}
	return best, nil
}

// functionName leaves out the place, which a filter cannot tell.
func functionName(method string) string {
	name, _, _ := strings.Cut(method, " (")
	return name
}

// branches splits methods by the first character in which their names differ,
// and keeps their order.
func branches(methods []string) [][]string {
	shared := len(commonPrefix(methods))
	var keys []string
	var groups [][]string
	for _, method := range methods {
		name := []rune(functionName(method))
		key := string(name[:min(len(name), shared+1)])
		i := slices.Index(keys, key)
		if i < 0 {
			i = len(keys)
			keys, groups = append(keys, key), append(groups, nil)
		}
		groups[i] = append(groups[i], method)
	}
	return groups
}

func commonPrefix(methods []string) []rune {
	if len(methods) == 0 {
		return nil
	}
	prefix := []rune(functionName(methods[0]))
	for _, method := range methods[1:] {
		for !strings.HasPrefix(functionName(method), string(prefix)) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return prefix
}

// filterOf is the first method if all are namesakes, and otherwise a pattern for them.
func filterOf(methods []string) string {
	prefix := string(commonPrefix(methods))
	if slices.ContainsFunc(methods, func(method string) bool { return functionName(method) != prefix }) {
		return prefix + "*"
	}
	return methods[0]
}
