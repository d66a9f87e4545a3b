package catalog

import (
	"embed"
	"strings"
)

//go:embed release1/*.toml
var release1 embed.FS

// FirstEdition is the built-in catalogs as release 1 had them. Its journals
// hold no edition.
func FirstEdition() Edition {
	edition := Edition{}
	entries, _ := release1.ReadDir("release1")
	for _, entry := range entries {
		text, _ := release1.ReadFile("release1/" + entry.Name())
		edition[strings.TrimSuffix(entry.Name(), ".toml")] = string(text)
	}
	return edition
}

// retiredFields are the keys of a mode in version 2 that are accepted and ignored.
type retiredFields struct {
	WasAssumed int `toml:"was_assumed"`
}
