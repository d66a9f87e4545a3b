package trial

import (
	"slices"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Unreached returns the methods that an explicit stress names, if a run reached
// none of them. A pair that a rule forbids was not meant to reach its method.
func (s Stress) Unreached(seen Observation) (methods []string) {
	for _, pair := range s.Pairs {
		forbidden := slices.ContainsFunc(s.Rules, func(rule selection.Rule) bool {
			return !rule.Force && rule.Mode == pair.Mode && selection.Match(rule.Pattern, pair.Method)
		})
		if pair.Method == "" || forbidden {
			continue
		}
		if _, applied := slices.BinarySearchFunc(seen.Applied, pair, selection.ComparePairs); applied {
			return nil
		}
		methods = append(methods, pair.Method)
	}
	if !s.Confined || seen.Methods == nil {
		return methods
	}
	if slices.ContainsFunc(s.Optimized, func(method string) bool { return slices.Contains(seen.Methods, method) }) {
		return nil
	}
	return append(methods, s.Optimized...)
}
