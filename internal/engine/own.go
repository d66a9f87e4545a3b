package engine

import (
	"slices"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Ownership tells the program's own methods from the runtime's and the tools'.
type Ownership struct {
	// Only holds patterns for how the own methods' names start. If there are none, any method is
	// the program's own unless one of Libraries matches it.
	Only, Libraries []string
}

// Owns reports whether a method is the program's own.
func (o Ownership) Owns(method string) bool {
	if len(o.Only) > 0 {
		return slices.ContainsFunc(o.Only, func(pattern string) bool { return selection.Match(pattern+"*", method) })
	}
	return !slices.ContainsFunc(o.Libraries, func(pattern string) bool { return selection.Match(pattern, method) })
}
