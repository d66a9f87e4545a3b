package results

import (
	"errors"
	"fmt"

	"github.com/jitstress/jitstress/internal/textfile"
)

// ErrUnrecognised marks a file that is in none of the known formats.
var ErrUnrecognised = errors.New("not a result file in a known format")

const maxFileBytes = 512 << 20

// ReadFile reads a result file, and tells its format by its content.
func ReadFile(path string) (File, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return File{}, err
	}
	file, err := readHyperfine(text)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}
