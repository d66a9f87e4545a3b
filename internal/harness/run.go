package harness

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/proc"
	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/stable"
	"github.com/jitstress/jitstress/internal/trial"
)

// Request is one run. The zero value runs the command unstressed and unlimited.
type Request struct {
	Stress  trial.Stress
	Methods []string // to decide for, where the runtime needs them listed
	Timeout time.Duration
	// Baseline, if set, makes other output than its own a mismatch.
	Baseline *trial.Baseline
	// ListMethods asks for Observation.Methods even where they cost time.
	ListMethods bool
	Stdin       *os.File  // nil for none
	Stdout      io.Writer // gets a copy of the stream as it grows, if set
	Stderr      io.Writer
	// LogDir is asked where to keep the run's logs, and returns "" to drop them.
	LogDir func(trial.Observation) string
	// Inspect, if set, is shown the folder with all that the run left, before its logs are kept.
	Inspect func(dir string) error
}

// Run runs the command once. However the target ends, that is an observation.
// An error means that it could not be run as asked, or that ctx ended.
func (h *Harness) Run(ctx context.Context, request Request) (trial.Observation, error) {
	if h.Exclusive() {
		h.turn.Lock()
		defer h.turn.Unlock()
	}
	scratch, err := h.takeScratch()
	if err != nil {
		return trial.Observation{}, err
	}
	defer h.returnScratch(scratch)
	run := adapter.Run{Dir: scratch.dir, Stress: request.Stress, Methods: request.Methods, ListMethods: request.ListMethods}
	launch, err := h.Runtime.Prepare(run)
	if err != nil {
		return trial.Observation{}, cmp.Or(scratch.checkRoom(), err)
	}
	seen, err := h.launch(ctx, scratch, launch, request)
	if err != nil {
		return seen, err
	}
	if err := h.Runtime.Collect(run, &seen); err != nil {
		return seen, withLastWords(err, seen)
	}
	h.noteMissingMetrics(&seen)
	slices.SortFunc(seen.Applied, selection.ComparePairs)
	seen.Applied = slices.Compact(seen.Applied)
	if err := h.judge(&seen, request.Baseline); err != nil {
		return seen, err
	}
	if err := checkForced(request.Stress, &seen); err != nil {
		return seen, err
	}
	if request.Inspect != nil {
		if err := request.Inspect(scratch.dir); err != nil {
			return seen, err
		}
	}
	if request.LogDir != nil {
		if kept := request.LogDir(seen); kept != "" {
			return seen, keepLogs(scratch.dir, kept)
		}
	}
	return seen, nil
}

func (h *Harness) launch(ctx context.Context, scratch *scratch, launch adapter.Launch, request Request) (trial.Observation, error) {
	seen := trial.Observation{Metrics: trial.Metrics{}, Applied: launch.Applied, Notes: launch.Notes}
	stdout, stderr := &stream{file: scratch.stdout, echo: request.Stdout}, &stream{file: scratch.stderr, echo: request.Stderr}
	before, err := watchFiles(h.Command.Dir, h.Command.CompareFiles)
	if err != nil {
		return seen, err
	}
	defer before.restore()
	var full error
	flooded, start := false, time.Now()
	defer startEcho(stdout, stderr)()
	result, err := proc.Run(ctx, proc.Spec{
		Path: h.path, Args: launch.Args, Env: slices.Concat(h.env, launch.Env), Dir: h.Command.Dir,
		Stdin: cmp.Or(request.Stdin, h.null), Stdout: stdout.file, Stderr: stderr.file,
		Tag: scratch.dir, Timeout: request.Timeout,
		Poll: func() bool {
			flooded, full = stdout.size()+stderr.size() > maxOutput, scratch.checkRoom()
			return !flooded && full == nil
		},
	})
	if err = cmp.Or(err, full, scratch.checkRoom()); err != nil {
		return seen, err
	}
	seen.ExitCode, seen.Signal = result.ExitCode, result.Signal
	seen.Metrics[trial.ElapsedSeconds] = result.Elapsed.Seconds()
	seen.Metrics[trial.CPUSeconds] = result.CPU.Seconds()
	if result.MaxRSS > 0 {
		seen.Metrics[trial.MaxRSSBytes] = float64(result.MaxRSS)
	}
	reader := outputReader{
		patterns: h.patterns, chatter: h.chatter, scratch: []byte(scratch.dir), seen: &seen,
		clock: stable.Clock{Start: start, Longest: max(result.Elapsed, result.CPU)},
	}
	if err := reader.readStreams(stdout, stderr, h.Command.CompareStderr); err != nil {
		return seen, err
	}
	if err := reader.readFiles(before, request.Baseline == nil && !request.Stress.Active() && result.ExitCode == h.Command.ExpectExit); err != nil {
		return seen, err
	}
	seen.Notes = append(seen.Notes, h.patterns.unmatched(seen.Metrics)...)
	switch {
	case flooded:
		seen.Outcome, seen.Signal = trial.Fail, ""
		seen.Reason = fmt.Sprintf("output over the limit of %d MiB", maxOutput>>20)
	case result.TimedOut:
		seen.Outcome, seen.Signal = trial.Timeout, ""
	}
	return seen, nil
}

