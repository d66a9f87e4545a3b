package shrink

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/trial"
)

// Question decides whether a candidate still has the bug. It also holds what is
// known of the best program so far, from which candidates differ little.
type Question struct {
	Failure   trial.Failure `json:"signature"`
	Stress    trial.Stress  `json:"stress"`
	Reference trial.Stress  `json:"reference"`
	// Confined says that the stress is confined, and harmless when it is confined to no method.
	Confined bool `json:"pinned,omitempty"`
	// Rate counts recent runs of the best program under the stress.
	Rate minimize.Tally `json:"rate"`
	// Expected is what the best program prints on the reference.
	Expected *trial.Baseline `json:"right"`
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

// alike reports whether two failures are of one kind, whatever their methods are now called.
func alike(a, b trial.Failure) bool {
	return source.Loose(a.Signature()) == source.Loose(b.Signature())
}

// sameFailure reports whether a judged run failed in the question's way.
func (q *Question) sameFailure(seen trial.Observation) bool {
	return slices.ContainsFunc(seen.Symptoms(), func(f trial.Failure) bool { return alike(f, q.Failure) })
}

func (q *Question) isWrongAnswer() bool { return q.Failure.Outcome == trial.Mismatch }

func (q *Question) isSteady() bool { return q.Rate.Failures == q.Rate.Trials }

func (q *Question) tries() int { return lab.Glance(q.Rate) }

// limit is a timeout that ends an endless loop soon, and spares a run that is only slow.
func limit(usualSeconds float64) time.Duration {
	return lab.TightTimeout(time.Duration(usualSeconds * float64(time.Second)))
}

func (q *Question) stressedLimit() time.Duration {
	if q.HangSeconds == 0 {
		return limit(q.StressedSeconds)
	}
	hang := time.Duration(q.HangSeconds * float64(time.Second))
	if q.Confined {
		return min(hang, 4*limit(q.ReferenceSeconds))
	}
	return hang
}

// control is the nearest thing to the stress under which the program is right.
func (q *Question) control() trial.Stress {
	if !q.Confined {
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
	e.next.Expected, e.next.StressedSeconds = nil, 0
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
	if e.asked.Stress.Seeded() {
		tries = max(tries, seeds)
	}
	if err := e.lookForFailure(ctx, tries, func(try int) trial.Stress { return e.asked.Stress.Reseeded(try) }); err != nil {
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
		if e.asked.isWrongAnswer() && seen.Outcome == trial.Pass && e.asked.Expected.Differs(seen) {
			if err := e.runReference(ctx); err != nil {
				return err
			}
			seen = e.next.Expected.Judge(seen)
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
	if e.next.Expected != nil {
		return nil
	}
	seen, err := e.bench.run(ctx, e.asked.Reference, limit(e.asked.ReferenceSeconds))
	if err != nil {
		return err
	}
	if !seen.CanBeBaseline() || e.asked.sameFailure(seen) {
		return refuse("on the reference", seen)
	}
	e.sameAnswer = !e.asked.Expected.Differs(seen)
	e.next.Expected, e.next.ReferenceSeconds = trial.NewBaseline(seen), seen.Metrics[trial.ElapsedSeconds]
	return nil
}

// checkControl refuses a wrong answer that is only output which varies by
// itself, and a hang that is only a slow stress.
func (e *examination) checkControl(ctx context.Context) error {
	const runsToLearnNoise = 3
	if !e.asked.isWrongAnswer() && e.asked.HangSeconds == 0 {
		return nil
	}
	noisy := e.asked.Expected.Ignored() != nil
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
		if e.next.Expected.Differs(seen) && !noisy {
			return &refusal{why: "its output varies without the bug"}
		}
		e.next.Expected = e.next.Expected.Learn(seen)
	}
	if slices.ContainsFunc(e.failed, func(seen trial.Observation) bool { return !e.asked.sameFailure(e.next.Expected.Judge(seen)) }) {
		return &refusal{why: "it differs only in output that varies by itself"}
	}
	return nil
}

// caseOn is the failure of the program that a workbench has loaded.
func (q *Question) caseOn(w *workbench, timeout time.Duration) lab.Case {
	w.oracle.Deterministic = q.isSteady()
	return lab.Case{
		Repro: trial.Repro{Failure: q.Failure, Command: w.product.Command, Stress: q.Stress, Baseline: q.Expected, TimeoutSeconds: timeout.Seconds()},
		Tally: q.Rate, Seconds: q.StressedSeconds,
	}
}

// become makes a case the one that candidates are held to.
func (q *Question) become(c lab.Case) {
	q.Failure, q.Stress, q.Rate, q.StressedSeconds = c.Failure, c.Stress, c.Tally, c.Seconds
}

// measure finds afresh how often the loaded best program fails, and how long that takes.
func (q *Question) measure(ctx context.Context, w *workbench, timeout time.Duration) error {
	c := q.caseOn(w, timeout)
	c.Tally = minimize.Tally{}
	c, err := w.oracle.Measure(ctx, c)
	q.become(c)
	return err
}
