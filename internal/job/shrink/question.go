package shrink

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/trial"
)

// Question decides whether a candidate still has the bug. It also holds what is
// known of the best program so far, from which candidates differ little.
type Question struct {
	Signature string       `json:"signature"`
	Stress    trial.Stress `json:"stress"`
	Reference trial.Stress `json:"reference"`
	// Pinned says that the stress is confined, and harmless when it is confined to no method.
	Pinned bool `json:"pinned,omitempty"`
	// Rate counts recent runs of the best program under the stress.
	Rate minimize.Tally `json:"rate"`
	// Right is what the best program prints on the reference.
	Right *trial.Baseline `json:"right"`
	// StressedSeconds and ReferenceSeconds are how long its runs take.
	StressedSeconds  float64 `json:"stressed_seconds"`
	ReferenceSeconds float64 `json:"reference_seconds"`
	// HangSeconds is the repro's timeout, if the failure is that the program passes it.
	HangSeconds float64 `json:"hang_seconds,omitempty"`
}

// An answer is what a question says of one candidate.
type answer struct {
	// next is the question with the candidate as the best program. It is nil if the candidate is refused.
	next *Question
	why  string
	// broken is set if the candidate does not build.
	broken *compiler.RejectedError
	// unsure says that a run timed out, which a busy machine may have caused.
	unsure bool
	// wavered says that the candidate failed, and then did not.
	wavered bool
}

// refusal ends the runs of a candidate.
type refusal struct {
	why    string
	unsure bool
}

func (r *refusal) Error() string { return r.why }

func refuse(side string, seen trial.Observation) error {
	return &refusal{why: side + " it ends with " + seen.Signature(), unsure: seen.Outcome == trial.Timeout}
}

// sameFailure reports whether a judged run failed in the question's way, whatever its methods are now called.
func (q *Question) sameFailure(seen trial.Observation) bool {
	return seen.FailedAs(q.Signature) || slices.ContainsFunc(seen.Failures(), func(failure trial.Failure) bool {
		return source.Loose(failure.Signature) == source.Loose(q.Signature)
	})
}

func (q *Question) isWrongAnswer() bool {
	return strings.HasPrefix(q.Signature, string(trial.Mismatch))
}

func (q *Question) isSteady() bool { return q.Rate.Failures == q.Rate.Trials }

// tries is how many runs miss a failure of the known rate one time in ten.
func (q *Question) tries() int {
	const miss, most = 0.1, 24
	if q.isSteady() {
		return 1
	}
	rate := float64(max(1, q.Rate.Failures)) / float64(q.Rate.Trials+1)
	return min(most, int(math.Ceil(math.Log(miss)/math.Log(1-rate))))
}

// limit is a timeout that ends an endless loop soon, and spares a run that is only slow.
func limit(usualSeconds float64) time.Duration {
	return time.Duration((4*usualSeconds + 0.75) * float64(time.Second))
}

func (q *Question) stressedLimit() time.Duration {
	if q.HangSeconds == 0 {
		return limit(q.StressedSeconds)
	}
	hang := time.Duration(q.HangSeconds * float64(time.Second))
	if q.Pinned {
		return min(hang, 4*limit(q.ReferenceSeconds))
	}
	return hang
}

// control is the nearest thing to the stress under which the program is right.
func (q *Question) control() trial.Stress {
	if !q.Pinned {
		return q.Reference
	}
	control := q.Stress
	control.Optimized = nil
	return control
}

// ask builds a candidate and runs it as often as it takes. With seeds above 1,
// a failure that depends on the runtime's seed is looked for under so many.
func (q *Question) ask(ctx context.Context, w *workbench, program source.Program, seeds int) (answer, error) {
	if len(program) == 0 {
		return answer{why: "no source is left"}, nil
	}
	err := w.load(ctx, program)
	if broken, ok := errors.AsType[*compiler.RejectedError](err); ok {
		return answer{why: "it does not build: " + broken.Said, broken: broken}, nil
	}
	if err != nil {
		return answer{}, err
	}
	e := examination{asked: q, next: *q, bench: w}
	e.next.Right, e.next.StressedSeconds = nil, 0
	err = e.examine(ctx, seeds)
	if refused, ok := errors.AsType[*refusal](err); ok {
		return answer{why: refused.why, unsure: refused.unsure, wavered: e.wavered}, nil
	}
	if err != nil {
		// Such as a stress that reaches no method. The original program ran, so the cut is the cause.
		return answer{why: err.Error(), unsure: true}, ctx.Err()
	}
	return answer{next: &e.next}, nil
}

// An examination is the runs of one candidate.
type examination struct {
	asked *Question
	next  Question
	bench *workbench
	// failed are the stressed runs that showed the failure.
	failed []trial.Observation
	// sameAnswer says that the reference printed what it does for the best program, which is known to repeat.
	sameAnswer bool
	wavered    bool
}

