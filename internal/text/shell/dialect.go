package shell

import (
	"fmt"
	"regexp"
	"strings"
)

// Dialect is a shell's way to quote a word and to set a variable.
type Dialect string

// The dialects.
const (
	Sh         Dialect = "sh"
	Cmd        Dialect = "cmd"
	PowerShell Dialect = "powershell"
)

// ParseDialect reads a shell's name in any letter case.
func ParseDialect(name string) (Dialect, error) {
	switch strings.TrimSuffix(strings.ToLower(name), ".exe") {
	case "sh", "bash", "zsh":
		return Sh, nil
	case "cmd":
		return Cmd, nil
	case "powershell", "pwsh":
		return PowerShell, nil
	}
	return "", fmt.Errorf("unknown shell %q; use %s, %s or %s", name, Sh, Cmd, PowerShell)
}

var (
	cmdSpecial = regexp.MustCompile(`[\^&|<>()"%!]`)
	// PowerShell also ends a string at a typographic quote.
	powerShellQuote = regexp.MustCompile(`['‘’‚‛]`)
)

// Export writes the line that sets a variable for later commands. The name
// must be letters, digits and underscores, and the value one line.
func (d Dialect) Export(name, value string) string {
	switch {
	case d == PowerShell:
		return "$env:" + name + " = '" + powerShellQuote.ReplaceAllString(value, "$0$0") + "'"
	case d == Cmd && strings.ContainsAny(value, `"%`):
		// Quotes neither nest nor stop %NAME%. At the prompt, carets do both.
		return "set " + name + "=" + cmdSpecial.ReplaceAllString(value, "^$0")
	case d == Cmd:
		return `set "` + name + "=" + value + `"`
	}
	return "export " + name + "=" + Sh.quote(value)
}
