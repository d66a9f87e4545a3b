package benchfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/jitstress/jitstress/internal/trial"
)

// A googleRow is a repetition or an aggregate. Any number that is no field of the format is a counter.
type googleRow map[string]json.RawMessage

var (
	googleFields = []string{
		"name", "run_name", "label", "family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations", "real_time", "cpu_time",
	}
	googleTimes = map[string]string{"real_time": trial.ElapsedSeconds, "cpu_time": trial.CPUSeconds}
	// notFinite is written bare, though JSON has no such numbers.
	notFinite = regexp.MustCompile(`": -?(?:NaN|Infinity)\b`)
)

func (r googleRow) text(key string) string {
	var text string
	_ = json.Unmarshal(r[key], &text) // a field that is absent is empty
	return text
}

func readGoogleJSON(text []byte) (File, error) {
	if !holds(text, `"benchmarks"`) || !holds(text, `"real_time"`) {
		return File{}, ErrUnrecognised
	}
	var export struct{ Benchmarks []googleRow }
	if err := decodeJSON(notFinite.ReplaceAllLiteral(text, []byte(`": ""`)), &export); err != nil {
		return File{}, err
	}
	file, places := File{Format: "Google Benchmark JSON"}, map[string]int{}
	for _, row := range export.Benchmarks {
		aggregate := row.text("aggregate_name")
		if aggregate != "" && aggregate != "mean" || string(row["skipped"]) == "true" {
			continue
		}
		name := cmp.Or(row.text("run_name"), row.text("name"))
		if _, known := places[name]; !known {
			places[name], file.Benchmarks = len(file.Benchmarks), append(file.Benchmarks, Benchmark{id: identity{base: name}})
		}
		b := &file.Benchmarks[places[name]]
		switch {
		case string(row["error_occurred"]) == "true":
			b.Failed++
		case timeUnits[row.text("time_unit")] == 0:
			return File{}, fmt.Errorf("%q has the unknown time_unit %q", name, row.text("time_unit"))
		case aggregate == "" || b.Metrics == nil: // the mean serves only where the repetitions were left out
			row.addTo(b, aggregate != "")
		}
	}
	for _, b := range file.Benchmarks {
		b.putTimeFirst()
		for i, metric := range b.Metrics {
			b.Metrics[i].HigherIsBetter = isRate(metric.Name)
		}
	}
	return file, nil
}

func (r googleRow) addTo(b *Benchmark, isMean bool) {
	counters := slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(key string) bool { return slices.Contains(googleFields, key) })
	for _, key := range append([]string{"real_time", "cpu_time"}, counters...) {
		var number looseNumber
		if number.UnmarshalJSON(r[key]) != nil || !measurable(float64(number)) {
			continue
		}
		value := float64(number)
		if metric, isTime := googleTimes[key]; isTime {
			key, value = metric, value*timeUnits[r.text("time_unit")]
		}
		if isMean {
			b.Metrics = append(b.Metrics, stated(key, value))
		} else {
			b.addSample(key, value)
		}
	}
}
