package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// checkFailures gives a verdict to every failure that is waiting for one.
func (t *testRun) checkFailures(ctx context.Context) error {
	for {
		open := t.history.nextToCheck()
		if len(open) == 0 || !t.session.job.Accepted.any() && t.session.stops(t.test) {
			clear(t.originals)
			return nil
		}
		t.progress(Progress{Doing: fmt.Sprintf("checking the failure of round %d", open[0].Round)})
		if err := t.checkRound(ctx, open); err != nil {
			return fmt.Errorf("round %d: %w", open[0].Round, err)
		}
	}
}

// checkRound reruns a round's repro beside unstressed runs, and then tries the innocent explanations.
func (t *testRun) checkRound(ctx context.Context, checks []check) error {
	c := t.caseOf(checks[0])
	if !t.history.knowsNoise && slices.ContainsFunc(checks, func(c check) bool { return t.failure(c).Outcome == trial.Mismatch }) {
		if err := t.learnNoise(ctx); err != nil {
			return err
		}
	}
	c.Baseline = t.history.learnt
	if excused := t.excuse(checks, c.Baseline); len(excused) > 0 {
		return t.conclude(entry{Checks: excused})
	}
	// A failure that an earlier round has explained needs no contrast.
	familiar := slices.DeleteFunc(slices.Clone(checks), func(c check) bool {
		return t.history.checks[occurrence{t.history.withRepro[c.Signature][0], c.Signature}].Verdict != allowed
	})
	e, err := t.explain(ctx, c, familiar)
	if err != nil {
		return err
	}
	if e.Checks = slices.DeleteFunc(e.Checks, func(c check) bool { return c.Verdict != allowed }); len(e.Checks) > 0 {
		return t.conclude(e)
	}

	if err := t.contrast(ctx, c, checks, false); err != nil {
		return err
	}
	c.Tally = minimize.Tally{Failures: checks[0].StressedFailures, Trials: checks[0].Runs}
	if e, err = t.askTrusted(ctx, c, checks); err == nil && e.Learnt == nil {
		e, err = t.explain(ctx, c, checks)
	}
	if err != nil {
		return err
	}
	return t.conclude(e)
}

func (t *testRun) failure(c check) trial.Failure {
	return t.history.checked[occurrence{c.Round, c.Signature}].Failure
}

// caseOf is a check's repro, or if that has been deleted the round itself.
func (t *testRun) caseOf(checked check) lab.Case {
	c := t.roundCase(checked.Round, t.failure(checked))
	counted := t.history.checks[occurrence{checked.Round, checked.Signature}]
	c.Tally = minimize.Tally{Failures: counted.StressedFailures, Trials: counted.Runs}
	if repro, err := trial.ReadRepro(t.reproOf(checked)); err == nil {
		c.Stress = repro.Stress
	}
	return c
}

func (t *testRun) roundCase(round uint64, failure trial.Failure) lab.Case {
	request := t.request(round)
	c := lab.Case{Repro: t.subject.Harness.Repro(t.subject.Catalog.Names, request, trial.Observation{Outcome: trial.Pass})}
	c.Failure, c.Command, c.Stress = failure, t.subject.Harness.Command, request.Stress
	return c
}

// contrast gives each check the oracle's answer, going on from the runs that it has had.
func (t *testRun) contrast(ctx context.Context, c lab.Case, checks []check, persistent bool) error {
	findings := make([]lab.Finding, len(checks))
	for i, checked := range checks {
		findings[i] = lab.Finding{
			Failure: t.failure(checked), Earlier: slices.Index(t.history.withRepro[checked.Signature], checked.Round), Persistent: persistent,
			Contrast: minimize.Contrast{
				With:    minimize.Tally{Failures: checked.StressedFailures, Trials: checked.Runs},
				Without: minimize.Tally{Failures: checked.UnstressedFailures, Trials: checked.Runs},
			},
		}
	}
	err := t.search.Contrast(ctx, c, c.Unstressed(), findings)
	for i, f := range findings {
		checks[i].Control, checks[i].Verdict = Control{f.With.Trials, f.With.Failures, f.Without.Failures}, f.Answer()
	}
	return err
}

