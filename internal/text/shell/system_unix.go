//go:build unix

package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Users is the shell into which the user pastes.
func Users() Dialect { return Sh }

// Script is the command that has the system's shell run a line. Each pair after
// it is a placeholder in the line and its value, which is never read as syntax.
func Script(line string, pairs ...string) []string {
	var references, values []string
	for pair := range slices.Chunk(pairs, 2) {
		values = append(values, pair[1])
		references = append(references, pair[0], `"$`+strconv.Itoa(len(values))+`"`)
	}
	if values == nil {
		return []string{"sh", "-c", line}
	}
	return append([]string{"sh", "-c", strings.NewReplacer(references...).Replace(line), "sh"}, values...)
}

// Unsplit makes the line that [Split] turns into these words, whose first may be NAME=value.
func Unsplit(words []string) string {
	program := max(0, slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") }))
	return Command(words[:program], words[program:])
}

func splitWords(line string) ([]string, error) { return shellquote.Split(line) }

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
