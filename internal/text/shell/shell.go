// Package shell reads command lines as this system does, and writes commands to
// paste into the user's shell, in which users' text stays text.
package shell

import (
	"slices"
	"strings"
)

// Quote makes one word for the user's shell.
func Quote(word string) string { return Users().quote(word) }

// Join makes a command line for the user's shell.
func Join(words ...string) string { return Users().Join(words...) }

// Command makes a command line that sets NAME=value variables for one program.
func Command(env, args []string) string { return Users().Line(Start{Env: env, Args: args}) }

// Start is a program with its surroundings, all of which are optional.
type Start struct {
	Dir       string
	Env, Args []string
	Input     string // a file
}

// Line writes a start as one line. Its variables do not outlast the program, or they
// would reach the next command that is pasted. With no program, they are simply set.
func (d Dialect) Line(s Start) string {
	if d != Cmd && d != PowerShell {
		return shLine(s)
	}
	if len(s.Args) == 0 {
		return strings.Join(d.exports(s.Env), map[Dialect]string{Cmd: " && ", PowerShell: "; "}[d])
	}
	if s.Dir == "" && len(s.Env) == 0 && s.Input == "" {
		return d.Join(s.Args...)
	}
	// Neither shell can set a variable for one command, and PowerShell has no <, so a cmd of its own runs it.
	steps := append(Cmd.exports(s.Env), Cmd.Join(s.Args...))
	if s.Dir != "" {
		steps = slices.Insert(steps, 0, "cd /d "+Cmd.quote(s.Dir))
	}
	script := strings.Join(steps, "&& ") // an unquoted value would take in a space
	if s.Input != "" {
		script += " < " + Cmd.quote(s.Input)
	}
	if d == PowerShell {
		return `cmd --% /d /c "` + script + `"`
	}
	parts := strings.Split(`"`+script+`"`, `"`)
	for i := 0; i < len(parts); i += 2 { // what the user's own cmd sees as unquoted
		parts[i] = cmdSpecial.ReplaceAllString(parts[i], "^$0")
	}
	return "cmd /d /c " + strings.Join(parts, `"`)
}

func (d Dialect) exports(env []string) (lines []string) {
	for _, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		lines = append(lines, d.Export(name, value))
	}
	return lines
}

func shLine(s Start) (line string) {
	if s.Dir != "" {
		line = Sh.Join("cd", s.Dir) + " && "
	}
	for _, setting := range s.Env {
		name, value, _ := strings.Cut(setting, "=")
		line += Sh.quote(name) + "=" + Sh.quote(value) + " "
	}
	if line += Sh.Join(s.Args...); s.Input != "" {
		line += " < " + Sh.quote(s.Input)
	}
	return line
}
