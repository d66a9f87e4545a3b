package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/job/reduce"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/text/shell"
)

const mostCulpritsListed = 20

// Reduction is the result of reduce.
type Reduction struct {
	reduce.Finding
	Cure      bool   `json:"cure,omitempty"`
	ReproPath string `json:"repro"`
	Reproduce string `json:"reproduce"`
}

// WriteText writes the culprits, how sure they are, and the commands to paste.
func (r Reduction) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%s\n\n", Plain(r.Signature))
	plain := "Without jitstress:"
	if r.Cure {
		plain = "Workaround without jitstress:"
		fmt.Fprintf(w, "Left alone, it failed %d of %s. Each of these modes is a cure by itself, on the methods shown:\n", r.Failures, Count(r.Trials, "run"))
	} else {
		fmt.Fprintf(w, "With only this stress, it failed %d of %s:\n", r.Failures, Count(r.Trials, "run"))
	}
	var rows [][]string
	for _, cure := range r.Cures {
		if !slices.ContainsFunc(r.Culprits, func(pair selection.Pair) bool { return pair.Mode == cure.Mode }) {
			r.Notes = append(slices.Clip(r.Notes), fmt.Sprintf("%s, which is no mode of the catalog, cures it too (%s)", cure.Mode, cure.Description))
		}
	}
	for _, pair := range r.Culprits[:min(len(r.Culprits), mostCulpritsListed)] {
		rows = append(rows, []string{pair.Mode, pair.Method})
		if pair.Method == "" {
			rows[len(rows)-1][1] = "(process-wide)"
		}
	}
	writeTable(w, "  ", rows)
	if more := len(r.Culprits) - len(rows); more > 0 {
		fmt.Fprintf(w, "  and %d more\n", more)
	}
	if r.Control != nil && r.Control.Trials > 0 {
		fmt.Fprintf(w, "Without it, %d of %s in between failed.\n", r.Control.Failures, Count(r.Control.Trials, "run"))
	}
	if len(r.Settings) > 0 {
		fmt.Fprintf(w, "Process-wide settings: %s\n", Plain(strings.Join(r.Settings, " ")))
	}
	if r.Repro.Stress.Confined {
		fmt.Fprintln(w, "The compiler was confined to the methods shown.")
	}
	if r.Minimal {
		fmt.Fprintf(w, "Found and verified in %s of the target.\n", Count(r.Count, "run"))
	} else {
		fmt.Fprintf(w, "Not minimal after %s of the target.\n", Count(r.Count, "run"))
	}
	writeNotes(w, r.Notes)
	fmt.Fprintln(w)
	if len(r.Logs) > 0 {
		fmt.Fprintf(w, "The logs of a failing run:\n  %s\n", strings.Join(each(r.Logs, Plain), "\n  "))
	}
	if r.Reproduce != "" {
		fmt.Fprintf(w, "Reproduce with:\n  %s\n", r.Reproduce)
	}
	if !r.Minimal && !r.Cure && r.ReproPath != "" {
		fmt.Fprintf(w, "Repeat the command to resume, or go on from the smaller repro with:\n  %s\n", shell.Join("jitstress", "reduce", r.ReproPath))
	}
	if r.Command != "" {
		fmt.Fprintf(w, "%s\n  %s\n", plain, r.Command)
	}
}
