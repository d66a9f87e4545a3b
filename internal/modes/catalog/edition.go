package catalog

import "strings"

// An Edition holds the text of built-in catalogs, by name, as they stood when a
// campaign began. Releases add modes, and a campaign must end with the ones
// that it began with. The nil edition is today's.
type Edition map[string]string

// EditionOf returns today's text of those sources that are built in.
func EditionOf(sources ...string) Edition {
	edition := Edition{}
	for _, source := range sources {
		if text, isBuiltin := builtinText(source); isBuiltin {
			edition[strings.ToLower(source)] = text
		}
	}
	return edition
}

// Load is the package's Load, with this edition's built-in catalogs.
func (e Edition) Load(source string) (*Catalog, error) {
	name := strings.ToLower(source)
	if text, stored := e[name]; stored {
		return Parse(name, []byte(text))
	}
	return Load(source)
}

func builtinText(name string) (string, bool) {
	text, err := builtin.ReadFile("builtin/" + strings.ToLower(name) + ".toml")
	return string(text), err == nil
}
