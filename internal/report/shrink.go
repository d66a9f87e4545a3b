package report

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/jitstress/jitstress/internal/job/shrink"
	"github.com/jitstress/jitstress/internal/text/shell"
)

// onePage is the longest result that is printed.
const onePage = 60

// Shrunk is the result of shrink.
type Shrunk struct {
	shrink.Result
	Reproduce string `json:"reproduce"`
}

// NewShrunk adds the command that reruns a result.
func NewShrunk(result shrink.Result) Shrunk {
	return Shrunk{Result: result, Reproduce: shell.Join("jitstress", "replay", result.Repro)}
}

// WriteText writes the program if it is short, how it fails, and the commands to paste.
func (s Shrunk) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%s\n\nShrunk from %d to %s:\n", Plain(s.Signature), s.LinesBefore, Count(s.LinesAfter, "line"))
	for i, path := range s.Sources {
		fmt.Fprintf(w, "  %s\n", Plain(path))
		if s.LinesAfter <= onePage {
			fmt.Fprintln(w)
			for line := range strings.Lines(s.Program[i].Text) {
				fmt.Fprintf(w, "    %s\n", Plain(strings.TrimSuffix(line, "\n")))
			}
			fmt.Fprintln(w)
		}
	}
	fmt.Fprintf(w, "It failed %d of %s, and runs correctly under %s.\n", s.Failures, Count(s.Trials, "run"), Plain(s.Reference))
	writeNotes(w, s.Notes)
	fmt.Fprintf(w, "\nReproduce with:\n  %s\n", s.Reproduce)
	if s.Command != "" {
		fmt.Fprintf(w, "Without jitstress:\n  %s\n", s.Command)
	}
	if s.Test != "" {
		fmt.Fprintf(w, "As a regression test:\n  %s\n", cmp.Or(s.TestCommand, Plain(s.Test)))
	}
}

// Handover is the result of shrink --question.
type Handover shrink.Handover

// WriteText writes how to start a reducer.
func (h Handover) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%s exits with 0 if the sources in the current folder still have the bug.\n", Plain(h.Script))
	fmt.Fprintf(w, "To reduce their copy with C-Vise:\n  %s && %s\n", shell.Join("cd", h.Folder), shell.Join(append([]string{"cvise", "--not-c", h.Script}, h.Files...)...))
}

// WriteVerdict writes the result of interesting.
func WriteVerdict(w io.Writer, verdict shrink.Verdict) {
	if verdict.Interesting {
		fmt.Fprintln(w, "interesting")
		return
	}
	first, _, _ := strings.Cut(verdict.Reason, "\n")
	fmt.Fprintf(w, "not interesting: %s\n", Plain(first))
}

func reproducerFacts(result *shrink.Result) []string {
	if result == nil {
		return nil
	}
	return append([]string{fmt.Sprintf("%s, from %d", Count(result.LinesAfter, "line"), result.LinesBefore)}, result.Sources...)
}

// writeReproducer writes a shrunk program, if there is one, into a diagnosis's report.
func writeReproducer(w io.Writer, result *shrink.Result) {
	const mostLines = 300
	if result == nil {
		return
	}
	fmt.Fprintf(w, "\n## Reproducer\n\nThe sources were shrunk from %d to %s. The result failed %d of %s, and runs correctly under %s.\n",
		result.LinesBefore, Count(result.LinesAfter, "line"), result.Failures, Count(result.Trials, "run"), markdownCode(result.Reference))
	for i, file := range result.Program {
		fmt.Fprintf(w, "\n%s\n", markdownCode(result.Sources[i]))
		if result.LinesAfter <= mostLines {
			language := map[string]string{".java": "java", ".cs": "csharp"}[path.Ext(file.Path)]
			writeBlock(w, cmp.Or(language, "text"), strings.TrimRight(file.Text, "\n"))
		}
	}
	fmt.Fprint(w, "\nThis command shows its failure:\n")
	writeBlock(w, "sh", cmp.Or(result.Command, NewShrunk(*result).Reproduce))
	if result.Test != "" {
		fmt.Fprintf(w, "\n%s has it as a regression test.\n", markdownCode(result.Test))
	}
}
