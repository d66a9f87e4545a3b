package catalog

import "fmt"

// NameRule turns a method's printed name into the name that is hashed. The
// empty rule hashes names as given.
type NameRule string

// The rules of the built-in catalogs.
const (
	HotSpotNames NameRule = "hotspot"
	CoreCLRNames NameRule = "coreclr"
)

// Validate refuses an unknown rule.
func (r NameRule) Validate() error {
	if r != "" && r != HotSpotNames && r != CoreCLRNames {
		return fmt.Errorf("unknown names rule %q; use %q or %q, or leave it out to hash names as given", string(r), HotSpotNames, CoreCLRNames)
	}
	return nil
}

// Apply returns the name that is hashed. Applying it twice changes nothing more.
func (r NameRule) Apply(printed string) string {
	switch r {
	case HotSpotNames:
		return hotSpotName(printed)
	case CoreCLRNames:
		return coreCLRName(printed)
	}
	return printed
}

// ApplyAll applies the rule to a list of distinct names, and drops the
// duplicates that this makes.
func (r NameRule) ApplyAll(printed []string) []string {
	if r == "" {
		return printed
	}
	seen := make(map[string]bool, len(printed))
	names := make([]string, 0, len(printed))
	for _, name := range printed {
		name = r.Apply(name)
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// Pattern turns a pattern that a user typed into one over hashed names.
func (r NameRule) Pattern(typed string) string {
	if r == HotSpotNames {
		return hotSpotPattern(typed)
	}
	return r.Apply(typed)
}
