package doc

// A Ratio is drawn beside a row of a table on a page. Its parts are nil where they are not known.
type Ratio struct {
	Value, Low, High *float64
	Good, Bad        bool
}

type ratios struct {
	band float64
	rows []Ratio
}

// Ratios draws one ratio for each row of a table, on one axis and against the
// band, a fraction, within which changes do not matter.
func (d *Doc) Ratios(band float64, rows []Ratio) *Doc {
	d.ratios = &ratios{band, rows}
	return d
}

// A forest holds positions on its axis.
type forest struct {
	Axis                axis
	One, Band, BandSpan float64
	Rows                []forestRow
}

type forestRow struct {
	Class          string
	Dot, Low, High *float64
}

func (r ratios) draw(rows int) *forest {
	low, high := 1-r.band, 1+r.band
	for _, row := range r.rows[:rows] {
		for _, value := range []*float64{row.Value, row.Low, row.High} {
			if value != nil && *value > 0 {
				low, high = min(low, *value), max(high, *value)
			}
		}
	}
	x := ratioAxis(low, high)
	at := func(value *float64) *float64 {
		if value == nil {
			return nil
		}
		return new(x.at(*value))
	}
	f := &forest{Axis: x, One: x.at(1), Band: x.at(1 - r.band), BandSpan: x.at(1+r.band) - x.at(1-r.band)}
	for _, row := range r.rows[:rows] {
		class := "quiet"
		if row.Bad {
			class = "bad"
		} else if row.Good {
			class = "good"
		}
		f.Rows = append(f.Rows, forestRow{class, at(row.Value), at(row.Low), at(row.High)})
	}
	return f
}
