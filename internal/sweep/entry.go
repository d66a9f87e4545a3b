// Package sweep runs sweeps and sums them up.
//
// A sweep runs each test unstressed for a baseline, and then once for each
// round. Every finished run goes into a journal, and a summary is built from
// journals alone, so a resumed or sharded sweep reports as a whole one does.
package sweep

import (
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// Kind marks a sweep's journal.
const Kind = "sweep"

// Identity is what the runs of one campaign have in common.
type Identity struct {
	Tests []Test `json:"tests"`
	// Modes and Corpus are digests, which the order of a list does not change.
	Modes          string   `json:"modes"`
	Corpus         string   `json:"corpus,omitempty"`
	Seed           uint64   `json:"seed,string"`
	NoStress       bool     `json:"no_stress,omitempty"`
	Force          []string `json:"force,omitempty"`
	Forbid         []string `json:"forbid,omitempty"`
	TimeoutSeconds float64  `json:"timeout_seconds,omitempty"`
	// Shard has the rounds that leave this remainder when divided by Shards.
	Shard  int `json:"shard"`
	Shards int `json:"shards"`
}

// Test is one command of a sweep. A lone command has no name.
type Test struct {
	Name    string        `json:"name,omitempty"`
	Command trial.Command `json:"command"`
}

// entry is one line of the journal, with one of its fields set beside Test.
type entry struct {
	Test     int       `json:"test"`
	Plan     *plan     `json:"plan,omitempty"`
	Baseline *finished `json:"baseline,omitempty"`
	Round    *finished `json:"round,omitempty"`
	// Problem says why the test could not be swept. A later plan clears it.
	Problem string `json:"problem,omitempty"`
}

// plan is written whenever a test is started or resumed.
type plan struct {
	// Rounds are to be run over all shards; 0 leaves that to a time budget.
	Rounds         uint64            `json:"rounds"`
	RuntimeVersion string            `json:"runtime_version,omitempty"`
	MethodModes    []string          `json:"method_modes,omitempty"`
	ProcessModes   []string          `json:"process_modes,omitempty"`
	Skipped        []harness.Skipped `json:"skipped,omitempty"`
}

// finished is one run. So that a journal grows with coverage and not with
// rounds times methods, it lists only what no earlier entry of its test did.
type finished struct {
	Round     uint64        `json:"round"`
	Outcome   trial.Outcome `json:"outcome"`
	Signature string        `json:"signature,omitempty"`
	ExitCode  int           `json:"exit_code,omitempty"`
	Metrics   trial.Metrics `json:"metrics"`
	Stdout    *trial.Output `json:"stdout,omitempty"` // of a baseline run
	Process   []string      `json:"process,omitempty"`
	Pairs     int           `json:"pairs,omitempty"`
	// Methods are new ones, and are numbered in the order of the journal.
	Methods []string `json:"methods,omitempty"`
	// Reached lists by mode the numbers of methods that had it, unmasked.
	Reached map[string][]int `json:"reached,omitempty"`
	Notes   []string         `json:"notes,omitempty"`
	Repro   string           `json:"repro,omitempty"` // relative to the journal
	Detail  string           `json:"detail,omitempty"`
}

// unmasked drops the pairs that another applied mode made void. The pairs are sorted.
func unmasked(stress trial.Stress, applied []selection.Pair) []selection.Pair {
	masks := map[string][]string{}
	for _, mode := range stress.Modes {
		masks[mode.Name] = mode.Masks
	}
	masked := map[selection.Pair]bool{}
	for _, pair := range applied {
		for _, mode := range masks[pair.Mode] {
			masked[selection.Pair{Method: pair.Method, Mode: mode}] = true
		}
	}
	var kept []selection.Pair
	for _, pair := range applied {
		if pair.Method != "" && !masked[pair] && !masked[selection.Pair{Mode: pair.Mode}] {
			kept = append(kept, pair)
		}
	}
	return kept
}
