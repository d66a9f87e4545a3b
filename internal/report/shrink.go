package report

import (
	"cmp"
	"fmt"
	"path"

	"github.com/jitstress/jitstress/internal/doc"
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

// View has the program if it is short, how it fails, and the commands to paste.
func (s Shrunk) View() *doc.Doc {
	d := doc.New("shrink")
	d.Verdict(doc.Code(s.Signature))
	addSources(d.Group().Under(fmt.Sprintf("Shrunk from %d to %s:", s.LinesBefore, Count(s.LinesAfter, "line"))), s.Result, onePage)
	d.Sayf("It failed %d of %s, and runs correctly under %s.", s.Failures, Count(s.Trials, "run"), doc.Code(s.Reference))
	d.List("Note", s.Notes...)
	d.Command(s.Reproduce).Under("Reproduce with:")
	d.Command(s.Command).Under("Without jitstress:")
	if s.Test != "" {
		d.Command(cmp.Or(s.TestCommand, shell.Quote(s.Test))).Under("As a regression test:")
	}
	return d
}

// addSources names a shrunk program's files, and shows them unless they are long.
func addSources(d *doc.Doc, r shrink.Result, mostLines int) {
	for i, source := range r.Sources {
		d.Say(doc.Code(source))
		if r.LinesAfter <= mostLines && i < len(r.Program) {
			d.Listing(map[string]string{".java": "java", ".cs": "csharp", ".js": "js"}[path.Ext(source)], r.Program[i].Text).Under("")
		}
	}
}

// Handover says how to start a reducer on what shrink --question wrote.
func Handover(h shrink.Handover) *doc.Doc {
	d := doc.New("shrink")
	d.Say(doc.Code(h.Script) + " exits with 0 if the sources in the current folder still have the bug.")
	d.Command(shell.Join("cd", h.Folder) + " && " + shell.Join(append([]string{"cvise", "--not-c", h.Script}, h.Files...)...)).Under("To reduce their copy with C-Vise:")
	return d
}

// Interesting is the answer of the interesting command.
func Interesting(verdict shrink.Verdict) *doc.Doc {
	d := doc.New("interesting")
	if verdict.Interesting {
		d.Verdict("interesting")
	} else {
		d.Verdict("not interesting: " + firstLine(verdict.Reason))
	}
	return d
}
