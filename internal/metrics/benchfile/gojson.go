package benchfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

var goEvent = regexp.MustCompile(`(?m)^\s*\{.{0,200}"Action": ?"`)

// readGoJSON reads the events of go test -json. A result's line comes in several
// events, and those of packages that ran together are interleaved.
func readGoJSON(text []byte) (File, error) {
	if !goEvent.Match(text[:min(len(text), headingWithin)]) {
		return File{}, ErrUnrecognised
	}
	var packages []string
	outputs := map[string][]byte{}
	for number, line := range logLines(text) {
		if line[0] != '{' {
			continue // the go command's own messages, from 2>&1
		}
		var event struct{ Package, Output string }
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			return File{}, errorAt(number, "broken JSON, perhaps cut short: %w", err)
		}
		if _, seen := outputs[event.Package]; !seen {
			packages = append(packages, event.Package)
		}
		outputs[event.Package] = append(outputs[event.Package], event.Output...)
	}
	var printed []byte
	for _, name := range packages {
		printed = append(append(printed, outputs[name]...), '\n')
	}
	file, err := readGoBench(printed)
	file.Format = "output of go test -json"
	if located, ok := errors.AsType[*lineError](err); ok {
		return File{}, fmt.Errorf("line %d of what the tests printed: %w", located.line, located.err)
	}
	if errors.Is(err, ErrUnrecognised) {
		return File{}, errors.New("this output of go test -json holds no benchmark's result; add -bench . to the command")
	}
	return file, err
}
