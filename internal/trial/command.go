// Package trial describes one run of a target: what to run, what happened,
// how a failure is told from another, and how it is stored for a rerun.
package trial

import (
	"os"
	"strconv"
	"time"

	"github.com/jitstress/jitstress/internal/shell"
)

// Command is a target as the user gave it, with how its output is read.
type Command struct {
	Args []string `json:"args"`
	// Env holds NAME=value settings on top of the inherited environment.
	Env []string `json:"env,omitempty"`
	Dir string   `json:"dir,omitempty"`
	// Runtime names the adapter.
	Runtime    string `json:"runtime"`
	ExpectExit int    `json:"expect_exit,omitempty"`
	// Metrics holds NAME=REGEX; the first group of the last match is the value.
	Metrics []string `json:"metrics,omitempty"`
	// IgnoreOutput matches the lines that are left out when outputs are compared.
	IgnoreOutput []string `json:"ignore_output,omitempty"`
	// FailOutput matches a line that makes the run a failure.
	FailOutput []string `json:"fail_output,omitempty"`
	// FailIf holds conditions on metrics, such as "gc_count > 1000".
	FailIf []string `json:"fail_if,omitempty"`

	// Only holds patterns for the program's own methods, in place of the adapter's guess.
	Only []string `json:"only,omitempty"`
}

// EnterFolder starts a shell line that has to run in the command's folder.
func (c Command) EnterFolder() string {
	if here, _ := os.Getwd(); c.Dir == "" || c.Dir == here {
		return ""
	}
	return shell.Join("cd", c.Dir) + " && "
}

// CureLine is the shell line that looks for a cure for the command.
func (c Command) CureLine(timeout time.Duration) string {
	words := []string{"jitstress", "reduce", "--cure", "--runtime", c.Runtime}
	add := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, flag, value)
		}
	}
	add("--env", c.Env...)
	add("--metric", c.Metrics...)
	add("--ignore-output", c.IgnoreOutput...)
	add("--fail-output", c.FailOutput...)
	add("--fail-if", c.FailIf...)
	if c.ExpectExit != 0 {
		add("--expect-exit", strconv.Itoa(c.ExpectExit))
	}
	if timeout > 0 {
		add("--timeout", timeout.String())
	}
	return c.EnterFolder() + shell.Join(append(append(words, "--"), c.Args...)...)
}
