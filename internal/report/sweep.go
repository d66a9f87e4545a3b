package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// These keep a sweep in which thousands of tests fail to one screen.
const (
	mostFailuresInFull = 5
	mostFailuresNamed  = 8
	mostGapsListed     = 10
	mostIgnoredListed  = 8
	// A table with more rounds or tests than mostRows shows only the worstRows.
	mostRows  = 20
	worstRows = 5
)

// Sweep is the view of sweep and report: the verdict and how far the stress
// reached, each failure with the commands to paste, the rounds, and last what was compared.
func Sweep(s sweep.Summary) *doc.Doc {
	return Diagnosed{Summary: s, Swept: true}.View()
}

func addSweepVerdict(d *doc.Doc, s sweep.Summary) {
	verdict := sweepVerdict(s)
	if s.New() > 0 {
		verdict = doc.Bad(verdict)
	} else if len(s.Missing) == 0 && s.Gap() == nil {
		verdict = doc.Good(verdict)
	}
	d.Verdict(verdict)
	d.Say(ownCodeReached(s.Tests))
	gaps, text := s.Missing, d.In(doc.Text)
	d.In(doc.HTML).List("Incomplete", each(gaps, sweep.Missing.String)...)
	if at := slices.IndexFunc(gaps, func(m sweep.Missing) bool { return m.Unchecked }); at >= 0 && len(s.Failures) == 0 {
		gaps = slices.Delete(slices.Clone(gaps), at, at+1) // the verdict has given it
	}
	text.List("Incomplete", each(each(gaps, sweep.Missing.String), firstLine)...).First(mostGapsListed)
	leftOut := func(l store.LeftOut) string { return doc.Code(l.Dir) + ": " + l.Reason }
	d.List("Duplicate", each(s.Duplicate, leftOut)...).First(mostGapsListed)
	d.List("Left out", each(s.Foreign, leftOut)...).First(mostGapsListed)
}

func addSweepDetails(d *doc.Doc, s sweep.Summary) {
	addFailures(d, "", slices.DeleteFunc(slices.Clone(s.Failures), func(f sweep.Failure) bool { return f.Known }), 1)
	addFailures(d, "Known", slices.DeleteFunc(slices.Clone(s.Failures), func(f sweep.Failure) bool { return !f.Known }), 0)
	addFailures(d, "Not counted", s.Unconfirmed, 0)
	if len(s.Tests) == 1 {
		d.In(doc.HTML).Heading("Rounds")
		addSweptTest(d, s.Tests[0])
	} else if len(s.Tests) > 1 {
		d.In(doc.HTML).Heading("Tests")
		addSweptSuite(d, s.Tests)
	}
	d.Say(compared(s.Tests))
}

// addFailures shows a few failures in full. Of many, a terminal gets the commonest and the names of the next.
func addFailures(d *doc.Doc, label string, failures []sweep.Failure, inFull int) {
	if len(failures) > mostFailuresInFull {
		failures = slices.SortedStableFunc(slices.Values(failures), func(a, b sweep.Failure) int { return len(b.Rounds) - len(a.Rounds) })
	} else {
		inFull = len(failures)
	}
	sections := d.Group().OnPage(mostSections)
	for i, f := range failures {
		if i < inFull {
			addFailure(sections, label, f)
		} else {
			addFailure(sections.In(doc.HTML), label, f)
		}
	}
	d.In(doc.Text).List(cmp.Or(label, "Also"), each(failures[inFull:], func(f sweep.Failure) string {
		return failureName(f) + ", in " + Count(len(f.Rounds), "round") + ", id " + doc.Code(f.ID)
	})...).First(mostFailuresNamed)
}

func failureName(f sweep.Failure) string {
	return doc.Code(strings.TrimPrefix(f.Test+": "+f.Signature, ": "))
}

// sweepVerdict is a sweep's result in a sentence or two.
func sweepVerdict(s sweep.Summary) string {
	rounds := fmt.Sprintf("in %s with seed %d.", Count(s.RoundsRun, "round"), s.Seed)
	if n := len(slices.DeleteFunc(slices.Clone(s.Failures), func(f sweep.Failure) bool { return !f.Unresolved })); n > 0 {
		rounds += fmt.Sprintf(" Unresolved: %d.", n)
	}
	if n := len(s.Failures) - s.New(); n > 0 {
		rounds += fmt.Sprintf(" Known: %d.", n)
	}
	switch {
	case s.StoppedEarly:
		return fmt.Sprintf("%s %s The sweep stopped there, as asked.", Count(len(s.Failures), "distinct failure"), rounds)
	case len(s.Failures) > 0:
		return Count(len(s.Failures), "distinct failure") + " " + rounds
	case s.Gap() != nil:
		return fmt.Sprintf("No verdict %s It is no pass: %s", rounds, firstLine(s.Gap().Error()))
	}
	return "No failure " + rounds
}

