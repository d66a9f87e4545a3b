package selection

import "strings"

// Rule forces a mode on or off for the methods that match a pattern.
type Rule struct {
	Mode    string `json:"mode"`
	Pattern string `json:"pattern"`
	Force   bool   `json:"force"` // false forbids
}

// Match reports whether the whole name matches a pattern, in which * stands
// for any text and every other character for itself.
func Match(pattern, name string) bool {
	prefix, pattern, wild := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, prefix)
	if !ok || !wild {
		return ok && name == ""
	}
	for {
		part, rest, wild := strings.Cut(pattern, "*")
		if !wild {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
		if !ok {
			return false
		}
		pattern = rest
	}
}
