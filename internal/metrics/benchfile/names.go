package benchfile

import (
	"encoding/json"
	"fmt"
	"strings"
)

// An identity is a benchmark's name in the parts that files may differ on.
type identity struct {
	scope   string // the class or package, which some formats leave out
	base    string // the method and its parameters
	variant string // how it was run: a job, a mode, a number of threads
}

// nameAll gives each benchmark a name of its own. The variant is shown only
// where it tells rows apart, so that a run on one runtime and a run on the next
// have the same names.
func nameAll(benchmarks []Benchmark) {
	variants := map[string]map[string]bool{}
	for i := range benchmarks {
		b := &benchmarks[i]
		if b.Name == "" {
			b.Name = b.id.base
		}
		if b.id.scope != "" {
			b.Name = b.id.scope + "." + b.Name
		}
		if variants[b.Name] == nil {
			variants[b.Name] = map[string]bool{}
		}
		variants[b.Name][b.id.variant] = true
	}
	taken := numbering{}
	for i := range benchmarks {
		b := &benchmarks[i]
		if len(variants[b.Name]) > 1 && b.id.variant != "" {
			b.Name += " (" + b.id.variant + ")"
		}
		distinct := taken.distinct(b.Name, " #")
		b.id.variant += strings.TrimPrefix(distinct, b.Name)
		b.Name = distinct
	}
}

// A numbering counts the uses of each name.
type numbering map[string]int

// distinct returns a name as it is the first time, and numbered after that.
func (n numbering) distinct(name, mark string) string {
	free := name
	for n[free] > 0 {
		n[name]++
		free = fmt.Sprint(name, mark, n[name])
	}
	n[free] = 1
	return free
}

func withParameters(method string, parameters []string) string {
	if len(parameters) == 0 {
		return method
	}
	return method + " [" + strings.Join(parameters, ", ") + "]"
}

// parameterText reads a parameter's value. Some tools write a number with no quotes.
func parameterText(raw json.RawMessage) string {
	var value string
	if json.Unmarshal(raw, &value) != nil {
		return string(raw)
	}
	return value
}
