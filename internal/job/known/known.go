// Package known gives failures their ids, and reads the files that list accepted ones.
package known

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/text/textfile"
)

// ID names a bug by what identifies it. No part may depend on the machine, the seed or the round.
func ID(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:6])
}

// IDs is a set of accepted failures.
type IDs map[string]bool

// leadingID allows for the quotes of a spreadsheet and the marks of a list.
var leadingID = regexp.MustCompile("^[\\s\"'`*|-]*([0-9a-f]{12})\\b")

// Read takes the id from the start of each line. A line with none, such as a comment or a
// heading, is passed over: that can only make a failure count. With no path, the set is nil.
func Read(path string) (IDs, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("--known: %w; give a file with an id at the start of each line", err)
	}
	defer func() { _ = file.Close() }()
	ids := IDs{}
	err = textfile.Lines(path, file, func(_ int, line []byte) error {
		if match := leadingID.FindStringSubmatch(strings.ToLower(string(line))); match != nil {
			ids[match[1]] = true
		}
		return nil
	})
	return ids, err
}
