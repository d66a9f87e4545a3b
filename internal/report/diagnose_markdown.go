package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/verdict"
)

// WriteDiagnosisMarkdown writes a report to paste into an issue.
func WriteDiagnosisMarkdown(w io.Writer, d diagnose.Diagnosis) {
	fmt.Fprintf(w, "# %s\n\n**%s** %s\n", issueTitle(d), Headline(d.Verdict), markdownText(strings.TrimSpace(d.Reason+" "+d.Remedy)))
	writeReproduction(w, d)
	writeReproducer(w, d.Reproducer)
	writeCompilation(w, d)
	writeOptimisation(w, d)
	if len(d.Versions) > 0 {
		fmt.Fprint(w, "\n## Versions\n\n| Version | Result |\n| --- | --- |\n")
	}
	for _, v := range d.Versions {
		fmt.Fprintf(w, "| %s | %s |\n", markdownCodeInCell(versionName(v)), markdownText(versionResult(v)))
	}
	if workaround := d.Workaround; workaround != nil {
		fmt.Fprint(w, "\n## Workaround\n")
		writeBlock(w, "sh", workaround.Flags)
		fmt.Fprintf(w, "\n%s This command was seen to pass:\n", markdownText(slowdownText(*workaround)))
		writeBlock(w, "sh", workaround.Command)
	}
	writeList(w, "Experiments", each(each(d.Experiments, experimentText), markdownText))
	writeList(w, "Each failure", each(d.Failures, func(f diagnose.Failure) string {
		return fmt.Sprintf("%s: **%s** %s", markdownCode(f.Signature), Headline(f.Verdict), markdownText(strings.TrimSpace(f.Reason+" "+f.Remedy)))
	}))
	writeList(w, "Files", each(d.Evidence, func(e diagnose.Evidence) string { return markdownCode(e.Path) + ": " + markdownText(e.What) }))
	writeList(w, "Notes", each(diagnosisNotes(d), markdownText))
	fmt.Fprintf(w, "\nWritten by jitstress, after %s of the program.\n", Count(d.Count, "run"))
}

func issueTitle(d diagnose.Diagnosis) string {
	if d.Signature == "" {
		return "Diagnosis"
	}
	title := markdownCode(d.Signature)
	if len(d.Methods) == 1 && len(d.Tiers) > 0 {
		title = fmt.Sprintf("%s, %s: %s", markdownText(d.Tiers[0]), markdownCode(d.Methods[0]), title)
	}
	return title
}

func writeBlock(w io.Writer, language, text string) {
	fence := backticksAround(text, 3)
	lines := each(strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n"), Plain)
	if language == "sh" {
		lines = []string{text} // a command must stay as it was run
	}
	fmt.Fprintf(w, "\n%s%s\n%s\n%[1]s\n", fence, language, strings.Join(lines, "\n"))
}

func writeList(w io.Writer, title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(w, "\n## %s\n\n- %s\n", title, strings.Join(items, "\n- "))
	}
}

func writeReproduction(w io.Writer, d diagnose.Diagnosis) {
	fmt.Fprint(w, "\n## Reproduction\n\n")
	for _, fact := range [][2]string{{"Runtime", d.Host.Runtime + " " + d.Host.RuntimeVersion}, {"System", d.Host.System}, {"CPU", d.Host.CPU}} {
		if fact[1] != "" {
			fmt.Fprintf(w, "- %s: %s\n", fact[0], markdownText(fact[1]))
		}
	}
	if d.Rate.Trials > 0 {
		fmt.Fprintf(w, "- Failures: %s\n", rateText(d))
	}
	if len(d.Trigger) > 0 {
		fmt.Fprintf(w, "- Trigger: %s\n", codeList(each(d.Trigger, pairText)))
	}
	if len(d.Tests) > 0 {
		fmt.Fprintf(w, "- Tests: %s\n", codeList(d.Tests))
	}
	if d.Command == "" && d.Program != "" {
		fmt.Fprint(w, "\nThe program is:\n")
		writeBlock(w, "sh", d.Program)
	}
	if line := Reproduction(d); line != "" {
		fmt.Fprint(w, "\nThis command shows the failure:\n")
		writeBlock(w, "sh", line)
	}
	for _, part := range [][2]string{{"Expected", d.Expected}, {"Actual", d.Actual}} {
		if part[1] != "" {
			fmt.Fprintf(w, "\n%s:\n", part[0])
			writeBlock(w, "text", part[1])
		}
	}
}

func codeList(items []string) string {
	list := strings.Join(each(items[:min(len(items), mostCulpritsListed)], markdownCode), ", ")
	if more := len(items) - mostCulpritsListed; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

func writeCompilation(w io.Writer, d diagnose.Diagnosis) {
	if len(d.Methods) == 0 {
		return
	}
	fmt.Fprintf(w, "\n## Compilation\n\n- Method: %s\n", codeList(d.Methods))
	if len(d.Tiers) > 0 {
		fmt.Fprintf(w, "- Tier: %s\n", markdownText(strings.Join(d.Tiers, ", ")))
	}
	if len(d.Inlined) > 0 {
		fmt.Fprintf(w, "- Must be inlined into it: %s\n", codeList(d.Inlined))
	}
	fmt.Fprintf(w, "\n%s\n", markdownText(d.MethodBasis))
}

func writeOptimisation(w io.Writer, d diagnose.Diagnosis) {
	if len(d.Cures) == 0 && (!d.CuresTried || d.Verdict == verdict.NotTheJIT) {
		return
	}
	fmt.Fprint(w, "\n## Optimisation\n\n")
	if specific := d.Specific(); len(specific) > 0 {
		fmt.Fprintf(w, "The most specific cure is %s. A pass may also cure by no longer feeding the faulty one, so this points at the fault and does not prove it.\n",
			markdownCode(specific[0].Mode))
	} else if d.CuresTried {
		fmt.Fprintln(w, noPassNamed+": the failure stays when each pass, intrinsic and instruction set that has a switch is turned off.")
	}
	if len(d.Cures) == 0 {
		return
	}
	fmt.Fprint(w, "\nEach cure was run in turn with the failing command, until luck would explain its passes less than once in a hundred times. "+
		"Variants bring the same failure under other tiering or seeds, and a cure that misses one may only perturb the code.\n")
	fmt.Fprint(w, "\n| Cure | What it does | Passes | Variants cured |\n| --- | --- | --- | --- |\n")
	for _, cure := range d.Cures {
		variants := "not tried"
		if cure.Variants > 0 {
			variants = fmt.Sprintf("%d of %d", cure.VariantsCured, cure.Variants)
		}
		fmt.Fprintf(w, "| %s | %s | %d | %s |\n", markdownCodeInCell(cure.Mode), markdownText(cure.Description), cure.Passes, variants)
	}
	fmt.Fprint(w, "\nThese commands were seen to pass:\n")
	var lines []string
	for _, cure := range d.Cures {
		lines = append(lines, "# "+Plain(cure.Mode), cure.Command)
	}
	writeBlock(w, "sh", strings.Join(lines, "\n"))
}
