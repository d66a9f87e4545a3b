package catalog

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jitstress/jitstress/internal/textfile"
)

const maxFileSize = 16 << 20

//go:embed builtin/*.toml
var builtin embed.FS

// Builtins lists the names of the built-in catalogs.
func Builtins() []string {
	entries, _ := builtin.ReadDir("builtin")
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".toml")
	}
	return names
}

// Load reads a built-in catalog by name, or a file.
func Load(source string) (*Catalog, error) {
	if text, err := builtin.ReadFile("builtin/" + strings.ToLower(source) + ".toml"); err == nil {
		return parseTOML(strings.ToLower(source), text)
	}
	text, err := textfile.Read(source, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--modes %s: no such file; give a TOML file, RyuJIT's compiler.h, or one of %s",
			source, strings.Join(Builtins(), ", "))
	}
	if err != nil {
		return nil, err
	}
	return parseTOML(source, text)
}
