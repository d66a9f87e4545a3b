package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/verdict"
)

// noPassNamed is said where every switch was tried in vain.
const noPassNamed = "No setting names the faulty optimisation"

// Headline says a verdict in words.
func Headline(v verdict.Verdict) string {
	switch v {
	case verdict.JITBug:
		return "A JIT bug."
	case verdict.NotTheJIT:
		return "Not the JIT."
	case verdict.NoFailure:
		return "No failure."
	}
	return "No verdict."
}

// DiagnosisFacts are a diagnosis's answers, as rows of a label and a value.
func DiagnosisFacts(d diagnose.Diagnosis) [][]string {
	var rows [][]string
	add := func(label string, values ...string) {
		for _, value := range values[:min(len(values), mostCulpritsListed)] {
			rows, label = append(rows, []string{label, value}), ""
		}
		if more := len(values) - mostCulpritsListed; more > 0 {
			rows = append(rows, []string{"", fmt.Sprintf("and %d more", more)})
		}
	}
	if d.Rate.Trials > 0 {
		add("failure", fmt.Sprintf("%s, in %d of %s", d.Signature, d.Rate.Failures, Count(d.Rate.Trials, "run")))
	} else if d.Signature != "" {
		add("failure", d.Signature)
	}
	add("tests", d.Tests...)
	add("trigger", each(d.Trigger, pairText)...)
	add("method", d.Methods...)
	add("suspect", d.Suspects...)
	if len(d.Tiers) > 0 {
		add("tier", strings.Join(d.Tiers, ", "))
	}
	add("inlined", d.Inlined...)
	if d.CuresTried && len(d.Specific()) == 0 && d.Verdict != verdict.NotTheJIT {
		add("optimisation", noPassNamed)
	}
	add("cures", each(d.Cures, cureText)...)
	add("versions", each(d.Versions, func(v diagnose.Version) string { return versionName(v) + ": " + versionResult(v) })...)
	if w := d.Workaround; w != nil {
		add("workaround", w.Flags, slowdownText(*w))
	}
	add("reproducer", reproducerFacts(d.Reproducer)...)
	add("each failure", each(d.Failures, func(f diagnose.Failure) string { return fmt.Sprintf("%s: %s", f.Verdict, f.Signature) })...)
	return rows
}

func each[T, U any](items []T, text func(T) U) []U {
	texts := make([]U, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

func pairText(pair selection.Pair) string {
	return strings.TrimSuffix(pair.Mode+" on "+pair.Method, " on ")
}

func cureText(cure isolate.Cure) string {
	text := pairText(selection.Pair{Method: cure.Method, Mode: cure.Mode})
	if cure.VariantsCured < cure.Variants {
		text += " (perhaps a perturbation)"
	}
	return text
}

func versionName(v diagnose.Version) string { return cmp.Or(v.RuntimeVersion, v.Path, "this build") }

func versionResult(v diagnose.Version) string {
	switch {
	case v.Fails == nil:
		return "not known, since " + v.Note
	case v.Note != "":
		return v.Note
	case *v.Fails:
		return fmt.Sprintf("fails, in %d of %s", v.Runs.Failures, Count(v.Runs.Trials, "run"))
	}
	return fmt.Sprintf("passes %s that reached the method", Count(v.Runs.Trials, "run"))
}

func slowdownText(w diagnose.Workaround) string {
	if w.Slowdown == nil || w.Slowdown.Ratio == nil {
		return "Its slowdown was not measured, for want of a run that finishes without it."
	}
	text := fmt.Sprintf("It takes %.2f× the time of %s", *w.Slowdown.Ratio, w.Against)
	if interval := w.Slowdown.Interval; interval != nil {
		text += fmt.Sprintf(" (%.2f× to %.2f×, over %s of runs)", interval.Low, interval.High, Count(w.Pairs, "pair"))
	}
	return text + "."
}

// WriteDiagnosis writes the answers, and the commands to paste.
func WriteDiagnosis(w io.Writer, d diagnose.Diagnosis) {
	fmt.Fprintln(w, Headline(d.Verdict), Plain(d.Reason))
	if d.Remedy != "" {
		fmt.Fprintln(w, Plain(d.Remedy))
	}
	if facts := DiagnosisFacts(d); len(facts) > 0 {
		fmt.Fprintln(w)
		writeTable(w, "  ", facts)
	}
	writeNotes(w, diagnosisNotes(d))
	fmt.Fprintln(w)
	command := func(title, line string) {
		if line != "" {
			fmt.Fprintf(w, "%s\n  %s\n", title, line)
		}
	}
	if d.Count == 0 {
		command("The log shows this command, which was not run:", Plain(d.Program))
	}
	command("Reproduce with:", Reproduction(d))
	if len(d.Cures) > 0 {
		command("It passes with:", d.Cures[0].Command)
	}
	for _, failure := range d.Failures {
		if failure.Repro != "" {
			command("Diagnose "+Plain(failure.Signature)+" with:", shell.Join("jitstress", "diagnose", "--out", strings.TrimSuffix(failure.Repro, ".json"), failure.Repro))
		}
	}
	if d.Report != "" {
		fmt.Fprintf(w, "The report is %s, after %s.\n", Plain(d.Report), Count(d.Count, "run"))
	}
}

// Reproduction is the command that shows a failure, with no help from jitstress if it can.
func Reproduction(d diagnose.Diagnosis) string {
	if d.Command != "" || d.Repro == "" {
		return d.Command
	}
	return shell.Join("jitstress", "replay", d.Repro)
}

func diagnosisNotes(d diagnose.Diagnosis) []string {
	if d.Stopped == "" {
		return d.Notes
	}
	return append(slices.Clip(d.Notes), "the diagnosis stopped early ("+d.Stopped+"); the same command goes on from here")
}

func rateText(d diagnose.Diagnosis) string {
	interval := stats.RateInterval(d.Rate.Failures, d.Rate.Trials)
	return fmt.Sprintf("%d of %s (a rate of %.0f%% to %.0f%%, with 95%% confidence)", d.Rate.Failures, Count(d.Rate.Trials, "run"), 100*interval.Low, 100*interval.High)
}

// CrashExplanation is the result of explain on a crash log. It has the shape of that on a RyuJIT log.
type CrashExplanation struct {
	Failures []explainedCrash `json:"failures"`
}

type explainedCrash struct {
	diagnose.Crash
	Settings map[string]string `json:"settings"`
	Modes    []string          `json:"modes"`
}

// NewCrashExplanation explains one crash.
func NewCrashExplanation(crash diagnose.Crash) CrashExplanation {
	return CrashExplanation{[]explainedCrash{{crash, map[string]string{}, []string{}}}}
}

// WriteText says where the crash was, and what to try.
func (e CrashExplanation) WriteText(w io.Writer) {
	crash := e.Failures[0]
	fmt.Fprintf(w, "%s\n%s\n", Plain(crash.Signature), Plain(crash.Account))
	if len(crash.Workarounds) > 0 {
		fmt.Fprintln(w, "\nWorkarounds to try, the gentlest first; none has been run:")
	}
	for _, flags := range crash.Workarounds {
		fmt.Fprintln(w, " ", Plain(flags))
	}
	if crash.Command != "" {
		fmt.Fprintf(w, "\nTo find the optimisation and a verified workaround, check this command and run it:\n  jitstress diagnose --out diagnosis -- %s\n", Plain(crash.Command))
	}
}

func experimentText(tried lab.Tried) string {
	return fmt.Sprintf("%d of %s failed %s", tried.Failures, Count(tried.Trials, "run"), tried.What)
}
