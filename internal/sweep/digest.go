package sweep

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/catalog"
)

// DigestModes identifies modes by what they select and do, in any order.
func DigestModes(modes []catalog.Mode) string {
	definitions := make([]string, len(modes))
	for i, mode := range modes {
		mode.Description = ""
		definition, _ := json.Marshal(mode)
		definitions[i] = string(definition)
	}
	return DigestNames(definitions)
}

// DigestNames identifies a set of lines.
func DigestNames(names []string) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "\n")))
	return hex.EncodeToString(sum[:8])
}
