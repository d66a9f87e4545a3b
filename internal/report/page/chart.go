package page

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/jitstress/jitstress/internal/metrics/stats"
)

// The plotting area of a chart, within the 360 by 180 of its template.
const (
	plotLeft, plotRight = 62, 340
	plotTop, plotBottom = 10, 156
)

const (
	// Beyond mostDots values, a chart shows each column's range and median.
	mostDots = 300
	columns  = 140
	mostBins = 40
)

type chart struct {
	Title  string
	X, Y   axis
	Paths  []path
	Legend []series
}

// A path is SVG path data with the CSS classes that paint it.
type path struct{ Class, Data string }

// A series is values in the order measured. X is nil where they count from 1.
type series struct {
	Name, Class string
	x, y        []float64
}

func (s series) xAt(i int) float64 {
	if s.x == nil {
		return float64(i + 1)
	}
	return s.x[i]
}

func newChart(title string, all []series) *chart {
	c := &chart{Title: title}
	for _, s := range all {
		if s.Name != "" && len(s.y) > 0 {
			c.Legend = append(c.Legend, s)
		}
	}
	return c
}

func allValues(all []series) (values []float64) {
	for _, s := range all {
		values = append(values, s.y...)
	}
	return values
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}

// orderAxis spans the runs or rounds of all the series.
func orderAxis(all []series) axis {
	var ends []float64
	for _, s := range all {
		if len(s.y) > 0 {
			ends = append(ends, s.xAt(0), s.xAt(len(s.y)-1))
		}
	}
	return linearAxis(wholeNumbers, slices.Min(ends)-0.5, slices.Max(ends)+0.5, plotLeft, plotRight)
}

// runOrder plots values against their order, where drift and outliers show.
// The series hold at least one value between them.
func runOrder(title, metric string, all ...series) *chart {
	c := newChart(title, all)
	values := allValues(all)
	c.X, c.Y = orderAxis(all), linearAxis(metric, slices.Min(values), slices.Max(values), plotBottom-6, plotTop)
	for _, s := range all {
		var dots, ranges strings.Builder
		group := 1
		if len(s.y) > mostDots {
			group = (len(s.y) + columns - 1) / columns
		}
		for start := 0; start < len(s.y); start += group {
			column := s.y[start:min(start+group, len(s.y))]
			x := c.X.at(s.xAt(start + len(column)/2))
			fmt.Fprintf(&dots, "M%g %gh0", x, c.Y.at(stats.Median(column)))
			if group > 1 {
				fmt.Fprintf(&ranges, "M%g %gV%g", x, c.Y.at(slices.Min(column)), c.Y.at(slices.Max(column)))
			}
		}
		if group > 1 {
			c.Title = title + " (median and range of neighbours)"
			c.Paths = append(c.Paths, path{"range " + s.Class, ranges.String()}, path{"dots fine " + s.Class, dots.String()})
		} else {
			c.Paths = append(c.Paths, path{"dots " + s.Class, dots.String()})
		}
	}
	return c
}

// distribution draws the histograms of series, side by side in shared bins.
func distribution(title, metric string, all ...series) *chart {
	c := newChart(title, all)
	values := allValues(all)
	bins := stats.Histogram(values, min(mostBins, max(8, int(2*math.Sqrt(float64(len(values)))))))
	if len(bins) < 2 {
		return nil
	}
	width := bins[1].Low - bins[0].Low
	counts, tallest := make([][]int, len(all)), 0
	for i, s := range all {
		counts[i] = make([]int, len(bins))
		for _, value := range s.y {
			counts[i][max(0, sort.Search(len(bins), func(b int) bool { return bins[b].Low > value })-1)]++
		}
		tallest = max(tallest, slices.Max(counts[i]))
	}
	// A bin of one whole number is centred on it.
	shift := 0.0
	if width == 1 && allWhole(values) {
		shift = 0.5
	}
	c.X = linearAxis(metric, bins[0].Low-shift, bins[len(bins)-1].Low+width-shift, plotLeft, plotRight)
	c.X.thinTicks()
	c.Y = linearAxis(wholeNumbers, 0, float64(tallest), plotBottom, plotTop)
	for i, s := range all {
		var bars strings.Builder
		for b, count := range counts[i] {
			// A lone outlier among thousands of runs must still show.
			if top := min(c.Y.at(float64(count)), plotBottom-2); count > 0 {
				left, right := c.X.at(bins[b].Low-shift)+0.5, c.X.at(bins[b].Low+width-shift)-0.5
				each := (right - left) / float64(len(all))
				fmt.Fprintf(&bars, "M%.1f %dV%gh%.1fV%[2]dz", left+float64(i)*each, plotBottom, top, each)
			}
		}
		c.Paths = append(c.Paths, path{"bars " + s.Class, bars.String()})
	}
	return c
}

// progress plots percentages that never fall, such as coverage against rounds.
func progress(title string, all ...series) *chart {
	c := newChart(title, all)
	c.X, c.Y = orderAxis(all), linearAxis(percentages, 0, 100, plotBottom, plotTop)
	for _, s := range all {
		var points []string
		group := len(s.y)/(2*columns) + 1
		for i, value := range s.y {
			if i%group == 0 || i == len(s.y)-1 {
				points = append(points, fmt.Sprintf("%g %g", c.X.at(s.xAt(i)), c.Y.at(value)))
			}
		}
		if len(points) > 0 {
			c.Paths = append(c.Paths, path{"line " + s.Class, "M" + strings.Join(points, "L")}, path{"dots " + s.Class, "M" + points[len(points)-1] + "h0"})
		}
	}
	return c
}

// sampleCharts shows a metric's distribution and run order, unless it never varies.
func sampleCharts(budget *chartBudget, metric string, all ...series) []*chart {
	values := allValues(all)
	if len(values) < 3 || slices.Min(values) == slices.Max(values) || !budget.allows(2) {
		return nil
	}
	all = slices.DeleteFunc(all, func(s series) bool { return len(s.y) == 0 })
	quantity := metric
	if allWhole(values) && unitFor(metric, 1).suffix == "" {
		quantity = wholeNumbers
	}
	return slices.DeleteFunc([]*chart{
		distribution(metric+": runs in each bin", quantity, all...),
		runOrder(metric+" in run order", quantity, all...),
	}, func(c *chart) bool { return c == nil })
}
