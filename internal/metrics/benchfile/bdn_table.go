package benchfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A bdnTable is BenchmarkDotNet's summary table. Its columns are the method,
// the job's settings, the parameters, and from Mean onwards the figures.
type bdnTable struct {
	*table
	common settings // those that all rows share
}

// bdnSettings are the columns that describe a job rather than a parameter.
var bdnSettings = strings.Fields(`AnalyzeLaunchVariance EvaluateOverhead MaxAbsoluteError MaxRelativeError
	MinInvokeCount MinIterationTime OutlierMode Affinity EnvironmentVariables Jit LargeAddressAware Platform
	PowerPlanMode Runtime AllowVeryLargeObjects Concurrent CpuGroups Force HeapAffinitizeMask HeapCount NoAffinitize
	RetainVm Server Arguments BuildConfiguration Clock EngineFactory NuGetReferences Toolchain IsMutator
	InvocationCount IterationCount IterationTime LaunchCount MaxIterationCount MaxWarmupIterationCount
	MemoryRandomization MinIterationCount MinWarmupIterationCount RunStrategy UnrollFactor WarmupCount`)

var (
	bdnHeadingUnit = regexp.MustCompile(`\[(.*)\]`)
	// The baseline's ratio to itself, in each of the three styles.
	bdnUnitRatio = regexp.MustCompile(`^(1([.,]0+)?|(?i:baseline))$`)
)

func readBDNCSV(text []byte) (File, error) {
	t, err := readCSV(text, "method", "mean")
	if err != nil {
		return File{}, err
	}
	cases, err := bdnTable{table: t}.cases()
	return bdnFile("BenchmarkDotNet CSV", cases), err
}

func (t bdnTable) cases() ([]*bdnCase, error) {
	mean := slices.Index(t.keys, "mean")
	if t.err != nil {
		return nil, t.err
	} else if mean < slices.Index(t.keys, "method") {
		return nil, errorAt(t.line, "the columns have been moved; only BenchmarkDotNet's order, with Method and the parameters before Mean, tells parameters from figures")
	}
	var numbers notation
	for _, row := range t.rows {
		for _, cell := range row.cells[mean:] {
			numbers.observe(cell)
		}
	}
	figures := &table{headings: t.headings[mean:], keys: t.keys[mean:]}
	cases := make([]*bdnCase, len(t.rows))
	for i, row := range t.rows {
		cases[i] = t.describe(row.cells[:mean])
		if err := cases[i].readFigures(figures, row.cells[mean:], numbers); err != nil {
			return nil, &lineError{row.line, err}
		}
	}
	return cases, nil
}

// describe reads the cells that say what was run.
func (t bdnTable) describe(cells []string) *bdnCase {
	c := &bdnCase{settings: settings{}, parameters: settings{}}
	maps.Copy(c.settings, t.common)
	// A CSV file lists every setting of its version, and WarmupCount last.
	lastSetting := slices.Index(t.keys[:len(cells)], "warmupcount")
	for i, cell := range cells {
		known := slices.IndexFunc(bdnSettings, func(name string) bool { return strings.EqualFold(name, t.keys[i]) })
		switch key := t.keys[i]; {
		case key == "method" && c.method == "":
			c.method = cell
		case key == "namespace" && c.method == "":
			c.namespace = cell
		case key == "type" && c.method == "":
			c.class = cell
		case key == "job" && c.job == "":
			c.job = cell
		case key == "", key == "categories":
		case i > lastSetting && (known < 0 || lastSetting >= 0 || len(c.parameters) > 0):
			c.parameters[t.headings[i]] = cell
		case cell == "Default":
		case known >= 0:
			c.settings[bdnSettings[known]] = cell
		default:
			c.settings[t.headings[i]] = cell
		}
	}
	return c
}

func (c *bdnCase) readFigures(t *table, cells []string, numbers notation) (failure error) {
	figure := func(key string, units map[string]float64) (value float64, ok bool) {
		switch strings.ToUpper(t.cell(cells, key)) {
		case "", "NA", "N/A", "#N/A", "?":
			return 0, false
		case "-": // how a table shows no collections or no allocation
			return 0, key != "mean"
		}
		heading := t.cell(t.headings, key)
		value, err := numbers.read(t.cell(cells, key), units, strings.Trim(bdnHeadingUnit.FindString(heading), "[]"))
		if err != nil && failure == nil {
			failure = fmt.Errorf("column %s: %w", heading, err)
		}
		return value, err == nil
	}
	if cells[0] == "" {
		return fmt.Errorf("column %s is empty; BenchmarkDotNet writes NA for a benchmark that failed", t.headings[0])
	}
	// Versions before 0.11.2 call the ratio Scaled.
	c.baseline = bdnUnitRatio.MatchString(cmp.Or(t.cell(cells, "ratio"), t.cell(cells, "scaled")))
	if marked := t.cell(cells, "baseline"); marked != "" {
		c.baseline = strings.EqualFold(marked, "Yes")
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
