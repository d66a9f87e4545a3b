package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/job/blame"
	"github.com/jitstress/jitstress/internal/job/reduce"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/text/shell"
)

const mostCulpritsListed = 20

// Blame is the result of reduce on a run under DOTNET_JitStress.
type Blame struct {
	blame.Finding
	ReproPath string `json:"repro"`
	Reproduce string `json:"reproduce"`
}

// Reduction is the result of reduce.
type Reduction struct {
	reduce.Finding
	Cure      bool   `json:"cure,omitempty"`
	ReproPath string `json:"repro"`
	Reproduce string `json:"reproduce"`
}

// View has the culprits, how sure they are, and the commands to paste.
func (r Reduction) View() *doc.Doc {
	d := doc.New("reduce")
	d.Verdict(doc.Code(r.Signature))
	lead, standalone := onlyThisStress, "Without jitstress:"
	if r.Cure {
		lead, standalone = "Left alone, it failed %d of %s. Each of these modes is a cure by itself, on the methods shown:", "Workaround without jitstress:"
	}
	addCulprits(d, fmt.Sprintf(lead, r.Failures, Count(r.Trials, "run")), r.Culprits)
	if r.Control != nil {
		addControl(d, *r.Control)
	}
	if len(r.Settings) > 0 {
		d.Say("Process-wide settings: " + doc.Code(strings.Join(r.Settings, " ")))
	}
	if r.Repro.Stress.Confined {
		d.Say("The compiler was confined to the methods shown.")
	}
	addEffort(d, r.Minimal, r.Count)
	notes := slices.Clip(r.Notes)
	for _, cure := range r.Cures {
		if !slices.ContainsFunc(r.Culprits, func(pair selection.Pair) bool { return pair.Mode == cure.Mode }) {
			notes = append(notes, fmt.Sprintf("%s, which is no mode of the catalog, cures it too (%s)", cure.Mode, cure.Description))
		}
	}
	d.List("Note", notes...)
	d.List("", each(r.Logs, doc.Code)...).Under("The logs of a failing run:")
	d.Command(r.Reproduce).Under("Reproduce with:")
	if !r.Minimal && !r.Cure && r.ReproPath != "" {
		d.Command(shell.Join("jitstress", "reduce", r.ReproPath)).Under("Repeat the command to resume, or go on from the smaller repro with:")
	}
	d.Command(r.Command).Under(standalone)
	return d
}

// View has the culprits, how sure they are, and the commands to paste.
func (b Blame) View() *doc.Doc {
	d := doc.New("reduce")
	d.Verdict(doc.Code(b.Signature))
	if len(b.Culprits) > 0 {
		addCulprits(d, fmt.Sprintf(onlyThisStress, b.Failures, Count(b.Trials, "run")), b.Culprits)
	} else if b.Range != "" {
		d.Sayf("It fails with stress on only the methods in JitStressRange=%s. No mode was singled out.", b.Range)
	}
	if b.Minimal {
		addControl(d, b.Control)
	}
	addEffort(d, b.Minimal, b.Count)
	d.List("Note", b.Notes...)
	d.Command(b.Reproduce).Under("Reproduce with:")
	d.Command(b.Command).Under("Without jitstress:")
	return d
}

const onlyThisStress = "With only this stress, it failed %d of %s:"

func addCulprits(d *doc.Doc, lead string, culprits []selection.Pair) {
	if len(culprits) == 0 {
		d.Say(lead + " none")
	}
	d.Table(nil, each(culprits, func(pair selection.Pair) []string {
		return []string{doc.Code(pair.Mode), cmp.Or(doc.Code(pair.Place()), "(process-wide)")}
	})).Under(lead).First(mostCulpritsListed)
}

func addControl(d *doc.Doc, control minimize.Tally) {
	if control.Trials > 0 {
		d.Sayf("Without it, %d of %s in between failed.", control.Failures, Count(control.Trials, "run"))
	}
}

func addEffort(d *doc.Doc, minimal bool, runs int) {
	if minimal {
		d.Sayf("Found and verified in %s of the target.", Count(runs, "run"))
	} else {
		d.Sayf("Not minimal after %s of the target.", Count(runs, "run"))
	}
}
