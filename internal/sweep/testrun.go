package sweep

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// dotnetTestSuccess is the exit code of a passing test of the .NET runtime.
const dotnetTestSuccess = 100

// testRun is the sweep of one open test.
type testRun struct {
	*Sweep
	Target
	test   int
	ledger *ledger
}

// establishBaseline makes the first unstressed runs, all of which must pass.
// Nothing is stored until one has, so that a mistyped command leaves no campaign.
func (t *testRun) establishBaseline(ctx context.Context, planned plan) error {
	if len(t.ledger.baselines) > 0 {
		t.Command.ExpectExit = t.ledger.baselines[0].ExitCode
		if err := t.record(entry{Test: t.test, Plan: &planned}); err != nil {
			return err
		}
	}
	for len(t.ledger.baselines) < firstBaselines {
		first := len(t.ledger.baselines) == 0
		seen, err := t.Harness.Run(ctx, harness.Request{Timeout: t.Request.Timeout, ListMethods: true})
		if err != nil {
			return err
		}
		if first && t.Command.ExpectExit == 0 && seen.ExitCode == dotnetTestSuccess && seen.Outcome == trial.Fail && seen.Reason == "" {
			t.Command.ExpectExit, seen.Outcome = dotnetTestSuccess, trial.Pass
		}
		if seen.Outcome != trial.Pass {
			return t.baselineError(seen)
		}
		if first {
			if err := t.record(entry{Test: t.test, Plan: &planned}); err != nil {
				return err
			}
		}
		if err := t.recordBaseline(seen); err != nil {
			return err
		}
	}
	t.Request.Baseline = t.ledger.baseline()
	t.Request.Timeout = cmp.Or(t.Request.Timeout, t.ledger.timeout())
	if t.Request.Methods == nil {
		t.Request.Methods = t.ledger.listedMethods()
	}
	return nil
}

func (t *testRun) baselineError(seen trial.Observation) error {
	problem := fmt.Sprintf("with no stress, the target does not pass (%s)", seen.Signature())
	if seen.Outcome == trial.Fail && seen.Reason == "" {
		problem += fmt.Sprintf("; if that is success, add --expect-exit %d", seen.ExitCode)
	}
	return fmt.Errorf("%s\nIf the JIT is the suspect, try:\n  %s", strings.TrimSpace(problem+"\n"+detail(seen)), t.Command.CureLine(t.Request.Timeout))
}

func (t *testRun) recordBaseline(seen trial.Observation) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	run := t.ledger.condense(trial.Stress{}, seen)
	if run.Stdout = &seen.Stdout; len(t.ledger.baselines) > 0 {
		run.Stdout = &trial.Output{Digest: seen.Stdout.Digest}
	}
	return t.record(entry{Test: t.test, Baseline: run})
}

// runControls makes more unstressed runs after a failure. They run in parallel
// as the rounds did, so that a clash between copies of the target shows too.
func (t *testRun) runControls(ctx context.Context) error {
	if err := t.runNeutral(ctx); err != nil {
		return err
	}
	for len(t.ledger.baselines) < t.ledger.baselinesWanted() {
		group, ctx := errgroup.WithContext(ctx)
		for range min(t.Jobs, t.ledger.baselinesWanted()-len(t.ledger.baselines)) {
			group.Go(func() error {
				seen, err := t.Harness.Run(ctx, harness.Request{Timeout: t.Request.Timeout, ListMethods: true})
				if err != nil {
					return err
				}
				return t.recordBaseline(seen)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// runNeutral checks whether an output that differed is one that a correct
// runtime may change. If so, the run counts as a baseline that varied.
func (t *testRun) runNeutral(ctx context.Context) error {
	mode := t.Runtime.Info().Neutral
	if mode == nil || t.ledger.count(trial.Mismatch) == 0 || outputVaries(t.ledger.baselines) || len(t.ledger.baselines) >= t.ledger.baselinesWanted() {
		return nil
	}
	stress := trial.Stress{Modes: []catalog.Mode{*mode}, Pairs: []selection.Pair{{Mode: mode.Name}}}
	seen, err := t.Harness.Run(ctx, harness.Request{Stress: stress, Timeout: t.Request.Timeout})
	// A wrapper may hide an option that clashes with the mode, which is no reason to stop.
	if err != nil || seen.Outcome != trial.Pass || !t.Request.Baseline.Differs(seen) {
		return ctx.Err()
	}
	seen.Applied, seen.Notes = nil, []string{mode.Description}
	return t.recordBaseline(seen)
}

func (t *testRun) runRounds(parent context.Context, todo []uint64) error {
	group, ctx := errgroup.WithContext(parent)
	group.SetLimit(t.Jobs)
	start, before, done := time.Now(), len(t.ledger.rounds), 0
	for _, round := range todo {
		if ctx.Err() != nil || t.outOfTime() {
			break
		}
		group.Go(func() error {
			if t.outOfTime() {
				return nil
			}
			newFailure, err := t.runRound(ctx, round)
			if err != nil {
				return fmt.Errorf("round %d: %w", round, err)
			}
			t.mu.Lock()
			defer t.mu.Unlock()
			done++
			remaining := time.Since(start) / time.Duration(done) * time.Duration(len(todo)-done)
			if t.Budget > 0 && (t.Rounds == 0 || remaining > time.Until(t.deadline)) {
				remaining = max(0, time.Until(t.deadline))
			}
			t.Progress(Progress{t.test, before + done, before + len(todo), remaining, round, newFailure})
			return nil
		})
	}
	return cmp.Or(group.Wait(), parent.Err())
}

// runRound runs and stores one round. The first to fail in a new way also
// leaves its logs and a repro, before its entry says that they exist.
func (t *testRun) runRound(ctx context.Context, round uint64) (newFailure string, err error) {
	request, folder := t.Request, ""
	request.Stress.Round = round
	request.LogDir = func(seen trial.Observation) string {
		t.mu.Lock()
		defer t.mu.Unlock()
		if seen.Outcome == trial.Pass || !t.ledger.wantsRepro(seen.Signature(), round) {
			return ""
		}
		folder = t.failureFolder(round)
		return filepath.Join(t.Dir, folder)
	}
	seen, err := t.runTellingSlowFromHung(ctx, request)
	if err == nil && folder != "" {
		err = t.Repro(t.Names, request, seen).Write(filepath.Join(t.Dir, folder, trial.ReproName))
	}
	if err != nil && folder != "" {
		return "", storeError{fmt.Errorf("%w; the finished runs are kept, so make room and repeat the command to resume", err)}
	}
	if err != nil {
		return "", err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	run := t.ledger.condense(request.Stress, seen)
	if folder != "" {
		run.Repro, run.Detail = folder+"/"+trial.ReproName, detail(seen)
		if _, known := t.ledger.reproIn[run.Signature]; !known {
			newFailure = run.Signature
		}
	}
	return newFailure, t.record(entry{Test: t.test, Round: run})
}

func (t *testRun) failureFolder(round uint64) string {
	if len(t.Tests) == 1 {
		return fmt.Sprintf("failures/round-%d", round)
	}
	return fmt.Sprintf("failures/test-%d-round-%d", t.test, round)
}