// askTrusted is for wrong output and failed tests that came with no stress too. The baseline
// learns from trusted runs only now: a wrong answer that comes now and then by itself, and
// always under stress, must not be learnt as harmless. If it does learn, the entry has only
// the checks that this ends, and the others are made anew.
func (t *testRun) askTrusted(ctx context.Context, c lab.Case, checks []check) (e entry, err error) {
	var doubtful []*check
	runs := 0
	for i := range checks {
		if checked := &checks[i]; checked.Verdict == lab.Unrelated && t.history.checked[occurrence{checked.Round, checked.Signature}].needsProof() {
			doubtful, runs = append(doubtful, checked), max(runs, minimize.PassesToCure(checked.UnstressedFailures, checked.Runs))
		}
	}
	trusted := t.trusted()
	for ; runs > 0 && trusted.Baseline == c.Baseline; runs-- {
		if trusted.Baseline, err = t.search.Learn(ctx, trusted); err != nil {
			return e, err
		}
	}
	if trusted.Baseline != c.Baseline {
		return entry{Learnt: trusted.Baseline, Checks: t.excuse(checks, trusted.Baseline)}, nil
	}
	for _, checked := range doubtful {
		if t.history.trusts != "" {
			checked.Verdict = optimizerOnly
		}
	}
	return e, nil
}

// explain allows the failures that come with the optimiser off, when only something that the language leaves open is changed.
func (t *testRun) explain(ctx context.Context, c lab.Case, checks []check) (entry, error) {
	failures := make([]trial.Failure, len(checks))
	for i, checked := range checks {
		failures[i] = t.failure(checked)
	}
	explanation, err := t.search.Explain(ctx, c, failures...)
	e := entry{Checks: checks}
	for i, checked := range checks {
		if variation, explained := explanation.Variations[checked.Signature]; explained {
			checks[i].Verdict, checks[i].Reason = allowed, variation.Reason+" "+variation.Remedy
		}
	}
	if explanation.Baseline != c.Baseline {
		e.Learnt = explanation.Baseline
		// One that is too rare to see again can only be judged as it first came.
		if len(explanation.Variations) == 0 && len(t.excuse(checks, e.Learnt)) > 0 {
			e.Checks = t.excuse(checks, e.Learnt)
		}
	}
	return e, err
}

// excuse returns, with their verdict, the checks whose failure a baseline would not count.
func (t *testRun) excuse(checks []check, baseline *trial.Baseline) (excused []check) {
	original, known := t.originals[checks[0].Round]
	if !known {
		return nil
	}
	counted := map[string]bool{}
	for _, failure := range baseline.Judge(original).Symptoms() {
		counted[failure.Signature()] = true
	}
	for _, c := range checks {
		if !counted[c.Signature] {
			c.Verdict = varies
			excused = append(excused, c)
		}
	}
	return excused
}

// pursueRare spends what is left of a budget on the failures that were too rare to settle.
func (t *testRun) pursueRare(ctx context.Context) error {
	for _, signature := range slices.Sorted(maps.Keys(t.history.withRepro)) {
		checks := []check{t.history.checks[occurrence{t.history.withRepro[signature][0], signature}]}
		if t.session.job.Budget == 0 || t.history.confirmed[signature] || checks[0].Verdict != lab.Undecided {
			continue
		}
		c := t.caseOf(checks[0])
		err := t.contrast(ctx, c, checks, true)
		if checks[0].Verdict == lab.Follows {
			checks[0].Verdict = lab.Open // for the rest of its check
		} else {
			checks[0].Verdict = cmp.Or(checks[0].Verdict, lab.Undecided)
		}
		if err := cmp.Or(t.record(entry{Checks: checks}), err); err != nil {
			return err
		}
	}
	return t.checkFailures(ctx)
}

// conclude stores verdicts, and leaves on disk only the repros that mean something.
func (t *testRun) conclude(e entry) error {
	renewed := map[string]bool{}
	for _, c := range e.Checks {
		if path := t.reproOf(c); c.Verdict != varies && !renewed[path] {
			renewed[path] = true
			if err := renewBaseline(path, cmp.Or(e.Learnt, t.history.learnt)); err != nil {
				return fatalError{err}
			}
		}
	}
	if err := t.record(e); err != nil || len(e.Checks) == 0 {
		return err
	}
	round := e.Checks[0].Round
	if at := slices.IndexFunc(e.Checks, func(c check) bool { return confirms(c.Verdict) }); at >= 0 {
		t.progress(Progress{Round: round, Confirmed: e.Checks[at].Signature})
	}
	counts := func(f failed) bool {
		return f.Repro != "" && t.history.checks[occurrence{round, f.signature()}].Verdict != varies
	}
	if slices.ContainsFunc(t.history.rounds[round].Failures, counts) {
		return nil
	}
	return textfile.Remove(t.inOutput(t.failureFolder(round)))
}

// renewBaseline gives a repro the baseline that it was checked by.
func renewBaseline(path string, baseline *trial.Baseline) error {
	repro, err := trial.ReadRepro(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	repro.Baseline = baseline
	return repro.Write(path)
}

func (t *testRun) reproOf(c check) string {
	return t.inOutput(t.history.checked[occurrence{c.Round, c.Signature}].Repro)
}
