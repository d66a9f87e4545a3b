package shell

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Split turns a command line into words. A shell would add its own start-up
// to every timing and hide the runtime, so one is used only where the line needs it.
func Split(line string) (words []string, throughShell bool, err error) {
	words, err = shellquote.Split(line)
	if err != nil {
		return nil, false, fmt.Errorf("cannot read the command %q: %w", line, err)
	}
	if len(words) == 0 {
		return nil, false, errors.New("a command is empty")
	}
	if needsShell(line) {
		return []string{"sh", "-c", line}, true, nil
	}
	return words, false, nil
}

var (
	quotedText  = regexp.MustCompile(`(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"`)
	shellSyntax = regexp.MustCompile("[|&;<>()$`*?\n]|(^|[ =])~")
)

func needsShell(line string) bool {
	return shellSyntax.MatchString(quotedText.ReplaceAllStringFunc(strings.TrimSpace(line), func(quoted string) string {
		if quoted[0] == '"' && strings.ContainsAny(quoted, "$`") {
			return quoted // double quotes do not stop these
		}
		return "literal"
	}))
}
