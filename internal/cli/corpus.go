package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jitstress/jitstress/corpus"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// readCorpus reads the value of --corpus: an embedded corpus's name, a path,
// or - for standard input.
func (a *app) readCorpus(source string) ([]string, error) {
	if source == "-" {
		return corpus.Read(a.stdin)
	}
	if isEmbeddedCorpus(source) {
		return corpus.Embedded(strings.ToLower(source))
	}
	names, err := corpus.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--corpus %s: no such file; give a list of methods, - for standard input, or csc or javac", source)
	}
	return names, err
}

func isEmbeddedCorpus(source string) bool {
	return strings.EqualFold(source, "csc") || strings.EqualFold(source, "javac")
}

// embeddedCorpusFor names the corpus whose methods a catalog could meet.
func embeddedCorpusFor(modes *catalog.Catalog) string {
	if modes.Names == catalog.HotSpotNames || modes.Runtime == "hotspot" {
		return "javac"
	}
	return "csc"
}

func corpusTitle(source string) string {
	if source == "-" {
		return "standard input"
	}
	return source
}
