package doc

import (
	"embed"
	"html/template"
	"io"
	"strings"
)

const mostCharts = 120

//go:embed page.html style.css
var files embed.FS

// A node is a block as page.html sees it. Users' text reaches a page only
// through html/template's escaping.
type node struct {
	Kind                 kind
	Label, Lead, LeftOut string
	Lines, Head          []string
	Rows                 [][]string
	Numeric              []bool
	Ratios               *forest
	Plot                 *drawing
	Heat                 *heatMap
	Parts                []node
}

// A figure draws itself into a node, once it is known to be on the page.
type figure func(*node)

type page struct {
	Body                  node
	charts, ChartsLeftOut int
}

// WriteHTML writes a document as a page.
func (d *Doc) WriteHTML(w io.Writer) error {
	// Parsed on demand, so that commands that write no page pay nothing.
	templates, err := template.New("page.html").Funcs(template.FuncMap{"spans": spans, "plain": plain, "heatKey": heatKey}).ParseFS(files, "*")
	if err != nil {
		return err
	}
	p := &page{Body: node{Label: d.label}}
	p.add(&p.Body, d)
	var text strings.Builder
	if err := templates.Execute(&text, p); err != nil {
		return err
	}
	return writeMasked(w, text.String())
}

func (p *page) add(parent *node, d *Doc) {
	d, leftOut := d.shown(HTML)
	if d == nil {
		return
	}
	n := node{Kind: d.kind, Label: d.label, Lead: d.lead, LeftOut: leftOut, Lines: d.lines, Head: d.head, Rows: d.rows, Numeric: d.numeric()}
	for _, part := range d.parts {
		p.add(&n, part)
	}
	if d.ratios != nil {
		n.Ratios = d.ratios.draw(len(d.rows))
	}
	if d.figure == nil {
		parent.Parts = append(parent.Parts, n)
		return
	}
	if p.charts++; p.charts > mostCharts {
		p.ChartsLeftOut++
		return
	}
	d.figure(&n)
	// Charts that follow each other stand side by side.
	if last := len(parent.Parts) - 1; last < 0 || parent.Parts[last].Kind != chart {
		parent.Parts = append(parent.Parts, node{Kind: chart})
	}
	row := &parent.Parts[len(parent.Parts)-1]
	row.Parts = append(row.Parts, n)
}
