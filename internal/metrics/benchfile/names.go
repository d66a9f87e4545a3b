package benchfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An identity is a benchmark's name in the parts that files may differ on.
type identity struct {
	namespace string // shown only where it tells rows apart
	scope     string // the class or package, which some formats leave out
	base      string // the method and its parameters
	variant   string // how it was run: a job, a mode, a number of threads
}

// nameAll gives each benchmark a name of its own. The namespace and the variant
// are shown only where they tell rows apart, so that a run on one runtime and a
// run on the next have the same names.
func nameAll(benchmarks []Benchmark) {
	// extend changes the names of the rows that share a name and differ in one part.
	extend := func(part func(identity) string, join func(name, part string) string) {
		for _, group := range groupBy(benchmarks, func(b Benchmark) string { return b.Name }) {
			first := part(benchmarks[group[0]].id)
			if !slices.ContainsFunc(group, func(i int) bool { return part(benchmarks[i].id) != first }) {
				continue
			}
			for _, i := range group {
				if b := &benchmarks[i]; part(b.id) != "" {
					b.Name = join(b.Name, part(b.id))
				}
			}
		}
	}
	for i, b := range benchmarks {
		benchmarks[i].Name = dotted(b.id.scope, cmp.Or(b.Name, b.id.base))
	}
	if names := groupBy(benchmarks, func(b Benchmark) string { return b.Name }); len(names) == len(benchmarks) {
		return
	}
	extend(func(id identity) string { return id.namespace }, func(name, namespace string) string { return dotted(namespace, name) })
	extend(func(id identity) string { return id.variant }, func(name, variant string) string { return name + " (" + variant + ")" })
	taken := numbering{}
	for i := range benchmarks {
		b := &benchmarks[i]
		distinct := taken.distinct(b.Name, " #")
		b.id.variant += strings.TrimPrefix(distinct, b.Name)
		b.Name = distinct
	}
}

func dotted(outer, inner string) string {
	if outer == "" {
		return inner
	}
	return outer + "." + inner
}

func groupBy[Key comparable](benchmarks []Benchmark, key func(Benchmark) Key) map[Key][]int {
	groups := map[Key][]int{}
	for i, benchmark := range benchmarks {
		groups[key(benchmark)] = append(groups[key(benchmark)], i)
	}
	return groups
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

// settings are a benchmark's parameters, or the way in which it was run.
type settings map[string]string

// UnmarshalJSON also takes numbers, which some tools write with no quotes.
func (s *settings) UnmarshalJSON(text []byte) error {
	var values map[string]json.RawMessage
	err := json.Unmarshal(text, &values)
	*s = settings{}
	for name, raw := range values {
		value := string(raw)
		_ = json.Unmarshal(raw, &value) // anything but a string stays as it was written
		(*s)[name] = value
	}
	return err
}

// parseSettings reads a list in which each match of next starts a setting, and
// captures its name. Values may hold anything.
func parseSettings(list string, next *regexp.Regexp) settings {
	s := settings{}
	for _, match := range slices.Backward(next.FindAllStringSubmatchIndex(list, -1)) {
		s[list[match[2]:match[3]]], list = list[match[1]:], list[:match[0]]
	}
	return s
}

// only lists the settings that have these names, as "a=1, b=2".
func (s settings) only(names []string) string {
	var list []string
	for _, name := range names {
		if value, ok := s[name]; ok {
			list = append(list, name+"="+value)
		}
	}
	return strings.Join(list, ", ")
}

func (s settings) String() string { return s.only(slices.Sorted(maps.Keys(s))) }

func withParameters(method string, parameters settings) string {
	if len(parameters) == 0 {
		return method
	}
	return method + " [" + parameters.String() + "]"
}

// varyingNames returns, in order, the settings that do not have one value throughout.
func varyingNames[T any](all []T, of func(T) settings) []string {
	first, same := settings{}, map[string]int{}
	for _, one := range all {
		for name, value := range of(one) {
			if _, seen := first[name]; !seen {
				first[name] = value
			}
			if first[name] == value {
				same[name]++
			}
		}
	}
	maps.DeleteFunc(same, func(_ string, count int) bool { return count == len(all) })
	return slices.Sorted(maps.Keys(same))
}
