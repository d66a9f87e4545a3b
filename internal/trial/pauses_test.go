package trial

import "testing"

func TestManyPausesTakeLittleMemory(t *testing.T) {
	const n = 1_000_000
	var p Pauses
	for i := range n {
		p.Add(float64(n-i) / n)
	}
	m := p.Metrics()
	if p99 := m[GCP99PauseSeconds]; len(p.bins) > 20_000 || m[GCPauseCount] != n || m[GCMaxPauseSeconds] != 1 || p99 < 0.99 || p99 > 0.991 {
		t.Errorf("%d bins give %v", len(p.bins), m)
	}
}
