package trial

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// ParseRules reads the MODE[=PATTERN] values of --force and --forbid, and
// orders them so that the last match is right: a rule with a pattern beats one
// without, and otherwise forbidding wins. A forced mode also turns off the
// drawn modes that would mask it, or that it excludes.
func ParseRules(c *catalog.Catalog, force, forbid []string) ([]selection.Rule, error) {
	var typed []selection.Rule
	for i, value := range slices.Concat(force, forbid) {
		rule, err := parseRule(c, value)
		rule.Force = i < len(force)
		if err != nil && rule.Force {
			return nil, fmt.Errorf("--force %s: %w", value, err)
		}
		if err != nil {
			return nil, fmt.Errorf("--forbid %s: %w", value, err)
		}
		typed = append(typed, rule)
	}
	slices.SortStableFunc(typed, func(a, b selection.Rule) int { return cmp.Compare(specificity(a), specificity(b)) })

	var unmasking []selection.Rule
	for _, rule := range typed {
		forced, _ := c.Find(rule.Mode) // found when it was parsed
		for _, mode := range c.Modes {
			if rule.Force && (mode.Hides(rule.Mode) || mode.Excludes(forced)) {
				unmasking = append(unmasking, selection.Rule{Mode: mode.Name, Pattern: patternFor(mode, rule.Pattern)})
			}
		}
	}
	return append(unmasking, typed...), nil
}

func parseRule(c *catalog.Catalog, value string) (selection.Rule, error) {
	name, pattern, patterned := strings.Cut(value, "=")
	mode, err := c.Find(strings.TrimSpace(name))
	switch {
	case err != nil:
		return selection.Rule{}, err
	case !patterned || pattern == "*":
		return selection.Rule{Mode: mode.Name, Pattern: "*"}, nil
	case mode.Scope == catalog.ProcessWide:
		return selection.Rule{}, fmt.Errorf("%s is process-wide, so it takes no pattern", mode.Name)
	case pattern == "":
		return selection.Rule{}, fmt.Errorf("the pattern is empty; write %s alone for every method", mode.Name)
	}
	return selection.Rule{Mode: mode.Name, Pattern: c.Names.Pattern(pattern)}, nil
}

func specificity(rule selection.Rule) int {
	if rule.Pattern == "*" {
		return 0
	}
	return 1
}

// patternFor widens a pattern for a process-wide mode, which has no method to match.
func patternFor(mode catalog.Mode, pattern string) string {
	if mode.Scope == catalog.ProcessWide {
		return "*"
	}
	return pattern
}