// ownCodeReached says how much of the programs' own code the optimiser had, where that is known.
func ownCodeReached(tests []sweep.TestSummary) string {
	var sum sweep.OwnCode
	for _, t := range tests {
		if own := t.Coverage.Own; own != nil {
			sum.Ran, sum.Optimized, sum.Profiled = sum.Ran+own.Ran, sum.Optimized+own.Optimized, sum.Profiled+own.Profiled
		}
	}
	if sum.Ran == 0 {
		return ""
	}
	return fmt.Sprintf("%d of your methods ran, %d were optimised, %d with a profile.", sum.Ran, sum.Optimized, sum.Profiled)
}

// compared says what the rounds were judged on.
func compared(tests []sweep.TestSummary) string {
	var kinds []string
	blind, ignoring := 0, false
	for _, t := range tests {
		if t.Compared == "" {
			blind++
		} else if !slices.Contains(kinds, t.Compared) {
			kinds = append(kinds, t.Compared)
		}
		ignoring = ignoring || len(t.Ignored) > 0
	}
	compared := "Compared with the baseline: how each run ended, and " + strings.Join(kinds, "; ")
	if ignoring {
		compared += ", but for what is ignored above"
	}
	switch {
	case len(kinds) == 0 && ignoring:
		return "No output was compared, since the output varies with no stress; only crashes, exit codes and hangs could show."
	case len(kinds) == 0:
		return "No output was compared, so only crashes, exit codes and hangs could show; " + trial.CompareMore + "."
	case blind > 0:
		return fmt.Sprintf("%s. No output was compared for %d of the %d tests; %s.", compared, blind, len(tests), trial.CompareMore)
	}
	return compared + "."
}

// controlOf says whether a failure follows its stress, and on what evidence.
func controlOf(f sweep.Failure) string {
	verdict := "Too rare to tell whether it follows its stress"
	switch {
	case f.Allowed != "":
		return "It is no fault of the runtime. " + f.Allowed
	case f.Control == nil && f.Unstressed:
		return "A run with no stress failed in the same way."
	case f.Control == nil:
		return "It has not been rerun beside unstressed runs."
	case f.Confirmed() && f.FollowsStress != nil && !*f.FollowsStress:
		verdict = "It needs no stress, and does not come with the optimiser off"
	case f.Confirmed():
		verdict = "It follows its stress"
	case f.Unstressed:
		verdict = "Not caused by the stress: a run with no stress failed in the same way (if copies of the target clash over a file or a port, use --jobs 1)"
	}
	return fmt.Sprintf("%s. In %s of each, it came %d times with the stress and %d without.", verdict, Count(f.Control.Runs, "rerun"), f.Control.StressedFailures, f.Control.UnstressedFailures)
}

func addFailure(d *doc.Doc, label string, f sweep.Failure) {
	const mostRoundsNamed = 12
	s := d.Section(strings.TrimPrefix(label+": "+failureName(f), ": "))
	rounds := each(f.Rounds, func(round uint64) string { return strconv.FormatUint(round, 10) })
	s.Sayf("in %s: %s", Count(len(rounds), "round"), doc.Few(rounds, " ", mostRoundsNamed))
	if f.ReducesTo != "" {
		s.Say("reduces to: " + doc.Code(f.ReducesTo))
	}
	s.Output(f.Detail)
	s.Say(controlOf(f))
	if f.ID != "" {
		s.Say(strings.TrimSpace("Its id is " + doc.Code(f.ID) + ". " + f.Standing))
	}
	if f.Unresolved {
		s.Say("It is unresolved, and counts as a failure since the reruns did not rule it out.")
	}
	if f.Repro == "" {
		return
	}
	s.Command(f.Reproduce)
	if f.Allowed == "" {
		s.Command(shell.Join("jitstress", "reduce", f.Repro))
	}
	if f.Confirmed() {
		s.Command(shell.Join("jitstress", "diagnose", "--out", filepath.Join(filepath.Dir(f.Repro), "diagnosis"), f.Repro))
	}
}
