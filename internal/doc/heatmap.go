package doc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

const (
	// heatSize and heatMargin lay out the square of a heat map's template.
	heatSize, heatMargin = 300, 28
	// mostCells is the longest side on which a cell can still be seen.
	mostCells = 100
	// mostNamed cells give their names under the pointer.
	mostNamed = 150
)

// heatSteps are the sizes of correlation at which each deeper shade starts.
// They are close at the low end, where a sound scheme and a flawed one part.
var heatSteps = []float64{0.02, 0.05, 0.1, 0.2, 0.5}

type heatMap struct {
	Cells int     // along a side
	Block int     // rows of the matrix in a cell
	Scale float64 // pixels in a cell
	Paths []path
	Named []heatCell
	Ticks []tick
}

// A heatCell is the most correlated pair in a square of the matrix.
type heatCell struct {
	X, Y int
	A, B string
	Phi  float64
}

// Correlations adds a heat map of how every two of some things go together, from -1 to 1.
func (d *Doc) Correlations(title string, names []string, matrix [][]float64) {
	d.addChart(title, func(n *node) { n.Heat = newHeatMap(names, matrix) })
}

func newHeatMap(names []string, matrix [][]float64) *heatMap {
	group := max(1, (len(names)+mostCells-1)/mostCells)
	side := max(1, (len(names)+group-1)/group)
	cells := make([]heatCell, side*side)
	for i, row := range matrix {
		for j, phi := range row {
			if cell := &cells[i/group*side+j/group]; i != j && math.Abs(phi) > math.Abs(cell.Phi) {
				*cell = heatCell{j / group, i / group, names[i], names[j], phi}
			}
		}
	}
	cells = slices.DeleteFunc(cells, func(cell heatCell) bool { return shade(cell.Phi) == "" })
	m := &heatMap{Cells: side, Block: group, Scale: heatSize / float64(side)}
	squares := map[string][]string{}
	for _, cell := range cells {
		squares[shade(cell.Phi)] = append(squares[shade(cell.Phi)], fmt.Sprintf("M%d %dh1v1h-1z", cell.X, cell.Y))
	}
	for _, key := range heatKey() {
		if data := squares[key.Class]; data != nil {
			m.Paths = append(m.Paths, path{key.Class, strings.Join(data, "")})
		}
	}
	slices.SortStableFunc(cells, func(a, b heatCell) int { return cmp.Compare(math.Abs(b.Phi), math.Abs(a.Phi)) })
	m.Named = firstOf(cells, mostNamed)
	m.Ticks = linearAxis(Whole, 0.5, float64(side*group)+0.5, heatMargin, heatMargin+heatSize).Ticks
	return m
}

// shade returns the class that paints a correlation, or "" for a negligible one.
func shade(phi float64) string {
	depth := sort.Search(len(heatSteps), func(i int) bool { return heatSteps[i] > math.Abs(phi) })
	switch {
	case depth == 0:
		return ""
	case phi < 0:
		return fmt.Sprint("apart", depth)
	}
	return fmt.Sprint("together", depth)
}

// heatKey lists the shades from the most negative to the most positive.
func heatKey() []swatch {
	key := []swatch{{"", "0"}}
	for _, step := range heatSteps {
		key = slices.Concat([]swatch{{shade(-step), fmt.Sprint("−", step)}}, key, []swatch{{shade(step), fmt.Sprint(step)}})
	}
	return key
}
