package doc

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		metric    string
		low, high float64
		want      string
	}{
		{"elapsed_seconds", 0.1, 0.5, "100 ms, 200 ms, 300 ms, 400 ms, 500 ms"},
		{"elapsed_seconds", 0.10101, 0.10104, "101.010 ms, 101.015 ms, 101.020 ms, 101.025 ms, 101.030 ms, 101.035 ms, 101.040 ms"},
		{"max_rss_bytes", 30 << 20, 33 << 20, "30.0 MiB, 30.5 MiB, 31.0 MiB, 31.5 MiB, 32.0 MiB, 32.5 MiB, 33.0 MiB"},
		{Whole, -0.5, 2.5, "0, 1, 2"},
		{Whole, 0, 100_000, "0, 20k, 40k, 60k, 80k, 100k"},
		{"gc_count", 0, 0, "-1.0, -0.5, 0, 0.5, 1.0"},
	} {
		var labels []string
		for _, tick := range linearAxis(test.metric, test.low, test.high, 0, 100).Ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, ", "); got != test.want {
			t.Errorf("%s from %v to %v: got %s, want %s", test.metric, test.low, test.high, got, test.want)
		}
	}
}

func TestRatiosSitAroundTheBand(t *testing.T) {
	f := ratios{0.05, []Ratio{{Value: new(0.5)}, {Value: new(2.0)}}}.draw(2)
	half, double := *f.Rows[0].Dot, *f.Rows[1].Dot
	if f.One != 50 || half+double != 100 || !slices.IsSorted([]float64{0, half, f.Band, f.One, f.Band + f.BandSpan, double, 100}) {
		t.Errorf("0.5 at %v, 2 at %v, in %+v", half, double, f)
	}
}

func TestOneOutlierAmongManyRunsShows(t *testing.T) {
	values := slices.Repeat([]float64{1.5}, 100_000)
	values[54_321] = 9.5
	d, drawn := New(""), [2]node{}
	d.Samples("", Series{Y: values})
	for i := range drawn {
		d.parts[i].figure(&drawn[i])
	}
	if ranges := drawn[1].Plot.Paths[0].Data; strings.Count(ranges, fmt.Sprint("V", plotTop, "M")) != 1 {
		t.Errorf("not one column reaches the top: %s", ranges)
	}
	if bars := drawn[0].Plot.Paths[0].Data; strings.Count(bars, "M") != 2 || !strings.Contains(bars, fmt.Sprint("V", plotBottom-2)) {
		t.Errorf("want a tall bar and a short one: %s", bars)
	}
}

func TestOneTiedPairAmongManyModesShows(t *testing.T) {
	var names []string
	var phi [][]float64
	for i := range 1000 {
		names = append(names, fmt.Sprint(i))
		phi = append(phi, slices.Repeat([]float64{0.01}, 1000))
		phi[i][i] = 1
	}
	phi[15][987] = -0.3
	m := newHeatMap(names, phi)
	if !slices.Equal(m.Paths, []path{{"apart4", "M98 1h1v1h-1z"}}) || !slices.Equal(m.Named, []heatCell{{98, 1, "15", "987", -0.3}}) {
		t.Errorf("got %+v", m)
	}
}
