// Package page renders reports as single HTML files that need no network and no
// script. Users' text reaches a page only through html/template's escaping.
//
// A page stays near or below a megabyte, and says what it leaves out:
//
//   - Beyond 300 runs, a chart shows the median and the full range of neighbouring
//     runs, so that one outlier still shows.
//   - Beyond 100 modes, a heat map shows the strongest pair in each block.
//   - Beyond 1,000 rows, 100 failures or detailed sections, or 120 charts, a page shows
//     the first of them. Regressions and failing tests come first.
package page

import (
	"embed"
	"html/template"
	"io"
	"strings"

	"github.com/jitstress/jitstress/internal/report"
)

//go:embed templates
var files embed.FS

// render parses on demand, so that commands that write no page pay nothing.
func render[View any](w io.Writer, name string, view View) error {
	templates, err := template.New("").Funcs(template.FuncMap{
		"plain": report.Plain, "count": report.Count, "value": report.Value, "output": plainOutput,
	}).ParseFS(files, "templates/*")
	if err != nil {
		return err
	}
	return templates.ExecuteTemplate(w, name, view)
}

// plainOutput shows a target's control characters, but for line ends and tabs.
func plainOutput(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(strings.ToValidUTF8(text, "\ufffd")) {
		plain.WriteString(report.Plain(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n")
	}
	return plain.String()
}

// A listing is the start of a list that may be too long for a page.
type listing[T any] struct {
	Shown []T
	More  int
}

func firstOf[T any](all []T, most int) listing[T] {
	return listing[T]{all[:min(len(all), most)], max(0, len(all)-most)}
}

// Limits that keep a page to about a megabyte, whatever was run.
const (
	mostRows     = 1000
	mostSections = 100
	mostCharts   = 120
)

// A chartBudget counts the charts that a page has drawn or left out.
type chartBudget struct{ drawn, LeftOut int }

func (b *chartBudget) allows(charts int) bool {
	if b.drawn+charts > mostCharts {
		b.LeftOut += charts
		return false
	}
	b.drawn += charts
	return true
}
