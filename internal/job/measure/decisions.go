package measure

import (
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// Decisions says whether methods got the same stress modes in every run. The
// set of methods that a runtime compiles varies, so only methods that runs
// share can be compared.
type Decisions struct {
	Identical bool `json:"identical"`
	// Methods were seen in any run, and Shared in more than one.
	Methods int `json:"methods"`
	Shared  int `json:"shared"`
	// Differing names the methods whose modes changed. The empty name stands
	// for the process-wide modes.
	Differing []string `json:"differing,omitempty"`
}

// decisionsOf gives each method of a run its modes. The process-wide modes go
// under the empty name.
func decisionsOf(seen trial.Observation) map[string]string {
	modes := map[string][]string{"": nil}
	for _, method := range seen.Methods {
		modes[method] = nil
	}
	for _, pair := range seen.Applied {
		modes[pair.Method] = append(modes[pair.Method], pair.Mode)
	}
	decisions := make(map[string]string, len(modes))
	for method, names := range modes {
		decisions[method] = strings.Join(names, " ")
	}
	return decisions
}

// sightings remembers the decisions of earlier runs.
type sightings map[string]sighting

type sighting struct {
	modes             string
	shared, differing bool
}

// add enters one run's decisions, and returns those that are news.
// Entering only those rebuilds the rest, so a journal holds a method at most three
// times however many runs there are.
func (s sightings) add(decisions map[string]string) map[string]string {
	news := map[string]string{}
	for method, modes := range decisions {
		before, known := s[method]
		after := sighting{modes: modes}
		if known {
			after = sighting{before.modes, true, before.differing || modes != before.modes}
		}
		if !known || after != before {
			s[method], news[method] = after, modes
		}
	}
	return news
}

func sightingsOf(runs []Run) sightings {
	s := sightings{}
	for _, run := range runs {
		s.add(run.Decisions)
	}
	return s
}

// verdict is nil where no run was stressed.
func (s sightings) verdict() *Decisions {
	if len(s) == 0 {
		return nil
	}
	var d Decisions
	for _, method := range slices.Sorted(maps.Keys(s)) {
		if s[method].differing {
			d.Differing = append(d.Differing, method)
		}
		if method == "" {
			continue
		}
		d.Methods++
		if s[method].shared {
			d.Shared++
		}
	}
	d.Identical = len(d.Differing) == 0
	return &d
}
