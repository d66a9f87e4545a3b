package hotspot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// Members of a directive.
const (
	withC1      = `"c1": {"Exclude": false}`
	withoutC1   = `"c1": {"Exclude": true}`
	withC2      = `"c2": {"Exclude": false}`
	withoutC2   = `"c2": {"Exclude": true}`
	compiled    = `"Exclude": false`
	interpreted = `"Exclude": true`
)

// perMethod is what a run's stress says of single methods, in the JVM's terms.
type perMethod struct {
	applied []selection.Pair
	// commands are for single methods, and general ones for whole packages.
	commands, general []string
	// byOptions lists patterns by the options that they get. The JVM takes the
	// first directive that matches and merges none, so each combination of
	// modes needs one of its own.
	byOptions map[string][]string
	// fallbacks are the directives for the methods that have none of their own.
	fallbacks          []string
	confined, allTiers bool
	unaddressable      []string
}

func (j *jvm) decide(stress trial.Stress, listed []string) (perMethod, error) {
	plan := perMethod{byOptions: map[string][]string{}, confined: stress.Confined, allTiers: stress.AllTiers}
	decider, err := selection.NewDecider(stress.Plan())
	if err != nil || !stress.Active() {
		return plan, err
	}
	if !stress.DecidesMethods() {
		listed = nil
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
	patterns := newPatterns(j.compileOptions, slices.Concat(methods, stress.Hot))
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
	return plan, j.addOwnCode(&plan, stress, patterns)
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
	if p.confined {
		members = confine(members, optimized, withC2, withoutC2)
	}
	if p.confined && p.allTiers {
		members = confine(members, optimized, withC1, withoutC1)
	}
	if len(members) > 0 {
		slices.Sort(members)
		options := strings.Join(members, ", ")
		p.byOptions[options] = append(p.byOptions[options], pattern)
	}
}

// confine adds to a method's directive whether one compiler may have it.
func confine(members []string, allowed bool, with, without string) []string {
	switch {
	case slices.Contains(members, without):
	case allowed:
		members = append(members, with)
	case len(members) > 0:
		members = append(members, without)
	}
	return members
}

// addOwnCode adds what the process-wide modes do to the program's own methods
// alone, and what becomes of the methods outside a confinement.
func (j *jvm) addOwnCode(plan *perMethod, stress trial.Stress, patterns patterns) error {
	process, err := stress.Process()
	if err != nil {
		return err
	}
	own, spares := ownCodeOf(j.command), false
	for _, mode := range appliedModes(stress, process.Applied) {
		spares = spares || mode.SparesLibraries
		if mode.OwnThresholds > 0 {
			plan.general = own.scaling(mode.OwnThresholds)
		}
	}
	switch {
	case plan.confined && plan.allTiers:
		plan.fallbacks = []string{directive([]string{everyMethod}, neverCompiled(plan.commands))}
		return nil
	case plan.confined:
		plan.fallbacks = []string{directive([]string{everyMethod}, withoutC2)}
	}
	if spares && !j.user.sets("CompilerDirectivesFile") {
		var hot []string
		for _, method := range stress.Hot {
			if pattern, ok := patterns.of(method); ok {
				hot = append(hot, pattern)
			}
		}
		plan.fallbacks = append(plan.fallbacks, own.sparing(hot, neverCompiled(plan.commands))...)
	}
	return nil
}

func directive(patterns []string, options string) string {
	return fmt.Sprintf(`{"match": ["%s"], %s}`, strings.Join(patterns, "\",\n\""), options)
}

// directivesFile returns the file's text and its number of directives.
func (p *perMethod) directivesFile() (string, int) {
	var directives []string
	for _, options := range slices.Sorted(maps.Keys(p.byOptions)) {
		directives = append(directives, directive(p.byOptions[options], options))
	}
	directives = append(directives, p.fallbacks...)
	return "[" + strings.Join(directives, ",\n") + "]\n", len(directives)
}
