package sweep

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// Failure is a group of rounds of one test that failed in the same way.
type Failure struct {
	// ID is the same for the same bug in every run, on every machine.
	ID string `json:"id,omitempty"`
	// Known failures are no finding. Standing says why one is known, or what another build did.
	Known     bool          `json:"known"`
	Standing  string        `json:"standing,omitempty"`
	Signature string        `json:"signature"`
	Outcome   trial.Outcome `json:"outcome"`
	Failure   trial.Failure `json:"-"`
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
	// Unresolved says that it was too rare to settle. Control has its count.
	Unresolved bool `json:"unresolved,omitempty"`
	// ReducesTo names the compilations or the trigger, where that was needed to tell failures apart.
	ReducesTo string `json:"reduces_to,omitempty"`
	// Allowed says why a correct runtime may do this, and what to do about it.
	Allowed string `json:"allowed,omitempty"`
	// Unstressed is set if a run with no stress failed in the same way.
	Unstressed bool   `json:"unstressed,omitempty"`
	Reproduce  string `json:"reproduce"`

	verdict    lab.Answer
	needsProof bool
	// ours marks a crash that came in our measuring, and that counts only if it comes without.
	ours bool
	// told has the symptoms that were traced to ReducesTo, and byRound those of the rounds that were not.
	told    []string
	byRound map[uint64]string
}

// untold returns a round that is in a reduced failure's group only for its signature.
func (f Failure) untold() (round uint64, found bool) {
	for _, round := range f.Rounds {
		if symptom, untraced := f.byRound[round]; untraced && f.ReducesTo != "" && !namesItsBug(f.Failure) && !slices.Contains(f.told, symptom) {
			return round, true
		}
	}
	return 0, false
}

// Confirmed reports whether the failure was seen to follow its stress or the optimiser.
func (f Failure) Confirmed() bool { return confirms(f.verdict) }

// failureGroups gathers the failures of one test by what they reduce to, or else by signature.
type failureGroups struct {
	test, program string
	baselines     []finished
	groups        []*Failure
	// bySignature has the first group of each signature, and byBug that of each key.
	bySignature, byBug map[string]*Failure
}

// addRound takes in a round, and returns those of its failures that still count.
// Rounds come in order.
func (g *failureGroups) addRound(shard shardHistory, run finished) (counted []failed) {
	for _, f := range run.Failures {
		c := shard.checks[occurrence{run.Round, f.signature()}]
		variedLater := f.Unchecked && f.Failure.Outcome == trial.Mismatch && shard.learnt.Compared() == ""
		if c.Verdict == varies || variedLater {
			continue
		}
		if c.Verdict != allowed {
			counted = append(counted, f)
		}
		b := shard.bugs[occurrence{run.Round, f.signature()}]
		if b.Repro != "" {
			f.Repro, f.Detail, c.Verdict = b.Repro, b.Detail, lab.Follows
		}
		group := g.groupOf(f, b.Key, c.Reason)
		group.Rounds = append(group.Rounds, run.Round)
		if b.Key == "" && (c.Verdict == lab.Open || confirms(c.Verdict)) {
			group.byRound[run.Round] = f.Symptom
		} else {
			group.told = append(group.told, f.Symptom)
		}
		group.Unstressed = group.Unstressed || c.UnstressedFailures > 0
		if f.Repro == "" || group.Repro != "" && (group.Confirmed() || !confirms(c.Verdict)) {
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
func (g *failureGroups) groupOf(f failed, bug, whyAllowed string) *Failure {
	if g.byBug == nil {
		g.bySignature, g.byBug = map[string]*Failure{}, map[string]*Failure{}
	}
	signature := f.signature()
	alike := g.bySignature[signature+whyAllowed]
	group := g.byBug[bug]
	if group == nil && alike != nil && (bug == "" || alike.ReducesTo == "") {
		group = alike
	}
	if group == nil {
		group = &Failure{
			Signature: signature, Outcome: f.Failure.Outcome, Failure: f.Failure, Test: g.test, TestCase: f.Failure.Test,
			Allowed: whyAllowed, needsProof: f.needsProof(), ours: f.MaybeMeasuring, byRound: map[uint64]string{},
		}
		group.Unstressed = slices.ContainsFunc(g.baselines, func(run finished) bool {
			return slices.ContainsFunc(run.Failures, func(other failed) bool { return other.Failure.Is(f.Failure) })
		})
		g.groups = append(g.groups, group)
	}
	g.bySignature[signature+whyAllowed] = cmp.Or(alike, group)
	if bug != "" {
		g.byBug[bug], group.ReducesTo = group, bug
	}
	return group
}

func (g *failureGroups) addTo(s *Summary, histories []*history) {
	plainTrusted := !slices.ContainsFunc(histories, func(h *history) bool { return h.trusts != "" })
	for _, group := range g.groups {
		group.ID = group.id(cmp.Or(histories[0].start.Program, g.program))
		for _, h := range histories {
			if said, asked := h.standings[group.ID]; asked && !group.Known {
				group.Known, group.Standing = said.Known, said.Why
			}
		}
		if group.Confirmed() || group.Unstressed {
			group.FollowsStress = new(group.verdict == lab.Follows)
		}
		// What trusted runs show too is no finding. What was only seen under stress is one, however rare.
		harmless := group.needsProof && !group.Confirmed() && (group.verdict != lab.Undecided || group.ours || group.Unstressed && plainTrusted)
		if group.Allowed != "" || harmless {
			s.Unconfirmed = append(s.Unconfirmed, *group)
			continue
		}
		group.Unresolved = group.verdict == lab.Undecided
		s.Failures = append(s.Failures, *group)
	}
}
