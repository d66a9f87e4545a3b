package lockfile

import (
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/jitstress/jitstress/internal/modes/ryujit/jitcode"
)

// CodeChange is a deciding definition that was edited, added or removed.
type CodeChange struct {
	Name string   `json:"name"`
	Diff []string `json:"diff"` // the hunks of a unified diff
}

// compareCode finds nothing where the old lock pins no code.
func compareCode(old, now jitcode.Code) []CodeChange {
	if len(old) == 0 {
		return nil
	}
	var names []string
	for _, definition := range slices.Concat(old, now) {
		if !slices.Contains(names, definition.Name) {
			names = append(names, definition.Name)
		}
	}
	var changes []CodeChange
	for _, name := range names {
		unified := string(diff.Diff("old", asFile(old.Lines(name)), "now", asFile(now.Lines(name))))
		if hunks := strings.Index(unified, "@@"); hunks >= 0 {
			changes = append(changes, CodeChange{name, strings.Split(strings.TrimSuffix(unified[hunks:], "\n"), "\n")})
		}
	}
	return changes
}

func asFile(lines []string) []byte {
	var text []byte
	for _, line := range lines {
		text = append(append(text, line...), '\n')
	}
	return text
}
