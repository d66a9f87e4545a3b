package report

import (
	"fmt"
	"io"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/harness"
)

// Modes is the result of the modes command.
type Modes struct {
	Modes   []Mode            `json:"modes"`
	Skipped []harness.Skipped `json:"skipped,omitempty"`
}

// Mode is one row of Modes.
type Mode struct {
	Name        string        `json:"name"`
	Weight      float64       `json:"weight"`
	Scope       catalog.Scope `json:"scope"`
	Description string        `json:"description,omitempty"`
	Masks       []string      `json:"masks,omitempty"`
}

// NewModes lists the modes that can be used, and those that cannot.
func NewModes(modes []catalog.Mode, skipped []harness.Skipped) Modes {
	result := Modes{Modes: []Mode{}, Skipped: skipped}
	for _, mode := range modes {
		result.Modes = append(result.Modes, Mode{mode.Name, mode.Weight, mode.Scope, mode.Description, mode.Masks})
	}
	return result
}

// WriteText writes the table of modes.
func (m Modes) WriteText(w io.Writer) {
	rows := [][]string{{"MODE", "WEIGHT", "SCOPE", "EFFECT"}}
	for _, mode := range m.Modes {
		rows = append(rows, []string{mode.Name, fmt.Sprintf("%v%%", mode.Weight), string(mode.Scope), mode.Description})
	}
	Table(w, "", rows)
	if len(m.Skipped) > 0 {
		fmt.Fprintln(w, "\nNot on this runtime:")
		rows = nil
		for _, mode := range m.Skipped {
			rows = append(rows, []string{mode.Name, mode.Reason})
		}
		Table(w, "  ", rows)
	}
}
