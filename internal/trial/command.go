// Package trial describes one run of a target: what to run, what happened,
// how a failure is told from another, and how it is stored for a rerun.
package trial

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
}
