// Package known gives failures ids that last from run to run, and reads the lists
// of them with which users keep old failures from failing a job.
package known

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

var word = regexp.MustCompile(`[a-z0-9]+`)

// ID names a failure after some facts, which must be the same wherever it
// comes. It starts with their first words, and is safe as the name of a file.
func ID(facts ...string) string {
	const longest = 40
	whole := strings.Join(facts, "\n")
	words := strings.Join(word.FindAllString(strings.ToLower(whole), -1), "-")
	return strings.TrimLeft(fmt.Sprintf("%s-%06x", strings.TrimRight(words[:min(len(words), longest)], "-"), hash.MethodKey(whole)>>40), "-")
}

// A List holds the ids that are known. A nil list has none.
type List map[string]bool

var leadingID = regexp.MustCompile(`^[\s\p{Zs}"']*([a-z0-9-]+)`)

// Read reads a file that has an id at the start of each line, and any text after it.
// An empty path gives an empty list.
func Read(path string) (List, error) {
	list := List{}
	if path == "" {
		return list, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return list, textfile.Lines(path, file, func(_ int, line []byte) error {
		if id := leadingID.FindStringSubmatch(strings.ToLower(string(line))); id != nil {
			list[id[1]] = true
		}
		return textfile.Check(line)
	})
}
