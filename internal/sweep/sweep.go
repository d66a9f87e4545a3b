package sweep

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jitstress/jitstress/internal/campaign"
	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// MaxRounds is the most rounds that a sweep may plan.
const MaxRounds = 10_000_000

// Sweep is a campaign to run or resume.
type Sweep struct {
	Identity
	Dir string
	// Rounds is how many to run over all shards. With 0, each test gets one cycle
	// of its rarest mode, or cycle after cycle while there is a Budget.
	Rounds uint64
	Budget time.Duration // after which no run is started; 0 for none
	Jobs   int
	// Open makes a test ready to run. The sweep closes the harness.
	Open     func(ctx context.Context, test int) (Target, error)
	Progress func(Progress)

	mu       sync.Mutex
	journal  *campaign.Journal[entry]
	ledgers  []*ledger
	deadline time.Time
}

// Target is an open test.
type Target struct {
	*harness.Harness
	Request harness.Request // the stress of round 0, and perhaps a timeout and methods
	Names   catalog.NameRule
	Skipped []harness.Skipped
}

// Progress is the state of one test after a round.
type Progress struct {
	Test        int
	Done, Total int // rounds of this shard, in the current cycle
	Remaining   time.Duration
	Round       uint64
	NewFailure  string // the signature, if this round was the first to fail so
}

// storeError is a failure to store results, after which no test can go on.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

// Run runs what the journal lacks. In a suite, a test that cannot be swept is
// recorded as such and the others go on.
func (s *Sweep) Run(ctx context.Context) (err error) {
	var entries []entry
	if s.journal, entries, err = campaign.Open[Identity, entry](s.Dir, Kind, s.Identity); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.journal.Close()) }()
	s.ledgers = newLedgers(len(s.Tests))
	for _, e := range entries {
		if err := addEntry(s.ledgers, e); err != nil {
			return fmt.Errorf("%s: %w", s.Dir, err)
		}
	}
	if s.Budget > 0 {
		s.deadline = time.Now().Add(s.Budget)
	}
	finished := make([]bool, len(s.Tests))
	for left := len(s.Tests); left > 0 && !s.outOfTime(); {
		for test := range s.Tests {
			if finished[test] || s.outOfTime() {
				continue
			}
			if finished[test], err = s.sweepOrSetAside(ctx, test); err != nil {
				return err
			}
			if finished[test] {
				left--
			}
		}
	}
	return nil
}

func (s *Sweep) sweepOrSetAside(ctx context.Context, test int) (finished bool, err error) {
	finished, err = s.sweepTest(ctx, test)
	if _, fatal := errors.AsType[storeError](err); err == nil || fatal || ctx.Err() != nil || len(s.Tests) == 1 {
		return finished, err
	}
	return true, s.record(entry{Test: test, Problem: err.Error()})
}

func (s *Sweep) outOfTime() bool { return !s.deadline.IsZero() && time.Now().After(s.deadline) }

// record stores an entry. During parallel runs, the caller holds the lock.
func (s *Sweep) record(e entry) error {
	if err := s.journal.Append(e); err != nil {
		return storeError{err}
	}
	return addEntry(s.ledgers, e)
}

// sweepTest runs a test's rounds, or under an open-ended budget its next cycle,
// so that the tests of a suite take turns.
func (s *Sweep) sweepTest(ctx context.Context, test int) (finished bool, err error) {
	target, err := s.Open(ctx, test)
	if err != nil {
		return false, err
	}
	defer target.Close()
	t := &testRun{Sweep: s, test: test, ledger: s.ledgers[test], Target: target}
	planned, cycle := planFor(target)
	if !target.Request.Stress.Active() {
		return false, fmt.Errorf("there is no stress to sweep on this %s target; name its runtime with --runtime, or give a catalog with --modes", target.Command.Runtime)
	}
	if was := t.ledger.plan.RuntimeVersion; len(t.ledger.baselines) > 0 && was != planned.RuntimeVersion {
		return false, fmt.Errorf("%s holds runs on version %s of the runtime, and this is %s; choose another --out", s.Dir, was, planned.RuntimeVersion)
	}
	if planned.Rounds = s.Rounds; s.Rounds == 0 && s.Budget == 0 {
		planned.Rounds = cycle
	}
	if err := t.establishBaseline(ctx, planned); err != nil {
		return false, err
	}
	var todo []uint64
	for round := uint64(s.Shard); round < MaxRounds; round += uint64(s.Shards) {
		if planned.Rounds > 0 && round >= planned.Rounds || planned.Rounds == 0 && len(todo) >= max(int(cycle), 8*s.Jobs) {
			break
		}
		if _, done := t.ledger.rounds[round]; !done {
			todo = append(todo, round)
		}
	}
	if err := t.runRounds(ctx, todo); err != nil {
		return false, err
	}
	return planned.Rounds > 0 || len(todo) == 0, t.runControls(ctx)
}

// planFor lists the modes that can come on, and the cycle of the rarest.
func planFor(target Target) (p plan, cycle uint64) {
	p = plan{RuntimeVersion: target.Runtime.Info().Version, Skipped: target.Skipped}
	stress, cycle := target.Request.Stress, 1
	for _, mode := range stress.Modes {
		drawn, forced := stress.Drawn && mode.Weight > 0, false
		for _, rule := range stress.Rules {
			if rule.Mode == mode.Name && rule.Pattern == "*" {
				drawn, forced = false, rule.Force
			} else if rule.Mode == mode.Name && rule.Force {
				forced = true
			}
		}
		if drawn {
			cycle = max(cycle, selection.CycleLength(mode.Selection().Points))
		}
		if (drawn || forced) && mode.Scope == catalog.PerMethod {
			p.MethodModes = append(p.MethodModes, mode.Name)
		} else if drawn || forced {
			p.ProcessModes = append(p.ProcessModes, mode.Name)
		}
	}
	return p, cycle
}

// detail shows what is particular to one failing run.
func detail(seen trial.Observation) string {
	if seen.Outcome == trial.Mismatch {
		return seen.Difference
	}
	if seen.Fatal != nil {
		return seen.Fatal.Detail
	}
	return seen.Excerpt(8)
}
