package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/job/shrink"
	"github.com/jitstress/jitstress/internal/metrics/stats"
)

// addEvidence adds what a runtime's developers need to act on a diagnosis.
func addEvidence(view *doc.Doc, d diagnose.Diagnosis) {
	view.Say(d.MethodBasis)
	view.Heading("Reproduction")
	facts := view.Facts().Fact("runtime", strings.TrimSpace(d.Host.Runtime+" "+d.Host.RuntimeVersion)).Fact("system", d.Host.System).Fact("CPU", d.Host.CPU)
	if d.Rate.Trials > 0 {
		interval := stats.RateInterval(d.Rate.Failures, d.Rate.Trials)
		facts.Fact("failure rate", fmt.Sprintf("%.0f%% to %.0f%%, with 95%% confidence", 100*interval.Low, 100*interval.High))
	}
	if d.Command == "" {
		view.Command(d.Program).Under("The program is:")
	}
	view.Command(reproduction(d)).Under("This command shows the failure:")
	view.Output(d.Expected).Under("Expected:")
	view.Output(d.Actual).Under("Actual:")
	if d.Reproducer != nil {
		addReproducer(view, *d.Reproducer)
	}
	if len(d.Cures) > 0 {
		addCures(view, d)
	}
	if w := d.Workaround; w != nil {
		view.Heading("Workaround")
		view.Listing("sh", w.Flags)
		view.Command(cmp.Or(w.Triggered, w.Command)).Under("This command was seen to pass:")
	}
	view.List("", each(d.Failures, func(f diagnose.Failure) string {
		return strings.TrimSpace(fmt.Sprintf("%s: %s %s %s", doc.Code(f.Signature), headline(f.Verdict), f.Reason, f.Remedy))
	})...).Under("Each failure has a verdict of its own:")
	view.List("", each(d.Evidence, func(e diagnose.Evidence) string { return doc.Code(e.Path) + ": " + e.What })...).Under("These files are beside the report:")
}

func addReproducer(view *doc.Doc, r shrink.Result) {
	const mostLines = 300
	view.Heading("Reproducer")
	view.Sayf("The sources were shrunk from %d to %s. The result failed %d of %s, and runs correctly under %s.",
		r.LinesBefore, Count(r.LinesAfter, "line"), r.Failures, Count(r.Trials, "run"), doc.Code(r.Reference))
	addSources(view, r, mostLines)
	view.Command(cmp.Or(r.Command, NewShrunk(r).Reproduce)).Under("This command shows its failure:")
	if r.Test != "" {
		view.Say(doc.Code(r.Test) + " has it as a regression test.")
	}
}

func addCures(view *doc.Doc, d diagnose.Diagnosis) {
	view.Heading("Optimisation")
	if specific := d.Specific(); len(specific) > 0 {
		view.Sayf("The most specific cure is %s. A pass may also cure by no longer feeding the faulty one, so this points at the fault and does not prove it.", doc.Code(specific[0].Mode))
	}
	view.Say("Each cure was run in turn with the failing command, and never failed. " +
		"Variants bring the same failure under other tiering or seeds, and a cure that misses one may only perturb the code.")
	table := view.Columns("Cure", "What it does", "Passes", "Variants cured")
	commands := view.Fold("Commands that were seen to pass")
	for _, cure := range d.Cures {
		variants := "not tried"
		if cure.Variants > 0 {
			variants = fmt.Sprintf("%d of %d", cure.VariantsCured, cure.Variants)
		}
		table.Row(doc.Code(cure.Mode), cure.Description, fmt.Sprint(cure.Passes), variants)
		commands.Command(cure.Command).Under(doc.Code(cure.Mode) + ":")
	}
}
