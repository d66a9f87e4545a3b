package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

const mostNotes = 5

// Summary is the result of sweep and report.
type Summary struct {
	RoundsRun int           `json:"rounds_run"`
	Seed      uint64        `json:"seed,string"`
	Shards    int           `json:"shards"`
	Failures  []Failure     `json:"failures"`
	Missing   []Missing     `json:"missing"`
	Duplicate []LeftOut     `json:"duplicate"`
	Foreign   []LeftOut     `json:"foreign"`
	Tests     []TestSummary `json:"tests"`
}

// Failure is a group of rounds of one test that failed in the same way.
type Failure struct {
	Signature string        `json:"signature"`
	Outcome   trial.Outcome `json:"outcome"`
	Test      string        `json:"test,omitempty"`
	Rounds    []uint64      `json:"rounds"`
	Repro     string        `json:"repro"`
	// Detail is the target's own words in the repro's round.
	Detail string `json:"detail,omitempty"`
	// Unstressed is set if a run with no stress failed in the same way.
	Unstressed bool   `json:"unstressed,omitempty"`
	Reproduce  string `json:"reproduce"`
}

// Missing is a shard that is absent or unfinished.
type Missing struct {
	Shard  int    `json:"shard"`
	Test   string `json:"test,omitempty"`
	Reason string `json:"reason"`
}

// TestSummary is what the sweep of one command did.
type TestSummary struct {
	Name           string `json:"name,omitempty"`
	Command        string `json:"command"`
	Runtime        string `json:"runtime"`
	RuntimeVersion string `json:"runtime_version,omitempty"`
	// Problem says why the test could not be swept.
	Problem         string            `json:"problem,omitempty"`
	BaselineRuns    int               `json:"baseline_runs"`
	BaselineSeconds float64           `json:"baseline_seconds,omitempty"` // the median
	OutputVaries    bool              `json:"output_varies,omitempty"`
	Skipped         []harness.Skipped `json:"skipped,omitempty"`
	Coverage        Coverage          `json:"coverage"`
	Rounds          []Round           `json:"rounds"`
	Notes           []string          `json:"notes,omitempty"`
}

// Round is one stressed run.
type Round struct {
	Round     uint64        `json:"round"`
	Outcome   trial.Outcome `json:"outcome"`
	Signature string        `json:"signature,omitempty"`
	Process   []string      `json:"process_modes,omitempty"`
	Pairs     int           `json:"pairs"`
	Metrics   trial.Metrics `json:"metrics"`
	// Reached counts the pairs covered by this round and those before it.
	Reached int `json:"reached"`
}

// located is a round with the folder that its repro's path is relative to.
type located struct {
	finished
	dir string
}

func (s *Summary) addTest(identity Identity, shards []*shard, test int) {
	command := identity.Tests[test].Command
	t := TestSummary{Name: identity.Tests[test].Name, Command: shell.Command(command.Env, command.Args), Runtime: command.Runtime, Rounds: []Round{}}
	var baselines []finished
	var ledgers []*ledger
	runs := map[uint64]located{}
	for _, shard := range shards {
		l := shard.ledgers[test]
		ledgers, baselines = append(ledgers, l), append(baselines, l.baselines...)
		t.absorb(l)
		for round, run := range l.rounds {
			// Of two copies of a round, the one that failed says more.
			if other, taken := runs[round]; !taken || other.Outcome == trial.Pass || other.Repro == "" && run.Repro != "" {
				runs[round] = located{run, shard.dir}
			}
		}
	}
	s.addUnfinished(shards, test, t.Name, runs)
	t.describeBaseline(baselines)
	groups := map[string]int{}
	for _, number := range slices.Sorted(maps.Keys(runs)) {
		run := runs[number]
		if run.Outcome == trial.Mismatch && t.OutputVaries {
			run.Outcome, run.Signature = trial.Pass, ""
		}
		t.Rounds = append(t.Rounds, Round{number, run.Outcome, run.Signature, run.Process, run.Pairs, run.Metrics, 0})
		t.addNotes(run.Notes...)
		if run.Outcome != trial.Pass {
			s.addFailure(groups, t.Name, run, baselines)
		}
	}
	t.Coverage = measureCoverage(ledgers, t.Rounds)
	s.RoundsRun += len(t.Rounds)
	s.Tests = append(s.Tests, t)
}

