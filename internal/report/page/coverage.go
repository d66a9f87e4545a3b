package page

import (
	"fmt"
	"io"
	"math"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
	"github.com/jitstress/jitstress/internal/report"
)

type coverageView struct {
	report.Coverage
	Maps         []schemeMap
	Key          []swatch
	ModesPerCell int
	// Noise is the size that the largest of a sound scheme's correlations is near.
	Noise   float64
	Covered *chart
	Rates   listing[rateRow]
}

type schemeMap struct {
	coverage.Summary
	Origin string
	Heat   heatMap
}

type rateRow struct {
	Number int
	coverage.Rate
	Schemes []rateCell
}

type rateCell struct {
	Text         string
	BeyondChance bool
}

var schemeLooks = map[catalog.Scheme]struct{ origin, class string }{
	catalog.EnumXor: {"RyuJIT up to .NET 7", "b wide"},
	catalog.NameXor: {"RyuJIT since .NET 8", "c"},
	catalog.XXHash:  {"jitstress", "a"},
}

// Coverage writes the page of the coverage command.
func Coverage(w io.Writer, c report.Coverage) error {
	view := coverageView{
		Coverage: c, Key: heatKey(), ModesPerCell: modesPerCell(len(c.Modes)),
		Noise: min(1, math.Sqrt(2*math.Log(float64(c.Pairs)+2)/float64(max(1, c.Methods)))),
	}
	var curves []series
	for _, analysis := range c.Schemes {
		look := schemeLooks[analysis.Scheme]
		view.Maps = append(view.Maps, schemeMap{analysis.Summary, look.origin, newHeatMap(analysis)})
		curve := series{Name: fmt.Sprintf("%s: %s", analysis.Scheme, report.Count(analysis.RoundsToCover, "round")), Class: look.class}
		for _, share := range analysis.Covered {
			curve.y = append(curve.y, 100*share)
		}
		curves = append(curves, curve)
	}
	if len(allValues(curves)) > 0 {
		view.Covered = progress("Pairs of a method and a mode that have met, by rounds run", curves...)
	}
	rows := make([]rateRow, len(c.Modes))
	for i, mode := range c.Modes {
		rows[i] = rateRow{Number: i + 1, Rate: mode}
		for _, analysis := range c.Schemes {
			rows[i].Schemes = append(rows[i].Schemes, describeRate(analysis.Modes[i], c.Methods))
		}
	}
	view.Rates = firstOf(rows, mostRows)
	return render(w, "coverage.html", view)
}

func describeRate(rate coverage.Rate, methods int) rateCell {
	switch {
	case rate.Scope == catalog.ProcessWide && rate.Enabled > 0:
		return rateCell{Text: "on"}
	case rate.Scope == catalog.ProcessWide:
		return rateCell{Text: "off"}
	}
	return rateCell{fmt.Sprintf("%.2f%%", 100*float64(rate.Enabled)/float64(methods)), rate.BeyondChance}
}