// noteMissingMetrics explains a run that ended well and has none of the runtime's
// own metrics, which a runtime saves as it exits.
func (h *Harness) noteMissingMetrics(seen *trial.Observation) {
	_, compiled := seen.Metrics[trial.CompiledMethods]
	_, collected := seen.Metrics[trial.GCCount]
	explained := slices.ContainsFunc(seen.Notes, func(note string) bool { return strings.Contains(note, "metrics") })
	if h.Runtime.Info().Version == "" || compiled || collected || explained || seen.Outcome != "" || seen.Fatal != nil {
		return
	}
	if seen.ExitCode == h.Command.ExpectExit || seen.Signal == "SIGKILL" {
		seen.Notes = append(seen.Notes, "the runtime's metrics are missing, as they are when one of its processes is ended by SIGKILL or left running; "+
			"stop a service with SIGTERM and wait for it")
	}
}

// judge gives the run its outcome.
func (h *Harness) judge(seen *trial.Observation, baseline *trial.Baseline) error {
	var unmeasured error
	switch {
	case seen.Outcome != "":
	case seen.Fatal != nil || seen.Signal != "":
		seen.Outcome = trial.Crash
	case seen.ExitCode != h.Command.ExpectExit || seen.Reason != "" || len(seen.FailedTests()) > 0:
		seen.Outcome = trial.Fail
	default:
		seen.Outcome = trial.Pass
	}
	// Conditions come first, as a baseline that learns more may yet excuse the rest.
	if seen.CanBeBaseline() {
		seen.Reason, unmeasured = h.conditionMet(seen.Metrics)
	}
	*seen = baseline.Judge(*seen)
	if seen.Outcome == trial.Pass {
		return unmeasured
	}
	return nil
}

// conditionMet returns the first of the user's conditions that holds, or "".
func (h *Harness) conditionMet(metrics trial.Metrics) (string, error) {
	for _, condition := range h.conditions {
		holds, err := condition.Holds(metrics)
		if err != nil {
			return "", err
		}
		if holds {
			return condition.String(), nil
		}
	}
	return "", nil
}

// checkForced keeps a mistyped pattern from passing as a stress run.
func checkForced(stress trial.Stress, seen *trial.Observation) error {
	for _, rule := range stress.Rules {
		reached := func(pair selection.Pair) bool {
			return pair.Mode == rule.Mode && selection.Match(rule.Pattern, pair.Method)
		}
		if !rule.Force || slices.ContainsFunc(seen.Applied, reached) {
			continue
		}
		problem := fmt.Sprintf("--force %s=%s reached no method", rule.Mode, rule.Pattern)
		if seen.Outcome == trial.Pass {
			return fmt.Errorf("%s, so the run proves nothing; see the names with: jitstress methods -- CMD", problem)
		}
		seen.Notes = append(seen.Notes, problem)
	}
	return nil
}

// withLastWords adds what the target said, which often explains the error.
func withLastWords(err error, seen trial.Observation) error {
	if said := strings.TrimSpace(seen.Stderr.Last(5)); said != "" {
		return fmt.Errorf("%w\nthe target's last words:\n%s", err, said)
	}
	return err
}
