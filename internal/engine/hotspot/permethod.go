package hotspot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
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
	// exceptions give the options of patterns that must come before a wider one, or "" for none.
	exceptions map[string]string
	// fallbacks are the directives for the methods that have none of their own.
	fallbacks          []string
	confined, allTiers bool
	unaddressable      []string
}

// wish is what a stress asks for one method.
type wish struct {
	modes     []*catalog.Mode
	commands  []string // with {method} in them
	directive string
}

func (j *jvm) decide(stress trial.Stress, listed []string) (perMethod, error) {
	plan := perMethod{byOptions: map[string][]string{}, exceptions: map[string]string{}, confined: stress.Confined, allTiers: stress.AllTiers}
	decider, err := selection.NewDecider(stress.Plan())
	if err != nil || !stress.Active() {
		return plan, err
	}
	process, err := stress.Process()
	if err != nil {
		return plan, err
	}
	methods := slices.Clone(stress.Optimized)
	if stress.DecidesMethods() {
		methods = append(methods, listed...)
	}
	for _, pair := range stress.Pairs {
		methods = append(methods, pair.Method)
	}
	slices.Sort(methods)
	methods = slices.Compact(methods)
	optimized := slices.Sorted(slices.Values(stress.Optimized))
	wishes := map[string]wish{}
	for _, method := range methods {
		var on []*catalog.Mode
		for i := range stress.Modes {
			if method != "" && stress.Modes[i].Scope == catalog.PerMethod && decider.Enabled(method, i) {
				on = append(on, &stress.Modes[i])
			}
		}
		if _, allowed := slices.BinarySearch(optimized, method); allowed || len(on) > 0 {
			wishes[method] = plan.wishFor(on, allowed)
		}
	}
	known := slices.Concat(methods, listed, stress.Hot)
	for method := range j.met.Range {
		known = append(known, method.(string))
	}
	patterns, defaults := newPatterns(j.compileOptions, known), j.defaults(process.Args)
	for _, method := range slices.Sorted(maps.Keys(wishes)) {
		if !plan.add(method, wishes, patterns, defaults) {
			plan.unaddressable = append(plan.unaddressable, method)
		}
	}
	j.addOwnCode(&plan, stress, process, patterns)
	return plan, nil
}

func (p *perMethod) wishFor(on []*catalog.Mode, optimized bool) wish {
	w := wish{modes: on}
	var members []string
	for _, mode := range on {
		// Which of two clashing options wins differs between compilers and releases.
		if slices.ContainsFunc(on, func(other *catalog.Mode) bool { return other.Hides(mode.Name) }) {
			continue
		}
		w.commands = append(w.commands, mode.CompileCommands...)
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
	slices.Sort(members)
	w.directive = strings.Join(members, ", ")
	return w
}

// defaults gives, for each compile option, the value that acts as having no command does.
func (j *jvm) defaults(options []string) map[string]string {
	waits := slices.ContainsFunc(slices.Concat(j.user, options), func(option string) bool {
		return option == "-Xbatch" || option == "-Xcomp" || option == "-XX:-BackgroundCompilation"
	})
	values := map[string]string{"BackgroundCompilation": strconv.FormatBool(!waits)}
	for _, option := range slices.Concat(busyOptions, flagOptions) {
		values[option.name] = option.unset
	}
	return values
}

// add grants a method's wish. It reports false if that would stress other methods too.
func (p *perMethod) add(method string, wishes map[string]wish, patterns patterns, defaults map[string]string) bool {
	w := wishes[method]
	var commands []string
	for _, command := range w.commands {
		has := func(method string) string {
			return strconv.FormatBool(slices.Contains(wishes[method].commands, command))
		}
		pattern, exceptions, ok := patterns.behind(method, has)
		option, _, _ := strings.Cut(command, ",")
		if !ok || len(exceptions) > 0 && defaults[option] == "" {
			return false
		}
		// Of the commands that match a method, the last counts.
		commands = append(commands, strings.ReplaceAll(command, "{method}", pattern))
		for _, exception := range slices.Sorted(maps.Keys(exceptions)) {
			commands = append(commands, option+","+exception+","+defaults[option])
		}
	}
	if w.directive != "" {
		pattern, exceptions, ok := patterns.behind(method, func(method string) string { return wishes[method].directive })
		if !ok {
			return false
		}
		p.byOptions[w.directive] = append(p.byOptions[w.directive], pattern)
		maps.Copy(p.exceptions, exceptions)
	}
	p.commands = append(p.commands, commands...)
	for _, mode := range w.modes {
		p.applied = append(p.applied, selection.Pair{Method: method, Mode: mode.Name})
	}
	return true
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
func (j *jvm) addOwnCode(plan *perMethod, stress trial.Stress, process trial.Process, patterns patterns) {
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
		return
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
}

func directive(patterns []string, options string) string {
	return fmt.Sprintf(`{"match": ["%s"], %s}`, strings.Join(patterns, "\",\n\""), options)
}

// directivesFile returns the file's text and its number of directives.
func (p *perMethod) directivesFile() (string, int) {
	var directives []string
	ordinary := `"Enable": true`
	if p.confined {
		ordinary = withoutC2
	}
	if p.confined && p.allTiers {
		ordinary = interpreted
	}
	for _, pattern := range slices.Sorted(maps.Keys(p.exceptions)) {
		directives = append(directives, directive([]string{pattern}, cmp.Or(p.exceptions[pattern], ordinary)))
	}
	for _, options := range slices.Sorted(maps.Keys(p.byOptions)) {
		directives = append(directives, directive(p.byOptions[options], options))
	}
	directives = append(directives, p.fallbacks...)
	return "[" + strings.Join(directives, ",\n") + "]\n", len(directives)
}
