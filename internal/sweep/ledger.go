package sweep

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/trial"
)

const (
	firstBaselines = 3
	mostBaselines  = 30
	// Stress slows a program many times over, most of all where it makes a hot
	// method run interpreted, and a short program's time is mostly noise.
	timeoutFactor = 30
	timeoutMargin = 10 * time.Second
)

// ledger is what one journal says of one test.
type ledger struct {
	plan      plan
	problem   string
	baselines []finished
	rounds    map[uint64]finished
	reproIn   map[string]uint64 // by signature: the lowest round that left one

	methods    []string
	number     map[string]int
	unstressed []bool                    // by method: a baseline run had it
	reachedIn  map[string]map[int]uint64 // by mode and method: the round
}

func newLedgers(tests int) []*ledger {
	ledgers := make([]*ledger, tests)
	for i := range ledgers {
		ledgers[i] = &ledger{
			rounds: map[uint64]finished{}, reproIn: map[string]uint64{},
			number: map[string]int{}, reachedIn: map[string]map[int]uint64{},
		}
	}
	return ledgers
}

func addEntry(ledgers []*ledger, e entry) error {
	if e.Test < 0 || e.Test >= len(ledgers) {
		return fmt.Errorf("the entry is for test %d, which the campaign does not have", e.Test)
	}
	l := ledgers[e.Test]
	switch {
	case e.Plan != nil:
		l.plan, l.problem = *e.Plan, ""
	case e.Baseline != nil && e.Baseline.Stdout == nil:
		return errors.New("the baseline entry has no output")
	case e.Baseline != nil:
		l.addMethods(e.Baseline.Methods, true)
		l.baselines = append(l.baselines, *e.Baseline)
	case e.Round != nil:
		return l.addRound(*e.Round)
	default:
		l.problem = e.Problem
	}
	return nil
}

func (l *ledger) addMethods(methods []string, unstressed bool) {
	for _, method := range methods {
		l.number[method] = len(l.methods)
		l.methods, l.unstressed = append(l.methods, method), append(l.unstressed, unstressed)
	}
}

func (l *ledger) addRound(run finished) error {
	l.addMethods(run.Methods, false)
	for mode, methods := range run.Reached {
		if l.reachedIn[mode] == nil {
			l.reachedIn[mode] = map[int]uint64{}
		}
		for _, method := range methods {
			if method < 0 || method >= len(l.methods) {
				return fmt.Errorf("the entry names method %d, which no earlier line lists", method)
			}
			l.reachedIn[mode][method] = run.Round
		}
	}
	run.Methods, run.Reached = nil, nil
	l.rounds[run.Round] = run
	if run.Repro != "" && l.wantsRepro(run.Signature, run.Round) {
		l.reproIn[run.Signature] = run.Round
	}
	return nil
}

// wantsRepro picks the lowest round of each failure, so that its repro does not
// depend on which of several parallel runs ended first.
func (l *ledger) wantsRepro(signature string, round uint64) bool {
	lowest, known := l.reproIn[signature]
	return !known || round < lowest
}

// condense turns an observation into an entry that adds only what is new.
func (l *ledger) condense(stress trial.Stress, seen trial.Observation) *finished {
	run := &finished{
		Round: stress.Round, Outcome: seen.Outcome, Signature: seen.Signature(), ExitCode: seen.ExitCode,
		Metrics: seen.Metrics, Reached: map[string][]int{}, Notes: seen.Notes,
	}
	added := map[string]int{}
	numberOf := func(method string) int {
		number, known := l.number[method]
		if !known {
			if number, known = added[method]; !known {
				number = len(l.methods) + len(run.Methods)
				added[method], run.Methods = number, append(run.Methods, method)
			}
		}
		return number
	}
	for _, method := range seen.Methods {
		numberOf(method)
	}
	for _, pair := range seen.Applied {
		if pair.Method == "" {
			run.Process = append(run.Process, pair.Mode)
		}
	}
	run.Pairs = len(seen.Applied) - len(run.Process)
	for _, pair := range unmasked(stress, seen.Applied) {
		method := numberOf(pair.Method)
		if _, reached := l.reachedIn[pair.Mode][method]; !reached {
			run.Reached[pair.Mode] = append(run.Reached[pair.Mode], method)
		}
	}
	return run
}

// listedMethods are those of the first baseline runs. The list stays fixed, so
// that a round's decisions do not depend on which rounds ran before it.
func (l *ledger) listedMethods() []string {
	methods := []string{}
	for _, run := range l.baselines[:firstBaselines] {
		methods = append(methods, run.Methods...)
	}
	return methods
}

func (l *ledger) baseline() *trial.Baseline {
	first := *l.baselines[0].Stdout
	return &trial.Baseline{Stdout: first, Varies: outputVaries(l.baselines)}
}

func outputVaries(baselines []finished) bool {
	return slices.ContainsFunc(baselines, func(run finished) bool {
		return run.Outcome == trial.Pass && run.Stdout.Digest != baselines[0].Stdout.Digest
	})
}

func (l *ledger) timeout() time.Duration {
	slowest := 0.0
	for _, run := range l.baselines[:firstBaselines] {
		slowest = max(slowest, run.Metrics[trial.ElapsedSeconds])
	}
	return time.Duration(math.Ceil(slowest*timeoutFactor))*time.Second + timeoutMargin
}

// baselinesWanted is how many unstressed runs it takes to trust the failures.
// If the program printed other output by itself as often as the rounds did,
// so many runs would show that 98 times in 100.
func (l *ledger) baselinesWanted() int {
	wanted, mismatches := firstBaselines, l.count(trial.Mismatch)
	if l.count(trial.Pass)+mismatches < len(l.rounds) {
		wanted = firstBaselines + 2
	}
	if mismatches > 0 && !outputVaries(l.baselines) {
		wanted = min(firstBaselines+4*len(l.rounds)/mismatches, mostBaselines)
	}
	return wanted
}

func (l *ledger) count(outcome trial.Outcome) (rounds int) {
	for _, run := range l.rounds {
		if run.Outcome == outcome {
			rounds++
		}
	}
	return rounds
}
