package format

import (
	"embed"
	"slices"
	"strings"
)

//go:embed release1/*.toml
var release1 embed.FS

// FirstCatalogs is the text of release 1's built-in catalogs, by name. Its journals do not hold them.
func FirstCatalogs() map[string]string {
	texts := map[string]string{}
	entries, _ := release1.ReadDir("release1")
	for _, entry := range entries {
		text, _ := release1.ReadFile("release1/" + entry.Name())
		texts[strings.TrimSuffix(entry.Name(), ".toml")] = string(text)
	}
	return texts
}

// RetiredCatalogKeys are those of a catalog's mode that are accepted and ignored.
type RetiredCatalogKeys struct {
	WasAssumed int `toml:"was_assumed"`
}

// RetiredLockKeys are the same for a lock's mode.
type RetiredLockKeys struct {
	Selected int `toml:"selected,omitempty"`
}

// WasBuiltIn reports whether release 1 or 2 had a built-in catalog with this digest of
// its modes and weights. Their locks do not name their source.
func WasBuiltIn(name, digest string) bool {
	return slices.Contains(map[string][]string{
		"coreclr":     {"86bcda51332ae501", "9dd48ea7a2f17ef5"},
		"hotspot":     {"67e5fe87253e5b5f", "0c5af985abea9bf3"},
		"v8":          {"23b16f8d9f30af5e", "4dae0b345cef1920"},
		"ryujit":      {"15c676e76615dfd9", "1bd7b2e01a520897"},
		"ryujit-2023": {"4584a95b46ffaaf8", "59a681b12e700777"},
		"ryujit-8":    {"aafd518795f10e4a"},
		"ryujit-9":    {"613905f9716376ac"},
		"ryujit-10":   {"959af4c0dee6cc59"},
	}[name], digest)
}
