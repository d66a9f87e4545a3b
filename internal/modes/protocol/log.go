package protocol

import (
	"errors"
	"io"
)

// ReadLog visits the fields of each line of an adapter's own log, which is
// written as records are. A torn last line is dropped.
func ReadLog(r io.Reader, visit func(fields []string) error) error {
	err := readLines(r, func(_ int, fields []string) error { return visit(fields) })
	if errors.Is(err, errTorn) {
		return nil
	}
	return err
}
