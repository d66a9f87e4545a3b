// Package lab makes the runs of a search, within a budget and through a journal.
//
// A search is a pure function of what its runs show. So the journal keeps only
// each run's result, under a digest of its experiment, and a search that starts
// again is given those results in their order until it asks for something new.
// A search that takes another path, as with other flags, still saves the runs
// that it shares.
package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

// mostOpen bounds the commands, beside the subject's, that stay probed.
const mostOpen = 4

// The ends of a budget.
var (
	ErrOutOfRuns = errors.New("the limit on runs was reached")
	ErrOutOfTime = errors.New("the time budget was spent")
)

// A RefusedError is an experiment that the runtime would not carry out as asked.
type RefusedError struct{ error }

func (e RefusedError) Unwrap() error { return e.error }

// Refused reports whether an error concerns only the experiment that gave it.
func Refused(err error) bool {
	_, refused := errors.AsType[RefusedError](err)
	return refused
}

// An Experiment is one way to run a command.
type Experiment struct {
	Command  trial.Command
	Stress   trial.Stress
	Baseline *trial.Baseline
	// ListMethods asks which methods were compiled.
	ListMethods bool
	// Keeps names the evidence that Logs and Inspect keep, so that an earlier run
	// without them does not stand in for this one.
	Keeps string

	Timeout time.Duration `json:"-"`
	// Logs is a folder for the logs of a run that fails.
	Logs string `json:"-"`
	// Inspect is shown the files that the run left.
	Inspect func(dir string) error `json:"-"`
}

// A Result is what most experiments need to know of a run.
type Result struct {
	Outcome    trial.Outcome `json:"outcome"`
	Signatures []string      `json:"signatures,omitempty"`
	// TestCases are the tests that failed, where the run's tests are known.
	TestCases []string `json:"test_cases,omitempty"`
	Seconds   float64  `json:"seconds"`
}

// FailedAs reports whether one of the run's failures has this signature.
func (r Result) FailedAs(signature string) bool { return slices.Contains(r.Signatures, signature) }

type entry struct {
	Experiment string `json:"experiment"`
	Result
	Seen     *trial.Observation `json:"seen,omitempty"`
	Baseline *trial.Baseline    `json:"baseline,omitempty"`
}

// detail says what is kept of a run. Its whole output is not, so whatever is
// learnt from that must be learnt at once.
type detail int

const (
	result detail = iota
	observation
	newBaseline
	learntBaseline
)

func (d detail) observes() bool { return d == observation || d == newBaseline }

// plan needs little, since each entry names its experiment and the program is pinned.
type plan struct {
	Asked store.Identity `json:"asked,omitempty"`
}

func (p plan) Identity() store.Identity { return p.Asked }

// Limits bound a search. Zero values mean none.
type Limits struct {
	// Runs counts those from the journal too, so that it always ends a search at the same point.
	Runs     int
	Deadline time.Time
}

// Lab runs experiments one at a time. The caller must Close it.
type Lab struct {
	Limits Limits
	// Progress, if set, is called after each run.
	Progress func()

	subject *subject.Subject
	others  []*harness.Harness
	opened  []string // the digest of each of their commands
	journal *store.Journal[plan, entry]
	stored  map[string][]entry
	runs    store.Runs
	longest float64
}

// Open starts or resumes the journal of a job on a subject. It refuses one
// that was made on another build of the program, or for which something else was asked.
func Open(folder store.Folder, kind string, asked store.Identity, s *subject.Subject) (*Lab, error) {
	journal, err := store.Open[plan, entry](folder, kind, plan{asked}, nil)
	if err != nil {
		return nil, err
	}
	// Each experiment names its own stress.
	unstressed := *s
	unstressed.Request = harness.Request{Timeout: s.Request.Timeout}
	if err := cmp.Or(journal.Pin("program", unstressed.Identity()), s.Follow(journal, "program", len(journal.Stored) > 0)); err != nil {
		return nil, errors.Join(err, journal.Close())
	}
	l := &Lab{subject: s, journal: journal, stored: map[string][]entry{}}
	for _, e := range journal.Stored {
		l.stored[e.Experiment] = append(l.stored[e.Experiment], e)
	}
	return l, nil
}

// Close closes the journal, and every command but the subject's.
func (l *Lab) Close() error {
	for _, h := range l.others {
		h.Close()
	}
	return l.journal.Close()
}

// Runs says how many runs the search has had, and where they came from.
func (l *Lab) Runs() store.Runs { return l.runs }

// Count is the number of runs that the search has had.
func (l *Lab) Count() int { return l.runs.FromJournal + l.runs.Made }

// LongestPass is how long the slowest passing run took, or 0 before the first.
func (l *Lab) LongestPass() time.Duration { return time.Duration(l.longest * float64(time.Second)) }

// Try runs an experiment.
func (l *Lab) Try(ctx context.Context, x Experiment) (Result, error) {
	e, err := l.next(ctx, x, result)
	return e.Result, err
}

// Observe is Try for all that a run shows, which takes more room in the journal.
func (l *Lab) Observe(ctx context.Context, x Experiment) (trial.Observation, error) {
	e, err := l.next(ctx, x, observation)
	if err != nil {
		return trial.Observation{}, err
	}
	return *e.Seen, nil
}

