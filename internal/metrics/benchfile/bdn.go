package benchfile

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// A bdnCase is one BenchmarkDotNet benchmark, from any of its formats.
type bdnCase struct {
	namespace, class, method string
	parameters               settings
	job                      string   // its id
	settings                 settings // the job's, such as Server=True
	gc                       string
	baseline                 bool

	launches []bdnLaunch
	summary  *Summary
	memory   []Metric
}

// A bdnLaunch is one process. It has failed if it gave no results, or crashed after them.
type bdnLaunch struct {
	results []float64 // seconds per operation, in each iteration
	actual  int       // the iterations before outliers were dropped
	crashed bool
}

// A display name is "Class.Method: Job(Setting=1) [Parameter=2]". The method
// may be a description in quotes, and values may hold anything.
var (
	bdnDisplay   = regexp.MustCompile(`^([^.']*)\.('.*?'|[^:]+): (.*?)(?:\((\w+=.*?)\))?(?: \[(\w+=.*)\])?$`)
	bdnNextValue = regexp.MustCompile(`(?:^|, )(\w+)=`)
	bdnRandomJob = regexp.MustCompile(`^Job-[A-Z]{6}$`)
)

func parseBDNDisplay(display string) *bdnCase {
	match := bdnDisplay.FindStringSubmatch(display)
	if match == nil {
		return &bdnCase{method: display}
	}
	return &bdnCase{
		class: match[1], method: match[2], job: match[3],
		settings: parseSettings(match[4], bdnNextValue), parameters: parseSettings(match[5], bdnNextValue),
	}
}

// title is the method with its parameters. A table shows "?" both for null and
// for a parameter of another method.
func (c *bdnCase) title() string {
	maps.DeleteFunc(c.parameters, func(_, value string) bool { return value == "?" })
	return withParameters(c.method, c.parameters)
}

// collector names the GC flavour in the same words for every format.
func (c *bdnCase) collector() string {
	if c.gc != "" {
		return strings.TrimPrefix(c.gc, "Concurrent ")
	}
	flavour := map[string]string{"true": "Server", "false": "Workstation"}[strings.ToLower(c.settings["Server"])]
	if flavour != "" && strings.EqualFold(c.settings["Concurrent"], "false") {
		return "Non-concurrent " + flavour
	}
	return flavour
}

func bdnFile(format string, cases []*bdnCase) File {
	file := File{Format: format}
	varying := varyingNames(cases, func(c *bdnCase) settings { return c.settings })
	seen := map[identity]bool{}
	removed := 0
	for _, c := range cases {
		b := Benchmark{id: identity{c.namespace, c.class, c.title(), c.job}, GC: c.collector(), baseline: c.baseline}
		if c.job == "" || bdnRandomJob.MatchString(c.job) {
			b.id.variant = c.settings.only(varying)
		}
		if seen[b.id] {
			file.warn("Some rows have the same name, and so can be paired only by their order; BenchmarkDotNet's JSON also gives their namespaces.")
		}
		seen[b.id] = true
		var means, iterations []float64
		for _, launch := range c.launches {
			if launch.crashed || len(launch.results) == 0 {
				b.Failed++
				continue
			}
			means, iterations = append(means, mean(launch.results)), append(iterations, launch.results...)
			removed += max(0, launch.actual-len(launch.results))
		}
		elapsed := Metric{Name: trial.ElapsedSeconds}
		switch {
		case len(means) >= enoughProcesses:
			elapsed.Samples = means
		case len(means) > 0:
			elapsed.Samples = iterations
			file.warn("BenchmarkDotNet's iterations share a process, so they hide how far one process differs from the next; " +
				"with --launchCount 10, the launches are the samples.")
		default:
			elapsed.Summary = c.summary
		}
		if elapsed.Samples == nil && elapsed.Summary == nil {
			b.Failed = max(1, b.Failed)
		} else {
			b.Metrics = append([]Metric{elapsed}, c.memory...)
		}
		file.Benchmarks = append(file.Benchmarks, b)
	}
	if removed > 0 {
		file.warn("BenchmarkDotNet left out %d of its iterations as outliers; --outliers DontRemove keeps them.", removed)
	}
	return file
}

// bdnCollections makes the metric of one generation, scaled as BenchmarkDotNet shows it.
func bdnCollections(generation int, per1000 float64, events int) Metric {
	metric := stated(fmt.Sprintf("%s_gen%d", trial.GCCount, generation), per1000)
	metric.Events = events
	return metric
}

// countMemory records what the memory diagnoser counted in its one extra
// iteration. Allocated bytes are per operation, and NaN where unknown.
func (c *bdnCase) countMemory(collections [3]int, operations, allocated float64) {
	if operations <= 0 {
		return
	}
	c.memory = nil
	for generation, count := range collections {
		c.memory = append(c.memory, bdnCollections(generation, 1000*float64(count)/operations, count))
	}
	if !math.IsNaN(allocated) {
		c.memory = append(c.memory, stated(allocatedBytes, math.RoundToEven(allocated)))
	}
}

// launch returns the latest launch. An excerpt may lack the line that starts one.
func (c *bdnCase) launch() *bdnLaunch {
	if len(c.launches) == 0 {
		c.launches = []bdnLaunch{{}}
	}
	return &c.launches[len(c.launches)-1]
}

// measured records an iteration of the given stage. The result stage repeats
// the actual one, less the overhead and the outliers. Versions before 0.11 call
// these Result and MainTarget.
func (c *bdnCase) measured(stage string, nanosecondsEach float64) {
	switch stage {
	case "WorkloadActual", "MainTarget":
		c.launch().actual++
	case "WorkloadResult", "Result":
		c.launch().results = append(c.launch().results, nanosecondsEach/1e9)
	}
}
