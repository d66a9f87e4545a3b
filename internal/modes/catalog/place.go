package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// A Place says where in a generic target's command a mode's arguments go: "after WORD" or
// "before WORD", for the first word that matches, with * for any text; "end"; or, if it
// is empty, right after the program.
type Place string

// Index finds the place in a command. It is never before the program.
func (p Place) Index(command []string) (int, error) {
	side, pattern, _ := strings.Cut(string(p), " ")
	matches := func(word string) bool { return selection.Match(pattern, word) }
	switch {
	case p == "":
		return 1, nil
	case p == "end":
		return len(command), nil
	case side == "after" && slices.ContainsFunc(command, matches):
		return slices.IndexFunc(command, matches) + 1, nil
	case side == "before" && slices.ContainsFunc(command[1:], matches):
		return slices.IndexFunc(command[1:], matches) + 1, nil
	}
	return 0, fmt.Errorf("its arguments go %s, and the command has no such word", p)
}

func (p Place) valid() bool {
	side, pattern, _ := strings.Cut(string(p), " ")
	return p == "" || p == "end" || (side == "after" || side == "before") && pattern != ""
}
