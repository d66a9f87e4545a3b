package minimize

import (
	"fmt"
	"slices"
)

// A subset is the first prefix items and a few later ones. Every set that the
// search tries has this shape, so none is spelled out except for the predicate.
type subset struct {
	prefix int
	later  []int // ascending indexes, all above prefix
}

// newSubset joins a prefix and ascending indexes. Equal sets get equal fields.
func newSubset(prefix int, indexes []int) subset {
	for len(indexes) > 0 && indexes[0] <= prefix {
		prefix = max(prefix, indexes[0]+1)
		indexes = indexes[1:]
	}
	return subset{prefix, slices.Clone(indexes)}
}

func (s subset) size() int { return s.prefix + len(s.later) }

func (s subset) key() string { return fmt.Sprint(s.prefix, s.later) }

// pick copies the members of s out of items.
func pick[T any](items []T, s subset) []T {
	picked := append(make([]T, 0, s.size()), items[:s.prefix]...)
	for _, i := range s.later {
		picked = append(picked, items[i])
	}
	return picked
}
