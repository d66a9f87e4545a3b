// Package shell writes commands to paste, in which users' text stays text.
package shell

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// Quote makes one word for a POSIX shell. It uses single quotes, which leave
// method names readable where backslashes would not.
func Quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Join makes a POSIX command line.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Command makes a POSIX command line that sets NAME=value variables for one program.
func Command(env, args []string) string {
	var line strings.Builder
	for _, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		line.WriteString(Quote(name) + "=" + Quote(value) + " ")
	}
	return line.String() + Join(args...)
}