// NewBaseline is Observe, and also makes a baseline of the run if it is fit to be one.
func (l *Lab) NewBaseline(ctx context.Context, x Experiment) (trial.Observation, *trial.Baseline, error) {
	e, err := l.next(ctx, x, newBaseline)
	if err != nil {
		return trial.Observation{}, nil, err
	}
	return *e.Seen, e.Baseline, nil
}

// Learn is Try, and also returns the experiment's baseline once it has learnt
// from the run. That is the same pointer if there was nothing to learn.
func (l *Lab) Learn(ctx context.Context, x Experiment) (Result, *trial.Baseline, error) {
	e, err := l.next(ctx, x, learntBaseline)
	return e.Result, cmp.Or(e.Baseline, x.Baseline), err
}

func (l *Lab) next(ctx context.Context, x Experiment, keep detail) (entry, error) {
	if l.Limits.Runs > 0 && l.Count() >= l.Limits.Runs {
		return entry{}, ErrOutOfRuns
	}
	encoded, err := json.Marshal([]any{x, keep})
	if err != nil {
		return entry{}, err
	}
	key := store.Digest(string(encoded))
	var e entry
	if earlier := l.stored[key]; len(earlier) > 0 && (earlier[0].Seen != nil) == keep.observes() {
		e, l.stored[key] = earlier[0], earlier[1:]
		l.runs.FromJournal++
	} else {
		e, err = l.record(ctx, key, x, keep)
		if err != nil {
			return entry{}, err
		}
		l.runs.Made++
	}
	if e.Outcome == trial.Pass || e.Baseline != nil {
		l.longest = max(l.longest, e.Seconds)
	}
	if l.Progress != nil {
		l.Progress()
	}
	return e, nil
}

func (l *Lab) record(ctx context.Context, key string, x Experiment, keep detail) (entry, error) {
	ctx, cancel := l.WithinBudget(ctx)
	defer cancel()
	seen, err := l.run(ctx, x)
	switch {
	case err != nil && ctx.Err() != nil:
		return entry{}, context.Cause(ctx)
	case err != nil:
		return entry{}, RefusedError{err}
	}
	e := entry{Experiment: key, Result: Result{Outcome: seen.Outcome, Signatures: seen.Signatures(), Seconds: seen.Metrics[trial.ElapsedSeconds]}}
	for _, failure := range seen.Failures() {
		if failure.TestCase != "" {
			e.TestCases = append(e.TestCases, failure.TestCase)
		}
	}
	if keep == newBaseline && seen.CanBeBaseline() {
		e.Baseline = trial.NewBaseline(seen)
	}
	if keep == learntBaseline {
		if learnt := x.Baseline.Learn(seen); learnt != x.Baseline {
			e.Baseline = learnt
		}
	}
	if keep.observes() {
		seen.Costs, seen.Phases = nil, nil
		e.Seen = &seen
	}
	// The search must see now exactly what it will see on resuming.
	encoded, err := json.Marshal(e)
	if err != nil {
		return entry{}, err
	}
	var stored entry
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return entry{}, err
	}
	return stored, l.journal.Append(stored)
}

// WithinBudget returns a context that ends at the deadline, with [ErrOutOfTime] as its cause.
func (l *Lab) WithinBudget(ctx context.Context) (context.Context, context.CancelFunc) {
	if l.Limits.Deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, l.Limits.Deadline, ErrOutOfTime)
}

func (l *Lab) run(ctx context.Context, x Experiment) (trial.Observation, error) {
	if err := ctx.Err(); err != nil {
		return trial.Observation{}, err
	}
	command := x.Command
	if len(command.Tests) > 0 {
		command.Tests = l.subject.Harness.Command.Tests // the request names its own, which saves a probe
	}
	h, err := l.Harness(ctx, command)
	if err != nil {
		return trial.Observation{}, err
	}
	request := harness.Request{Stress: x.Stress, Timeout: x.Timeout, Baseline: x.Baseline, ListMethods: x.ListMethods, Inspect: x.Inspect, Tests: x.Command.Tests}
	if x.Stress.DecidesMethods() {
		request.Methods = l.subject.Request.Methods
	}
	request.LogDir = func(seen trial.Observation) string {
		if seen.Outcome == trial.Pass {
			return ""
		}
		return x.Logs
	}
	return h.Run(ctx, request)
}

// Harness returns a command's harness, which is good for runs until a few others have been asked for.
func (l *Lab) Harness(ctx context.Context, command trial.Command) (*harness.Harness, error) {
	digest := subject.DigestCommand(command)
	if digest == subject.DigestCommand(l.subject.Harness.Command) {
		return l.subject.Harness, nil
	}
	var h *harness.Harness
	if i := slices.Index(l.opened, digest); i >= 0 {
		h = l.others[i]
		l.others, l.opened = slices.Delete(l.others, i, i+1), slices.Delete(l.opened, i, i+1)
	} else {
		var err error
		h, err = subject.OpenHarness(ctx, command)
		if err != nil {
			return nil, err
		}
	}
	if len(l.others) == mostOpen {
		l.others[0].Close()
		l.others, l.opened = l.others[1:], l.opened[1:]
	}
	l.others, l.opened = append(l.others, h), append(l.opened, digest)
	return h, nil
}
