package trial

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPauseMetrics(t *testing.T) {
	var descending []float64
	for pause := 200.0; pause > 0; pause-- {
		descending = append(descending, pause)
	}
	for name, c := range map[string]struct {
		pauses []float64
		want   Metrics
	}{
		"unknown": {nil, nil},
		"none":    {[]float64{}, Metrics{GCPauseCount: 0, GCSeconds: 0, GCMaxPauseSeconds: 0, GCP99PauseSeconds: 0}},
		"few":     {[]float64{2, 1}, Metrics{GCPauseCount: 2, GCSeconds: 3, GCMaxPauseSeconds: 2, GCP99PauseSeconds: 2}},
		"many":    {descending, Metrics{GCPauseCount: 200, GCSeconds: 20100, GCMaxPauseSeconds: 200, GCP99PauseSeconds: 198}},
	} {
		if diff := cmp.Diff(c.want, PauseMetrics(c.pauses)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
