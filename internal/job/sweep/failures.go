package sweep

import (
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// Failure is a group of rounds of one test that failed in the same way.
type Failure struct {
	Signature string        `json:"signature"`
	Outcome   trial.Outcome `json:"outcome"`
	// Test is a command of a suite file, and TestCase a test that a runner ran.
	Test     string   `json:"test,omitempty"`
	TestCase string   `json:"test_case,omitempty"`
	Rounds   []uint64 `json:"rounds"`
	Repro    string   `json:"repro"`
	// Detail is the target's own words in the repro's round.
	Detail string `json:"detail,omitempty"`
	// FollowsStress is absent if the failure was too rare to tell, or was not checked.
	FollowsStress *bool    `json:"follows_stress,omitempty"`
	Control       *Control `json:"control,omitempty"` // of the repro's round
	// Allowed says why a correct runtime may do this, and what to do about it.
	Allowed string `json:"allowed,omitempty"`
	// Unstressed is set if a run with no stress failed in the same way.
	Unstressed bool   `json:"unstressed,omitempty"`
	Reproduce  string `json:"reproduce"`

	verdict    verdict
	needsProof bool
}

// Confirmed reports whether the failure was seen to follow its stress.
func (f Failure) Confirmed() bool { return f.verdict == follows }

// failureGroups gathers the failures of one test by signature.
type failureGroups struct {
	test      string
	baselines []finished
	groups    []*Failure
	index     map[string]*Failure
}

// addRound takes in a round, and returns those of its failures that still count.
// Rounds come in order.
func (g *failureGroups) addRound(shard shardHistory, run finished) (counted []failed) {
	for _, f := range run.Failures {
		c := shard.checks[occurrence{run.Round, f.Signature}]
		variedLater := f.unchecked && f.Outcome == trial.Mismatch && shard.learnt.Compared() == ""
		if c.Verdict == varies || variedLater {
			continue
		}
		if c.Verdict != allowed {
			counted = append(counted, f)
		}
		group := g.groupOf(f, c.Reason)
		group.Rounds = append(group.Rounds, run.Round)
		group.Unstressed = group.Unstressed || c.UnstressedFailures > 0
		if f.Repro == "" || group.Repro != "" && (group.Confirmed() || c.Verdict != follows) {
			continue
		}
		group.Repro, group.Detail, group.verdict = filepath.Join(shard.dir, f.Repro), f.Detail, c.Verdict
		group.Reproduce = shell.Join("jitstress", "replay", group.Repro)
		if c.Runs > 0 {
			group.Control = &c.Control
		}
	}
	return counted
}

// groupOf keeps the rounds whose failure is allowed apart from the others of their signature.
func (g *failureGroups) groupOf(f failed, whyAllowed string) *Failure {
	key := f.Signature + whyAllowed
	if g.index[key] != nil {
		return g.index[key]
	}
	group := &Failure{Signature: f.Signature, Outcome: f.Outcome, Test: g.test, TestCase: f.TestCase, Allowed: whyAllowed, needsProof: f.needsProof()}
	for _, run := range g.baselines {
		group.Unstressed = group.Unstressed || slices.ContainsFunc(run.Failures, func(b failed) bool { return b.Signature == f.Signature })
	}
	if g.index == nil {
		g.index = map[string]*Failure{}
	}
	g.index[key], g.groups = group, append(g.groups, group)
	return group
}

func (g *failureGroups) addTo(s *Summary) {
	for _, group := range g.groups {
		if group.Confirmed() || group.Unstressed {
			group.FollowsStress = new(group.Confirmed())
		}
		if group.Allowed != "" || group.needsProof && !group.Confirmed() {
			s.Unconfirmed = append(s.Unconfirmed, *group)
		} else {
			s.Failures = append(s.Failures, *group)
		}
	}
}
