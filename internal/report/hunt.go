package report

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/job/hunt"
)

// Hunt shows what a hunt found, and what its templates reached.
func Hunt(r hunt.Result) *doc.Doc {
	d := doc.New("hunt")
	fresh := 0
	for _, f := range r.Findings {
		title := doc.Code(f.ID) + " (known)"
		if !f.Known {
			title, fresh = doc.Code(f.ID), fresh+1
		}
		s := d.Section(title)
		huntFacts(s, f).Fact("report", doc.Code(f.Report))
		s.Command(f.Command)
	}
	templates := d.Columns("Template", "Kernels", "Failing", "Reach")
	for _, t := range r.Templates {
		reach := "not measured"
		if t.Reach != nil {
			reach = fmt.Sprintf("%d of %d", t.Reach.Reached, t.Reach.Sample)
		}
		templates.Row(t.Name, strconv.Itoa(t.Kernels), strconv.Itoa(t.Failing), reach)
	}
	var doubts []string
	for _, doubt := range r.Doubts {
		doubts = append(doubts, strings.TrimSuffix(fmt.Sprintf("%s: %s; see %s", doubt.Kernel, doubt.Reason, doubt.Source), "; see "))
	}
	d.List("Doubt", doubts...).First(5)
	if r.Unreduced > 0 {
		d.List("Note", fmt.Sprintf("Failing kernels that there was no time to reduce: %d. Repeat the command to go on with them.", r.Unreduced))
	}
	mark := doc.Good
	if fresh > 0 {
		mark = doc.Bad
	}
	d.Verdict(mark(fmt.Sprintf("%d new and %d known findings in %d kernels, on %s %s.", fresh, len(r.Findings)-fresh, r.Kernels, r.Runtime, r.RuntimeVersion)))
	return d
}

func huntFacts(d *doc.Doc, f hunt.Finding) *doc.Doc {
	facts := d.Facts()
	facts.Fact("symptom", f.Symptom)
	facts.Fact("stage", f.Stage)
	facts.Fact("needs", strings.Join(f.Modes, ", "))
	facts.Fact("cured by", strings.Join(f.Cures, ", "))
	facts.Fact("kernels", fmt.Sprintf("%d, first %s", f.Kernels, f.Kernel))
	facts.Fact("against", f.Against)
	return facts
}

// HuntFinding is the report of one finding, to paste into an issue.
func HuntFinding(r hunt.Result, f hunt.Finding) *doc.Doc {
	d := doc.New("hunt")
	d.Title(fmt.Sprintf("%s on %s %s", f.ID, r.Runtime, r.RuntimeVersion))
	huntFacts(d, f)
	d.Listing(strings.TrimPrefix(filepath.Ext(f.Source), "."), f.Program)
	d.Command(f.Command).Under("This fails:")
	reference := "With the optimiser off"
	if f.EveryTier {
		reference = "It fails with the optimiser off too. With each operator in a method of its own"
	}
	d.Command(f.ReferenceCommand).Under(reference + ", it prints " + doc.Code("passed") + ":")
	d.Command(f.HuntCommand).Under("To make it again from its kernel:")
	d.Sayf("A float is shown as the bits of a double. A regression test is in %s. Search %s before you report it.", doc.Code(f.Test), r.Tracker)
	return d
}
