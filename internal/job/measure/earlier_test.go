package measure

import (
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/trial"
)

// One program under Shenandoah, as release 2 and a later release measure it.
var (
	earlierFigures = trial.Metrics{trial.ElapsedSeconds: 1, trial.GCCount: 77}
	laterFigures   = trial.Metrics{trial.ElapsedSeconds: 1, trial.GCCount: 7, trial.GCPauseCount: 14}
)

func TestAResumedCampaignDoesNotMixTwoMeanings(t *testing.T) {
	dir := t.TempDir()
	if v := repeat(t, dir, 3, always(passing(earlierFigures))); v.Metrics[trial.GCCount].Median != 77 {
		t.Errorf("alone, the earlier figures became %v", v.Metrics)
	}
	v := repeat(t, dir, 5, always(passing(laterFigures)))
	if v.Metrics[trial.GCCount].Max != 7 || v.Metrics["gc_count_release2"].N != 3 || v.Metrics[trial.ElapsedSeconds].N != 5 || !slices.Contains(v.Remarks, format.EarlierNote) {
		t.Errorf("got %v with %q", v.Metrics, v.Remarks)
	}
}

func TestFilesOfTwoMeaningsAreNotCompared(t *testing.T) {
	onNode := trial.Metrics{trial.ElapsedSeconds: 3, trial.GCCount: 7, "gc_count_minor": 7}
	for _, c := range []struct {
		old, new trial.Metrics
		judged   string
		compared bool
	}{
		{earlierFigures, earlierFigures, trial.GCCount, true},
		{earlierFigures, laterFigures, trial.GCCount, false},
		{earlierFigures, laterFigures, trial.ElapsedSeconds, true},
		{onNode, laterFigures, trial.ElapsedSeconds, false},
	} {
		files := []benchfile.File{savedVariance(repeat(t, "", 4, always(passing(c.old)))).File, savedVariance(repeat(t, "", 4, always(passing(c.new)))).File}
		KeepEarlierApart(files)
		if _, err := CompareFiles(files[0], files[1], Criterion{Metric: c.judged, BandPercent: 5}); (err == nil) != c.compared {
			t.Errorf("%s of %v against %v: %v", c.judged, c.old, c.new, err)
		}
	}
}
