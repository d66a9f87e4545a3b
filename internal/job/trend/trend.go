// Package trend finds where the benchmarks of a suite changed, in result files that are
// in the order of time. A file is called a night, and gives each benchmark one figure: the
// median of its samples. Those samples share a machine and an hour, so their spread is not
// used. A step is judged against the noise from night to night, by [stats.FindSteps].
//
// A step is no alarm unless its new level holds for three nights, or for two in a suite that
// has hardly any bad nights. A level that is then left again must have held for four.
package trend

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/stats"
)

// Report is the report of trend.
type Report struct {
	BandPercent float64  `json:"band_percent"`
	Files       []string `json:"files"`
	// Benchmarks counts those that have enough nights to be judged.
	Benchmarks int `json:"benchmarks"`
	// Changes at one point are together. The latest come first, and among them the worst.
	Changes []Change `json:"changes"`
	// Noisy are too noisy to watch: a step in them may be missed.
	Noisy []Noisy `json:"noisy,omitempty"`
	// Drifting move with no step. Their ratio is the last third of the nights over the first.
	Drifting []Movement `json:"drifting,omitempty"`
	// Unconfirmed are far from their level on the last night, which may be a bad one.
	Unconfirmed []Movement `json:"unconfirmed,omitempty"`
	// Failed had a failed run in the last file.
	Failed   []string `json:"failed,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// A Change is a step in one benchmark.
type Change struct {
	Name   string `json:"name"`
	Metric string `json:"metric"`
	// Before is the last file on the old level, and At the first on the new one. Any between them were bad nights.
	Before string `json:"before"`
	At     string `json:"at"`
	// From and To are the levels. Ratio is To over From, and is absent where From is zero.
	From     float64         `json:"from"`
	To       float64         `json:"to"`
	Ratio    *float64        `json:"ratio,omitempty"`
	Interval *stats.Interval `json:"interval,omitempty"`
	Verdict  stats.Verdict   `json:"verdict"`
	// Lasts says that no later step undid it, and that the last file has the benchmark.
	Lasts bool `json:"lasts"`

	// Night is the place of At among the files.
	Night  int     `json:"-"`
	Series *Series `json:"-"`
}

// Noisy is a benchmark whose nights scatter widely.
type Noisy struct {
	Name         string  `json:"name"`
	NoisePercent float64 `json:"noise_percent"`
	TwoLevels    bool    `json:"two_levels,omitempty"`
}

// A Movement is a change that is no step.
type Movement struct {
	Name  string  `json:"name"`
	Ratio float64 `json:"ratio"`
}

// Regressed reports whether a benchmark is still slower in the last file, or failed in it.
func (r Report) Regressed() bool {
	return r.Failed != nil || slices.ContainsFunc(r.Changes, Change.IsRegression)
}

// IsRegression reports whether the step is for the worse, and lasts.
func (c Change) IsRegression() bool { return c.Verdict == stats.Slower && c.Lasts }

// Judge finds the steps beyond a band.
func (h *History) Judge(bandPercent float64) (Report, error) {
	r := Report{BandPercent: bandPercent, Files: h.Files, Changes: []Change{}, Failed: h.Failed, Warnings: h.Warnings}
	var judged []*Series
	var suite [][]float64
	var short, gone []string
	for _, s := range h.Series {
		if len(s.Values) < stats.FewestNights {
			short = append(short, s.Name)
			continue
		}
		judged, suite = append(judged, s), append(suite, s.Values)
		if !h.isCurrent(s) {
			gone = append(gone, s.Name)
		}
	}
	if r.Benchmarks = len(judged); judged == nil {
		return r, fmt.Errorf("no benchmark has %s in %d files; check that the files name them alike, and what --judge names",
			cmp.Or(h.Series[0].Metric, "a figure"), stats.FewestNights)
	}
	for i, course := range stats.FindSteps(suite, bandPercent/100) {
		r.add(judged[i], course, h.isCurrent(judged[i]))
	}
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return cmp.Or(b.Night-a.Night, cmp.Compare(b.harm(), a.harm())) })
	slices.SortStableFunc(r.Noisy, func(a, b Noisy) int { return cmp.Compare(b.NoisePercent, a.NoisePercent) })
	if short != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Not judged, as fewer than %d files have their metric: %s.", stats.FewestNights, measure.SomeOf(short)))
	}
	if gone != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Not in the last file: %s.", measure.SomeOf(gone)))
	}
	return r, nil
}

func (h *History) isCurrent(s *Series) bool { return s.Nights[len(s.Nights)-1] == len(h.Files)-1 }

func (r *Report) add(s *Series, course stats.Course, current bool) {
	band := r.BandPercent / 100
	for i, step := range course.Steps {
		c := Change{
			Name: s.Name, Metric: s.Metric, Before: r.Files[s.Nights[step.Before]], At: r.Files[s.Nights[step.At]],
			From: step.From, To: step.To, Interval: step.Interval, Verdict: step.Judge(band, s.HigherIsBetter),
			Lasts: current && !undone(course.Steps[i:], band), Night: s.Nights[step.At], Series: s,
		}
		if !math.IsInf(step.Ratio, 0) {
			c.Ratio = &step.Ratio
		}
		r.Changes = append(r.Changes, c)
	}
	if course.TwoLevels || course.Noise > max(band, stats.Tolerance) {
		r.Noisy = append(r.Noisy, Noisy{s.Name, 100 * course.Noise, course.TwoLevels})
	}
	if course.Drift != 0 {
		r.Drifting = append(r.Drifting, Movement{s.Name, 1 + course.Drift})
	}
	if current && course.Departure != 0 && !math.IsInf(course.Departure, 0) {
		r.Unconfirmed = append(r.Unconfirmed, Movement{s.Name, course.Departure})
	}
}

// undone reports whether a later step came back to within the band of where the first began, or past that.
func undone(steps []stats.Step, band float64) bool {
	first := steps[0]
	return slices.ContainsFunc(steps[1:], func(later stats.Step) bool {
		return math.Copysign(1, first.To-first.From)*(later.To-first.From) <= band*first.From
	})
}

// harm is the size of a step, and negative for a gain.
func (c Change) harm() float64 {
	size := math.Abs(math.Log(c.To / c.From))
	if c.Verdict == stats.Faster {
		return -size
	}
	return size
}
