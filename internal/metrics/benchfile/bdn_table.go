package benchfile

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A bdnTable is BenchmarkDotNet's summary table, from a CSV file or a log. Its
// columns are the method, the job's settings, the parameters, and from Mean
// onwards the figures.
type bdnTable struct {
	headings []string
	keys     []string // the headings in lower case, without spaces or units
	mean     int
	common   map[string]string // settings that all rows share
	rows     []bdnRow
}

type bdnRow struct {
	line  int
	cells []string
}

// bdnSettings are the columns that describe a job rather than a parameter.
var bdnSettings = strings.Fields(`AnalyzeLaunchVariance EvaluateOverhead MaxAbsoluteError MaxRelativeError
	MinInvokeCount MinIterationTime OutlierMode Affinity EnvironmentVariables Jit LargeAddressAware Platform
	PowerPlanMode Runtime AllowVeryLargeObjects Concurrent CpuGroups Force HeapAffinitizeMask HeapCount NoAffinitize
	RetainVm Server Arguments BuildConfiguration Clock EngineFactory NuGetReferences Toolchain IsMutator
	InvocationCount IterationCount IterationTime LaunchCount MaxIterationCount MaxWarmupIterationCount
	MemoryRandomization MinIterationCount MinWarmupIterationCount RunStrategy UnrollFactor WarmupCount`)

// A heading may be "Mean [us]", or in version 0.11 "Gen 0/1k Op" and "Allocated Memory/Op".
var (
	bdnHeadingExtras = regexp.MustCompile(`\[.*\]|/1k op| memory/op|\s`)
	bdnHeadingUnit   = regexp.MustCompile(`\[(.*)\]`)
)

// newBDNTable returns nil unless the cells are the headings of a summary table.
func newBDNTable(cells []string) *bdnTable {
	t := &bdnTable{}
	for _, cell := range cells {
		t.headings = append(t.headings, strings.TrimSpace(cell))
		t.keys = append(t.keys, bdnHeadingExtras.ReplaceAllString(strings.ToLower(cell), ""))
	}
	t.mean = slices.Index(t.keys, "mean")
	if t.mean < 0 || !slices.Contains(t.keys[:t.mean], "method") {
		return nil
	}
	for t.keys[len(t.keys)-1] == "" {
		t.keys = t.keys[:len(t.keys)-1]
	}
	return t
}

func (t *bdnTable) add(line int, cells []string) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	if strings.Join(cells, "") != "" && !slices.Equal(cells, t.headings) {
		t.rows = append(t.rows, bdnRow{line, cells})
	}
}

func (t *bdnTable) cases() ([]*bdnCase, error) {
	var numbers notation
	for _, row := range t.rows {
		// The log marks with ^ the rows in which it escaped a value.
		if len(row.cells) < len(t.keys) || strings.Trim(strings.Join(row.cells[len(t.keys):], ""), "^") != "" {
			return nil, errorAt(row.line, "the row has %d cells and the heading has %d; is it cut short, or does a cell hold the separator?", len(row.cells), len(t.keys))
		}
		for _, cell := range row.cells[t.mean:] {
			numbers.observe(cell)
		}
	}
	cases := make([]*bdnCase, len(t.rows))
	for i, row := range t.rows {
		cases[i] = t.describe(row.cells)
		if err := t.readFigures(cases[i], row.cells, numbers); err != nil {
			return nil, &lineError{row.line, err}
		}
	}
	return cases, nil
}

// describe reads the cells that say what was run.
func (t *bdnTable) describe(cells []string) *bdnCase {
	c := &bdnCase{settings: map[string]string{}}
	maps.Copy(c.settings, t.common)
	// A CSV file lists every setting of its version, and WarmupCount last.
	lastSetting := slices.Index(t.keys[:t.mean], "warmupcount")
	for i, cell := range cells[:t.mean] {
		known := slices.IndexFunc(bdnSettings, func(name string) bool { return strings.EqualFold(name, t.keys[i]) })
		switch key := t.keys[i]; {
		case key == "method" && c.method == "":
			c.method = cell
		case key == "type" && c.method == "":
			c.class = cell
		case key == "job" && c.job == "":
			c.job = cell
		case key == "", key == "namespace" && c.method == "", key == "categories":
		case i > lastSetting && (known < 0 || lastSetting >= 0 || len(c.parameters) > 0):
			c.parameters = append(c.parameters, t.headings[i]+"="+cell)
		case cell == "Default":
		case known >= 0:
			c.settings[bdnSettings[known]] = cell
		default:
			c.settings[t.headings[i]] = cell
		}
	}
	return c
}

func (t *bdnTable) readFigures(c *bdnCase, cells []string, numbers notation) error {
	var failure error
	figure := func(key string, units map[string]float64) (value float64, ok bool) {
		i := t.mean + slices.Index(t.keys[t.mean:], key)
		if i < t.mean || slices.Contains([]string{"", "NA", "N/A", "#N/A", "?"}, strings.ToUpper(cells[i])) {
			return 0, false
		}
		if cells[i] == "-" { // how a table shows no collections or no allocation
			return 0, key != "mean"
		}
		unit := ""
		if match := bdnHeadingUnit.FindStringSubmatch(t.headings[i]); match != nil {
			unit = match[1]
		}
		value, err := numbers.read(cells[i], units, unit)
		if err != nil && failure == nil {
			failure = fmt.Errorf("column %s: %w", t.headings[i], err)
		}
		return value, err == nil
	}
	if cells[t.mean] == "" {
		return fmt.Errorf("column %s is empty; BenchmarkDotNet writes NA for a benchmark that failed", t.headings[t.mean])
	}
	mean, ok := figure("mean", timeUnits)
	if !ok {
		return failure
	}
	c.summary = &Summary{Mean: mean}
	c.summary.Stdev, _ = figure("stddev", timeUnits)
	// A generation that no row collected has no column.
	if gen0, ok := figure("gen0", noUnit); ok {
		gen1, _ := figure("gen1", noUnit)
		gen2, _ := figure("gen2", noUnit)
		rates := []float64{gen0, gen1, gen2}
		operations := fewestOperations(rates, mean)
		for generation, rate := range rates {
			c.memory = append(c.memory, bdnCollections(generation, rate, int(math.Round(rate*operations/1000))))
		}
	}
	if allocated, ok := figure("allocated", sizeUnits); ok {
		c.memory = append(c.memory, stated(allocatedBytes, allocated))
	}
	return failure
}

// fewestOperations returns the size of the shortest iteration in which whole
// numbers of collections give these rates per 1,000 operations, or 0 if none
// does. By default an iteration holds a few slow operations, or else the power
// of two that lasts about half a second.
func fewestOperations(rates []float64, seconds float64) float64 {
	const (
		unrolled = 16
		rounding = 0.00005 // rates have four decimals
		most     = 1 << 22 // beyond this, rounding hides whole collections
	)
	for operations := 1.0; operations <= most; {
		shortest, next := 0.1, operations+1
		if operations >= unrolled {
			shortest, next = 0.4, 2*operations
		}
		whole := !slices.ContainsFunc(rates, func(rate float64) bool {
			count := rate * operations / 1000
			return count > math.MaxInt32 || math.Abs(count-math.Round(count)) > 1.01*rounding*operations/1000
		})
		if lasts := operations * seconds; lasts > 2 && operations > 1 {
			break
		} else if whole && lasts >= shortest {
			return operations
		}
		operations = next
	}
	return 0
}
