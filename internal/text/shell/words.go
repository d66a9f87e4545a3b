package shell

import (
	"regexp"
	"strings"
)

var (
	plainInSh      = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)
	plainOnWindows = regexp.MustCompile(`^[\w+:.\\/-][\w+=:.\\/-]*$`)
	beforeQuote    = regexp.MustCompile(`(\\*)"`)
)

// Join makes a command line for this shell.
func (d Dialect) Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = d.quote(word)
	}
	if d == PowerShell && len(words) > 0 && quoted[0] != words[0] && !strings.HasPrefix(words[0], "-") {
		quoted[0] = "& " + quoted[0] // or it would be a string, and not a command
	}
	return strings.Join(quoted, " ")
}

// quote prefers single quotes, which leave method names readable where backslashes would not.
func (d Dialect) quote(word string) string {
	switch {
	case d == Cmd || d == PowerShell:
		return d.quoteOnWindows(word)
	case plainInSh.MatchString(word):
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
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
