package v8

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

// A method is a function's name, which is all that V8's filters know, and its place:
// "add (cart.js:12)", "pp.next (acorn/acorn.js:40)" in a package, or "emit (node:events)".
const anonymous = "<anonymous>"

// libraries match the functions of Node, of package managers and of common test tools.
var libraries = []string{
	"* (node:*)", "* (npm/*)", "* (yarn/*)", "* (pnpm/*)", "* (corepack/*)", "* (mocha/*)", "* (chai/*)", "* (jest*/*)", "* (@jest/*)",
	"* (vitest/*)", "* (@vitest/*)", "* (ava/*)", "* (tap/*)", "* (jasmine*/*)", "* (c8/*)", "* (nyc/*)", "* (ts-node/*)", "* (tsx/*)",
}

var (
	// location is a script's path or URL, which may hold spaces, or else a name without any.
	location = regexp.MustCompile(`(?s)^(.*?) ((?:/|[a-zA-Z]:\\|[a-z-]+:).*|\S*):(\d+):-?\d+$`)
	// packageFolder skips pnpm's store, which is node_modules/.pnpm.
	packageFolder = regexp.MustCompile(`/node_modules/((?:@[^/]+/)?[^./][^/]*)/`)
)

// methodName reads the "function location" of V8's code log.
func methodName(logged string) string {
	match := location.FindStringSubmatch(logged)
	if match == nil {
		return cmp.Or(logged, anonymous)
	}
	function, script := cmp.Or(match[1], anonymous), strings.ReplaceAll(match[2], `\`, "/")
	if strings.HasPrefix(script, "node:") {
		return function + " (" + script + ")"
	}
	file := cmp.Or(script[strings.LastIndexByte(script, '/')+1:], "[eval]")
	if folder := packageFolder.FindStringSubmatch(script); folder != nil {
		file = folder[1] + "/" + file
	}
	return fmt.Sprintf("%s (%s:%s)", function, file, match[3])
}

// confiningFlags keep the compilers to the functions of a confined stress.
func (n *node) confiningFlags(stress trial.Stress) ([]string, error) {
	if !stress.Confined {
		return n.wasmFlags(stress), nil
	}
	if own := n.ownFilter(); own != "" {
		return nil, fmt.Errorf("the compilers cannot be confined to some functions, because the command sets %s; remove it", own)
	}
	filter, err := filterFor(stress.Optimized)
	flags := []string{"--turbo-filter=" + filter, "--maglev-filter=" + filter}
	if stress.AllTiers {
		flags = append(flags, "--sparkplug-filter="+filter)
	}
	return append(flags, n.wasmFlags(stress)...), err
}

// wasmFlags keep TurboFan from WebAssembly in a confined run or a reference. Neither a filter nor --max-opt does.
func (n *node) wasmFlags(stress trial.Stress) (flags []string) {
	trusted := slices.ContainsFunc(stress.Modes, func(mode catalog.Mode) bool { return mode.Reference > 0 && stress.Names(mode.Name) })
	for _, flag := range []string{"wasm-tier-up", "wasm-dynamic-tiering"} {
		if (stress.Confined || trusted) && n.defaults[flag] != "" {
			flags = append(flags, "--no-"+flag)
		}
	}
	return flags
}

func (n *node) ownFilter() string {
	return cmp.Or(n.own["turbo-filter"], n.own["maglev-filter"], n.own["sparkplug-filter"])
}

// filterFor writes V8's filter, in which ~ is no function and nothing is the nameless ones.
func filterFor(methods []string) (string, error) {
	if len(methods) == 0 {
		return "~", nil
	}
	filter, _, _ := strings.Cut(methods[0], " (")
	for _, other := range methods[1:] {
		if name, _, _ := strings.Cut(other, " ("); name != filter {
			return "", fmt.Errorf("V8's filters take one name or one prefix*, and cannot admit both %q and %q", methods[0], other)
		}
	}
	switch {
	case filter == "*":
	case filter == "" || strings.ContainsAny(filter[:1], "-~*"):
		return "", fmt.Errorf("V8's filters cannot name %q, since they give its first character a meaning", methods[0])
	case strings.HasPrefix(anonymous, strings.TrimSuffix(filter, "*")):
		return "", nil
	}
	return filter, nil
}
