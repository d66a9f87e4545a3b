package shell

import (
	"errors"
	"fmt"
)

// Split turns a command line into words. A shell would add its own start-up
// to every timing and hide the runtime, so one is used only where the line needs it.
func Split(line string) (words []string, throughShell bool, err error) {
	words, err = splitWords(line)
	if err != nil {
		return nil, false, fmt.Errorf("cannot read the command %q: %w", line, err)
	}
	if len(words) == 0 {
		return nil, false, errors.New("a command is empty")
	}
	if needsShell(line) {
		return Script(line), true, nil
	}
	return words, false, nil
}
