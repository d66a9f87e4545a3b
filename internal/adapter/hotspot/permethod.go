package hotspot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	withC2    = `"c2": {"Exclude": false}`
	withoutC2 = `"c2": {"Exclude": true}`
)

// perMethod is the per-method part of a run's stress, in the JVM's terms.
type perMethod struct {
	applied  []selection.Pair
	commands []string
	// directives lists patterns by the options that they get. The JVM takes the
	// first directive that matches and merges none, so each combination of
	// modes needs one of its own.
	directives    map[string][]string
	confined      bool
	unaddressable []string
}

func (j *jvm) decide(stress trial.Stress, listed []string) (perMethod, error) {
	plan := perMethod{directives: map[string][]string{}, confined: stress.Confined}
	decider, err := selection.NewDecider(stress.Plan())
	if err != nil || !stress.Active() {
		return plan, err
	}
	methods := slices.Concat(listed, stress.Optimized)
	for _, pair := range stress.Pairs {
		methods = append(methods, pair.Method)
	}
	slices.Sort(methods)
	methods = slices.Compact(methods)
	optimized := map[string]bool{}
	for _, method := range stress.Optimized {
		optimized[method] = true
	}
	patterns := newPatterns(j.compileOptions, methods)
	for _, method := range methods {
		var on []*catalog.Mode
		for i := range stress.Modes {
			if method != "" && stress.Modes[i].Scope == catalog.PerMethod && decider.Enabled(method, i) {
				on = append(on, &stress.Modes[i])
			}
		}
		if len(on) == 0 && !optimized[method] {
			continue
		}
		if pattern, ok := patterns.of(method); ok {
			plan.add(method, pattern, on, optimized[method])
		} else {
			plan.unaddressable = append(plan.unaddressable, method)
		}
	}
	return plan, nil
}

func (p *perMethod) add(method, pattern string, on []*catalog.Mode, optimized bool) {
	var members []string
	for _, mode := range on {
		p.applied = append(p.applied, selection.Pair{Method: method, Mode: mode.Name})
		// Which of two clashing options wins differs between compilers and releases.
		if slices.ContainsFunc(on, func(other *catalog.Mode) bool { return other.Hides(mode.Name) }) {
			continue
		}
		for _, command := range mode.CompileCommands {
			p.commands = append(p.commands, strings.ReplaceAll(command, "{method}", pattern))
		}
		if mode.Directive != "" {
			members = append(members, mode.Directive)
		}
	}
	switch {
	case !p.confined || slices.Contains(members, withoutC2):
	case optimized:
		members = append(members, withC2)
	case len(members) > 0:
		members = append(members, withoutC2)
	}
	if len(members) > 0 {
		slices.Sort(members)
		options := strings.Join(members, ", ")
		p.directives[options] = append(p.directives[options], pattern)
	}
}

// directivesFile returns the file's text and its number of directives.
func (p *perMethod) directivesFile() (string, int) {
	var directives []string
	for _, options := range slices.Sorted(maps.Keys(p.directives)) {
		directives = append(directives, fmt.Sprintf(`{"match": ["%s"], %s}`, strings.Join(p.directives[options], "\",\n\""), options))
	}
	if p.confined {
		directives = append(directives, `{"match": "*::*", `+withoutC2+`}`)
	}
	return "[" + strings.Join(directives, ",\n") + "]\n", len(directives)
}
