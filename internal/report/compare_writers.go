package report

import (
	"io"

	"github.com/jitstress/jitstress/internal/job/measure"
)

// WriteComparison writes Comparison as text.
func WriteComparison(w io.Writer, c measure.Comparison) { _ = Comparison(c).WriteText(w) }

// WriteComparisonMarkdown writes Comparison as Markdown.
func WriteComparisonMarkdown(w io.Writer, c measure.Comparison) { _ = Comparison(c).WriteMarkdown(w) }

// WriteVariances writes Variances as text.
func WriteVariances(w io.Writer, all measure.Variances) { _ = Variances(all).WriteText(w) }

// WriteVariance writes one benchmark.
func WriteVariance(w io.Writer, v measure.Variance) {
	WriteVariances(w, measure.Variances{Benchmarks: []measure.Variance{v}})
}
