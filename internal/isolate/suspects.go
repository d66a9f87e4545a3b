package isolate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// traceLines of a stack trace are near enough to its top to say something.
const traceLines = 8

// suspects are methods in the order in which a search should prefer them.
type suspects struct {
	named, own, others []string
}

// bySuspicion puts first the methods that a failure names, then the program's own,
// then the runtime's library. Within each, neighbours are unrelated.
func bySuspicion(methods []string, failed trial.Observation, ownership engine.Ownership) suspects {
	var s suspects
	trace := failed.Excerpt(traceLines)
	for _, method := range byHash(methods) {
		switch {
		case crashNames(failed.Fatal, method), ownership.Owns(method) && strings.Contains(trace, asInTrace(method)):
			s.named = append(s.named, method)
		case ownership.Owns(method):
			s.own = append(s.own, method)
		default:
			s.others = append(s.others, method)
		}
	}
	return s
}

// asInTrace spells a method as a stack trace does.
func asInTrace(method string) string {
	name, _, _ := strings.Cut(method, "(")
	return " " + strings.NewReplacer("::", ".", ":", ".").Replace(name) + "("
}

func crashNames(crash *trial.Fatal, method string) bool {
	if crash == nil {
		return false
	}
	withoutSignature, _, _ := strings.Cut(method, "(")
	words := strings.Fields(crash.Where + " " + crash.Detail)
	return slices.Contains(words, method) || slices.Contains(words, withoutSignature)
}

// promote counts some of the program's own methods as named.
func (s *suspects) promote(methods []string) {
	s.own = slices.DeleteFunc(s.own, func(method string) bool {
		if slices.Contains(methods, method) {
			s.named = append(s.named, method)
		}
		return slices.Contains(methods, method)
	})
}

func (s suspects) all() []string { return slices.Concat(s.named, s.own, s.others) }

// circles are ever wider sets of suspects, the last of which is all of them.
func (s suspects) circles() [][]string {
	var circles [][]string
	var inner []string
	for _, ring := range [][]string{s.named, s.own, s.others} {
		if len(ring) > 0 {
			inner = slices.Concat(inner, ring)
			circles = append(circles, inner)
		}
	}
	return circles
}

// inSearchOrder puts process-wide modes first, as the likeliest culprits, and
// the rest by the hash of their method, so that neighbours are unrelated.
func inSearchOrder(pairs []selection.Pair) []selection.Pair {
	key := func(pair selection.Pair) uint64 {
		if pair.Method == "" {
			return 0
		}
		return hash.MethodKey(pair.Method)
	}
	return slices.SortedFunc(slices.Values(pairs), func(a, b selection.Pair) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), selection.ComparePairs(a, b))
	})
}

func byHash(methods []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(methods), func(a, b string) int {
		return cmp.Or(cmp.Compare(hash.MethodKey(a), hash.MethodKey(b)), cmp.Compare(a, b))
	}))
}
