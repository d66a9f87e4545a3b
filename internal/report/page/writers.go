package page

import (
	"io"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/report"
)

// Comparison writes the page of the compare command.
func Comparison(w io.Writer, c measure.Comparison) error { return report.Comparison(c).WriteHTML(w) }

// Variance writes the page of the variance command.
func Variance(w io.Writer, all measure.Variances) error { return report.Variances(all).WriteHTML(w) }