func (t *TestSummary) absorb(l *ledger) {
	t.Problem = cmp.Or(t.Problem, l.problem)
	if t.RuntimeVersion == "" {
		t.RuntimeVersion, t.Skipped = l.plan.RuntimeVersion, l.plan.Skipped
	} else if version := l.plan.RuntimeVersion; version != "" && version != t.RuntimeVersion {
		t.addNotes(fmt.Sprintf("shards ran on different versions of the runtime: %s and %s", t.RuntimeVersion, version))
	}
	// Each shard is judged by its own baseline, since hosts may print different things.
	t.OutputVaries = t.OutputVaries || outputVaries(l.baselines)
}

func (t *TestSummary) addNotes(notes ...string) {
	for _, note := range notes {
		if len(t.Notes) < mostNotes && !slices.Contains(t.Notes, note) {
			t.Notes = append(t.Notes, note)
		}
	}
}

func (t *TestSummary) describeBaseline(baselines []finished) {
	var seconds []float64
	failed := 0
	for _, run := range baselines {
		t.addNotes(run.Notes...)
		if run.Outcome == trial.Pass {
			seconds = append(seconds, run.Metrics[trial.ElapsedSeconds])
		} else {
			failed++
		}
	}
	if t.BaselineRuns = len(baselines); len(seconds) > 0 {
		slices.Sort(seconds)
		t.BaselineSeconds = seconds[len(seconds)/2]
	}
	if failed > 0 {
		t.addNotes(fmt.Sprintf("%d of %d runs with no stress failed too; if copies of the target clash over a file or a port, use --jobs 1", failed, len(baselines)))
	}
}

func (s *Summary) addFailure(groups map[string]int, test string, run located, baselines []finished) {
	index, known := groups[run.Signature]
	if !known {
		index, groups[run.Signature] = len(s.Failures), len(s.Failures)
		unstressed := slices.ContainsFunc(baselines, func(b finished) bool { return b.Signature == run.Signature })
		s.Failures = append(s.Failures, Failure{Signature: run.Signature, Outcome: run.Outcome, Test: test, Unstressed: unstressed})
	}
	failure := &s.Failures[index]
	failure.Rounds = append(failure.Rounds, run.Round)
	if failure.Repro == "" && run.Repro != "" {
		failure.Repro, failure.Detail = filepath.Join(run.dir, run.Repro), run.Detail
		failure.Reproduce = shell.Join("jitstress", "replay", failure.Repro)
	}
}

// addUnfinished names the shards that are present but lack rounds of a test.
func (s *Summary) addUnfinished(shards []*shard, test int, name string, runs map[uint64]located) {
	var planned uint64
	started := map[int]bool{}
	for _, shard := range shards {
		l := shard.ledgers[test]
		planned = min(max(planned, l.plan.Rounds), MaxRounds)
		started[shard.identity.Shard] = started[shard.identity.Shard] || len(l.baselines) > 0
	}
	for _, index := range slices.Sorted(maps.Keys(started)) {
		var absent []uint64
		for round := uint64(index); round < planned; round += uint64(s.Shards) {
			if _, done := runs[round]; !done {
				absent = append(absent, round)
			}
		}
		reason := fmt.Sprintf("shard %d/%d ", index, s.Shards)
		switch {
		case !started[index]:
			reason += "ran no round"
		case len(absent) > 0:
			reason += fmt.Sprintf("lacks %d of its rounds, from round %d", len(absent), absent[0])
		default:
			continue
		}
		s.Missing = append(s.Missing, Missing{index, name, reason})
	}
}