// examine makes the runs in the order stress, reference, stress, control. The
// second stressed run lies between two that must agree, so that a clock in the
// output cannot pass for a wrong answer.
func (e *examination) examine(ctx context.Context, seeds int) error {
	tries := e.asked.tries()
	if isSeeded(e.asked.Stress) {
		tries = max(tries, seeds)
	}
	if err := e.lookForFailure(ctx, tries, func(try int) trial.Stress { return reseeded(e.asked.Stress, try) }); err != nil {
		return err
	}
	if err := e.runReference(ctx); err != nil {
		return err
	}
	// One failure would also keep a cut that makes the bug rare.
	if err := e.lookForFailure(ctx, 2*e.asked.tries()-1, func(int) trial.Stress { return e.next.Stress }); err != nil {
		e.wavered = true
		return err
	}
	return e.checkControl(ctx)
}

func (e *examination) lookForFailure(ctx context.Context, tries int, stressOf func(try int) trial.Stress) error {
	for try := range tries {
		stress := stressOf(try)
		seen, err := e.bench.run(ctx, stress, e.asked.stressedLimit())
		if err != nil {
			return err
		}
		// A run that prints what is right for the best program needs no reference to be ruled out.
		if e.asked.isWrongAnswer() && seen.Outcome == trial.Pass && e.asked.Right.Differs(seen) {
			if err := e.runReference(ctx); err != nil {
				return err
			}
			seen = e.next.Right.Judge(seen)
		}
		if e.asked.sameFailure(seen) {
			e.failed = append(e.failed, seen)
			e.next.Stress, e.next.StressedSeconds = stress, max(e.next.StressedSeconds, seen.Metrics[trial.ElapsedSeconds])
			return nil
		}
		if !seen.CanBeBaseline() {
			return refuse("under stress", seen)
		}
	}
	return &refusal{why: "it does not fail under stress"}
}

// runReference finds out what is right for the candidate, unless that is known.
func (e *examination) runReference(ctx context.Context) error {
	if e.next.Right != nil {
		return nil
	}
	seen, err := e.bench.run(ctx, e.asked.Reference, limit(e.asked.ReferenceSeconds))
	if err != nil {
		return err
	}
	if !seen.CanBeBaseline() || e.asked.sameFailure(seen) {
		return refuse("on the reference", seen)
	}
	e.sameAnswer = !e.asked.Right.Differs(seen)
	e.next.Right, e.next.ReferenceSeconds = trial.NewBaseline(seen), seen.Metrics[trial.ElapsedSeconds]
	return nil
}

// checkControl refuses a wrong answer that is only output which varies by
// itself, and a hang that is only a slow stress.
func (e *examination) checkControl(ctx context.Context) error {
	const runsToLearnNoise = 3
	if !e.asked.isWrongAnswer() && e.asked.HangSeconds == 0 {
		return nil
	}
	noisy := e.asked.Right.Ignored() != nil
	if e.sameAnswer && !noisy && e.asked.HangSeconds == 0 {
		return nil
	}
	runs, timeout := 1, limit(max(e.asked.StressedSeconds, e.asked.ReferenceSeconds))
	if noisy {
		runs = runsToLearnNoise
	}
	if e.asked.HangSeconds > 0 {
		timeout = e.asked.stressedLimit() / 3
	}
	for range runs {
		seen, err := e.bench.run(ctx, e.next.control(), timeout)
		if err != nil {
			return err
		}
		if !seen.CanBeBaseline() {
			return refuse("with the faulty methods unoptimised", seen)
		}
		if e.next.Right.Differs(seen) && !noisy {
			return &refusal{why: "its output varies without the bug"}
		}
		e.next.Right = e.next.Right.Learn(seen)
	}
	if slices.ContainsFunc(e.failed, func(seen trial.Observation) bool { return !e.asked.sameFailure(e.next.Right.Judge(seen)) }) {
		return &refusal{why: "it differs only in output that varies by itself"}
	}
	return nil
}

// fails runs the loaded best program once under some stress, and reports whether it showed the failure.
func (q *Question) fails(ctx context.Context, w *workbench, stress trial.Stress, timeout time.Duration) (bool, trial.Observation, error) {
	seen, err := w.run(ctx, stress, timeout)
	seen = q.Right.Judge(seen)
	return err == nil && q.sameFailure(seen), seen, err
}

// measure finds how often the loaded best program fails, and how long that
// takes. It gives up on one that never does.
func (q *Question) measure(ctx context.Context, w *workbench, timeout time.Duration, patience int) (last trial.Observation, err error) {
	const steadyRuns, flakyRuns, enoughFailures = 3, 10, 2
	least := steadyRuns
	if !q.isSteady() {
		least = 2 * steadyRuns
	}
	q.Rate = minimize.Tally{}
	for q.Rate.Trials < least || !q.isSteady() && (q.Rate.Trials < flakyRuns || q.Rate.Failures < enoughFailures) && q.Rate.Trials < patience {
		failed, seen, err := q.fails(ctx, w, q.Stress, timeout)
		if err != nil {
			return last, err
		}
		if failed && q.Rate.Failures == 0 {
			q.StressedSeconds = 0
		}
		if failed || q.Rate.Failures == 0 {
			last, q.StressedSeconds = seen, max(q.StressedSeconds, seen.Metrics[trial.ElapsedSeconds])
		}
		q.Rate.Add(failed)
	}
	return last, nil
}
