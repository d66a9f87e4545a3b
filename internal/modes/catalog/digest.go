package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Digest identifies a catalog by what it selects and does, in any order and
// whatever its descriptions say.
func (c *Catalog) Digest() string { return Digest(c) }

// Digest identifies several catalogs together. Journals store it, so it must
// not change for a catalog that release 1 could read.
func Digest(catalogs ...*Catalog) string {
	var definitions []string
	for _, c := range catalogs {
		for _, mode := range c.Modes {
			mode.Description = ""
			definition, _ := json.Marshal(mode) // which has only text and checked numbers
			definitions = append(definitions, string(definition))
		}
		for _, way := range c.Tierings {
			definition, _ := json.Marshal(way)
			definitions = append(definitions, fmt.Sprint(c.Rounds, string(definition)))
		}
	}
	return DigestNames(definitions)
}

// DigestNames identifies a set of lines.
func DigestNames(names []string) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "\n")))
	return hex.EncodeToString(sum[:8])
}
