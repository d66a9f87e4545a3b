package benchfile

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// A bdnCase is one BenchmarkDotNet benchmark, from any of its formats.
type bdnCase struct {
	class, method string
	parameters    []string          // each NAME=VALUE
	job           string            // its id
	settings      map[string]string // the job's, such as Server=True
	gc            string

	launches [][]float64 // seconds per operation, in each iteration of each process
	removed  int         // iterations that BenchmarkDotNet dropped as outliers
	summary  *Summary
	memory   []Metric
}

// A display name is "Class.Method: Job(Setting=1) [Parameter=2]". The method
// may be a description in quotes, and values may hold anything.
var (
	bdnDisplay   = regexp.MustCompile(`^([^.']*)\.('.*?'|[^:]+): (.*?)(?:\((\w+=.*?)\))?(?: \[(\w+=.*)\])?$`)
	bdnNextValue = regexp.MustCompile(`, \w+=`)
	bdnRandomJob = regexp.MustCompile(`^Job-[A-Z]{6}$`)
)

func parseBDNDisplay(display string) *bdnCase {
	match := bdnDisplay.FindStringSubmatch(display)
	if match == nil {
		return &bdnCase{method: display}
	}
	c := &bdnCase{class: match[1], method: match[2], job: match[3], parameters: splitAssignments(match[5]), settings: map[string]string{}}
	for _, setting := range splitAssignments(match[4]) {
		name, value, _ := strings.Cut(setting, "=")
		c.settings[name] = value
	}
	return c
}

func splitAssignments(list string) []string {
	if list == "" {
		return nil
	}
	var assignments []string
	start := 0
	for _, next := range bdnNextValue.FindAllStringIndex(list, -1) {
		assignments = append(assignments, list[start:next[0]])
		start = next[0] + len(", ")
	}
	return append(assignments, list[start:])
}

// title is the method with its parameters. A table orders those in its own
// way, and shows "?" both for null and for a parameter of another method.
func (c *bdnCase) title() string {
	parameters := slices.DeleteFunc(slices.Clone(c.parameters), func(p string) bool { return strings.HasSuffix(p, "=?") })
	slices.Sort(parameters)
	return withParameters(c.method, parameters)
}

// jobName is the job's id, unless that was drawn at random for this run. Then
// it is the settings in which the file's jobs differ.
func (c *bdnCase) jobName(varying []string) string {
	if c.job != "" && !bdnRandomJob.MatchString(c.job) {
		return c.job
	}
	var settings []string
	for _, name := range varying {
		if value := c.settings[name]; value != "" {
			settings = append(settings, name+"="+value)
		}
	}
	return strings.Join(settings, ", ")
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
	settings := make([]map[string]string, len(cases))
	for i, c := range cases {
		settings[i] = c.settings
	}
	varying := varyingKeys(settings)
	removed := 0
	for _, c := range cases {
		b := Benchmark{id: identity{c.class, c.title(), c.jobName(varying)}, GC: c.collector()}
		elapsed := Metric{Name: trial.ElapsedSeconds}
		launches := slices.DeleteFunc(c.launches, func(launch []float64) bool { return len(launch) == 0 })
		switch {
		case len(launches) >= enoughProcesses:
			for _, launch := range launches {
				elapsed.Samples = append(elapsed.Samples, mean(launch))
			}
		case len(launches) > 0:
			elapsed.Samples = slices.Concat(launches...)
			file.warn("BenchmarkDotNet's iterations share a process, so they hide how far one process differs from the next; " +
				"with --launchCount 10, the launches are the samples.")
		case c.summary != nil:
			elapsed.Summary = c.summary
		default:
			b.Failed = 1
		}
		if b.Failed == 0 {
			b.Metrics = append([]Metric{elapsed}, c.memory...)
			removed += max(0, c.removed)
		}
		file.Benchmarks = append(file.Benchmarks, b)
	}
	if removed > 0 {
		file.warn("BenchmarkDotNet left out %d of its iterations as outliers; --outliers DontRemove keeps them.", removed)
	}
	return file
}

// varyingKeys returns, in order, the keys that do not have one value in all the maps.
func varyingKeys(all []map[string]string) []string {
	first, same := map[string]string{}, map[string]int{}
	for _, values := range all {
		for key, value := range values {
			if _, seen := first[key]; !seen {
				first[key] = value
			}
			if first[key] == value {
				same[key]++
			}
		}
	}
	maps.DeleteFunc(same, func(_ string, count int) bool { return count == len(all) })
	return slices.Sorted(maps.Keys(same))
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
		c.memory = append(c.memory, stated(allocatedBytes, math.Round(allocated)))
	}
}

// measured records an iteration of the given stage. The result stage repeats
// the actual one, less the overhead and the outliers. Versions before 0.11 call
// these Result and MainTarget.
func (c *bdnCase) measured(stage string, operations, nanoseconds float64) {
	switch stage {
	case "WorkloadActual", "MainTarget":
		c.removed++
	case "WorkloadResult", "Result":
		c.removed--
		c.addIteration(nanoseconds / operations)
	}
}

func (c *bdnCase) addIteration(nanosecondsEach float64) {
	if len(c.launches) == 0 {
		c.launches = append(c.launches, nil)
	}
	last := &c.launches[len(c.launches)-1]
	*last = append(*last, nanosecondsEach/1e9)
}
