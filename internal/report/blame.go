package report

import (
	"fmt"
	"io"

	"github.com/jitstress/jitstress/internal/job/blame"
)

// Blame is the result of reduce on a run under DOTNET_JitStress.
type Blame struct {
	blame.Finding
	ReproPath string `json:"repro"`
	Reproduce string `json:"reproduce"`
}

// WriteText writes the culprits, how sure they are, and the commands to paste.
func (b Blame) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%s\n\n", Plain(b.Signature))
	switch {
	case len(b.Culprits) > 0:
		fmt.Fprintf(w, "With only this stress, it failed %d of %s:\n", b.Failures, Count(b.Trials, "run"))
		var rows [][]string
		for _, pair := range b.Culprits[:min(len(b.Culprits), mostCulpritsListed)] {
			rows = append(rows, []string{pair.Mode, pair.Method})
		}
		writeTable(w, "  ", rows)
		if more := len(b.Culprits) - len(rows); more > 0 {
			fmt.Fprintf(w, "  and %d more\n", more)
		}
	case b.Range != "":
		fmt.Fprintf(w, "It fails with stress on only the methods in JitStressRange=%s. No mode was singled out.\n", b.Range)
	}
	if b.Minimal {
		fmt.Fprintf(w, "Without it, %d of %s in between failed.\n", b.Control.Failures, Count(b.Control.Trials, "run"))
		fmt.Fprintf(w, "Found and verified in %s of the target.\n", Count(b.Count, "run"))
	} else {
		fmt.Fprintf(w, "Not minimal after %s of the target.\n", Count(b.Count, "run"))
	}
	writeNotes(w, b.Notes)
	if b.Reproduce != "" {
		fmt.Fprintf(w, "\nReproduce with:\n  %s\n", b.Reproduce)
	}
	fmt.Fprintf(w, "Without jitstress:\n  %s\n", b.Command)
}
