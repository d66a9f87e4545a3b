package catalog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Computed is the weight of a call that does not give a constant.
const Computed = -1

// Call is one call of compStressCompile in a JIT's source.
type Call struct {
	Function   string // the one that it stands in, where the layout tells
	Weight     int
	Expression string // how the weight is given, unless by a number or MAX_STRESS_WEIGHT
	Guard      string // the conditions of the #if lines around it
	Disabled   bool   // no build has it, as under #if 0
}

var (
	callSite  = regexp.MustCompile(`compStressCompile[\s\v]*\([\s\v]*(?:\w+::)*(STRESS_\w+)[\s\v]*,([^(),]*(?:\([^()]*\)[^(),]*)*)`)
	directive = regexp.MustCompile(`^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif|define)\b(.*)`)
	// functionHead relies on RyuJIT's layout, which indents all but a definition.
	functionHead = regexp.MustCompile(`^(?:[\w:<>,]+[ \t*&]+)*(?:\w+::)*(~?\w+)[ \t]*\(`)
	functionEnd  = regexp.MustCompile(`^(?:}|class\b|struct\b)`)
	assignment   = regexp.MustCompile(`(\w+)\s*[-+*/]?=[^=;][^;]*;`)
	word         = regexp.MustCompile(`\w+`)
	constant     = regexp.MustCompile(`(?m)#[ \t]*define[ \t]+(\w+)[ \t]+\(?(\d\w*)\)?[ \t]*$|\bconst(?:expr)?\b[\w\s]*\s(\w+)\s*=\s*(\d\w*)\s*;`)
	// never and always match conditions that are the same in every build with stress.
	never  = regexp.MustCompile(`^(?:0|false|!defined\(DEBUG\))(?:&&[^|]*)?$|^[^|]*&&(?:0|false)$|^\((?:0|false)\)$`)
	always = regexp.MustCompile(`^(?:1|true|DEBUG|defined\(DEBUG\))$`)
)

// findCalls lists the calls in source files, by mode.
func findCalls(sources, headers []string) map[string][]Call {
	calls := map[string][]Call{}
	for _, source := range sources {
		code := codeOf(source)
		sites := callSite.FindAllStringSubmatchIndex(code, -1)
		function, open := "", conditions{}
		start, end := 0, 0 // of the function, and of the line
		for line := range strings.Lines(code) {
			end += len(line)
			if match := directive.FindStringSubmatch(line); match != nil {
				open = open.after(match[1], withoutSpaces(match[2]))
			} else if functionEnd.MatchString(line) {
				function, start = "", end
			} else if match := functionHead.FindStringSubmatch(line); match != nil && match[1] != "if" && match[1] != "compStressCompile" {
				function, start = match[1], end-len(line)
			}
			for ; len(sites) > 0 && sites[0][0] < end; sites = sites[1:] {
				mode, weight := code[sites[0][2]:sites[0][3]], code[sites[0][4]:sites[0][5]]
				call := Call{Function: function}
				call.Guard, call.Disabled = open.guard()
				call.setWeight(withoutSpaces(weight), append([]string{source}, headers...))
				if call.Weight == Computed {
					call.Expression += assignmentsTo(call.Expression, code[min(start, sites[0][0]):sites[0][0]])
				}
				calls[mode] = append(calls[mode], call)
			}
		}
	}
	return calls
}

func withoutSpaces(code string) string { return strings.Join(strings.Fields(code), "") }

// setWeight takes a named constant from the first source that defines it, if that does so once.
func (c *Call) setWeight(written string, sources []string) {
	c.Weight = literalWeight(written)
	if c.Weight != Computed {
		return
	}
	c.Expression = written
	for _, source := range sources {
		if !strings.Contains(source, written) {
			continue
		}
		definitions := slices.DeleteFunc(constant.FindAllStringSubmatch(codeOf(source), -1), func(match []string) bool { return match[1]+match[3] != written })
		if len(definitions) == 1 {
			c.Weight = literalWeight(definitions[0][2] + definitions[0][4])
		}
		if len(definitions) > 0 {
			return
		}
	}
}

// assignmentsTo quotes what some code assigns to the variables of an expression.
func assignmentsTo(expression, code string) (quoted string) {
	variables := word.FindAllString(expression, -1)
	for _, match := range assignment.FindAllStringSubmatch(code, -1) {
		if slices.Contains(variables, match[1]) {
			quoted += " after " + withoutSpaces(match[0])
		}
	}
	return quoted
}

func literalWeight(written string) int {
	if written == "MAX_STRESS_WEIGHT" {
		return 100
	}
	if weight, err := strconv.ParseUint(strings.TrimRight(written, "uU"), 0, 8); err == nil && weight <= 100 {
		return int(weight)
	}
	return Computed
}

// conditions has, for each open #if, the conditions of its arms so far.
type conditions [][]string

func (c conditions) after(directive, condition string) conditions {
	last := len(c) - 1
	switch {
	case directive == "if":
		return append(c, []string{condition})
	case directive == "ifdef":
		return append(c, []string{"defined(" + condition + ")"})
	case directive == "ifndef":
		return append(c, []string{"!defined(" + condition + ")"})
	case last < 0:
	case directive == "define":
		if c[last][0] == "!defined("+condition+")" {
			c[last][0] = "1" // an include guard
		}
	case directive == "elif":
		c[last] = append(c[last], condition)
	case directive == "else":
		c[last] = append(c[last], "1")
	default:
		return c[:last]
	}
	return c
}

// guard says what must hold for a build to take the current arms.
func (c conditions) guard() (guard string, disabled bool) {
	var terms []string
	for _, arms := range c {
		for i, condition := range arms {
			taken := i == len(arms)-1
			switch isFalse := never.MatchString(condition); {
			case isFalse || always.MatchString(condition):
				disabled = disabled || taken == isFalse
			case taken:
				terms = append(terms, condition)
			default:
				terms = append(terms, "!("+condition+")")
			}
		}
	}
	return strings.Join(terms, " && "), disabled
}
