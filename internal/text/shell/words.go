package shell

import (
	"regexp"
	"strings"
)

var plainOnWindows = regexp.MustCompile(`^[\w+:.\\/-][\w+=:.\\/-]*$`)

// Join makes a command line for this shell.
func (d Dialect) Join(words ...string) string {
	if d != Cmd && d != PowerShell {
		return Join(words...)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = d.quoteOnWindows(word)
	}
	if d == PowerShell && len(words) > 0 && quoted[0] != words[0] {
		quoted[0] = "& " + quoted[0] // or it would be a string, and not a command
	}
	return strings.Join(quoted, " ")
}

func (d Dialect) quoteOnWindows(word string) string {
	// PowerShell splits a bare -r:a.dll into two arguments.
	isSplit := d == PowerShell && strings.HasPrefix(word, "-") && strings.ContainsAny(word, ":.")
	switch {
	case plainOnWindows.MatchString(word) && !isSplit:
		return word
	case d == PowerShell:
		return "'" + powerShellQuote.ReplaceAllString(word, "$0$0") + "'"
	}
	// A program takes backslashes before a quote in pairs.
	quoted := `"` + beforeQuote.ReplaceAllString(word, `$1$1\"`)
	quoted += word[len(strings.TrimRight(word, `\`)):] + `"`
	if strings.ContainsAny(word, `"%`) {
		return cmdSpecial.ReplaceAllString(quoted, "^$0")
	}
	return quoted
}

var beforeQuote = regexp.MustCompile(`(\\*)"`)
