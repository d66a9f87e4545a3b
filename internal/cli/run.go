package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/trial"
)

func (a *app) runCommand() *cobra.Command {
	var flags targetFlags
	var logs logFolder
	cmd := &cobra.Command{
		Use:   "run [flags] -- CMD...",
		Short: "Run a target once under stress, and measure it",
		Long: `Run a target once under stress, and print its outcome and metrics to standard error.
With --json, the result goes to standard output, and the target's output to standard error.`,
		Example: `  jitstress run -- java -cp classes App
  jitstress run --round 3 --timeout 1m -- dotnet App.dll
  jitstress run --no-stress --force 'Vectorize=Unpack::repeatPair' -- java Unpack
  jitstress run -- mvn -q test`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.askingInRuns(&flags, func() error { return a.run(cmd, &flags, &logs, args) })
		},
	}
	flags.register(cmd)
	flags.registerDrawingRound(cmd)
	flags.registerJudging(cmd)
	logs.register(cmd)
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func (a *app) run(cmd *cobra.Command, flags *targetFlags, logs *logFolder, args []string) error {
	s, err := a.openSubject(cmd.Context(), flags, args)
	if err != nil {
		return err
	}
	defer s.Close()
	s.Harness.Command.Stdin.ExpectLastRun()
	seen, err := a.runInView(cmd.Context(), s, logs)
	if err != nil {
		return err
	}
	if len(s.Catalog.Modes) == 0 && !flags.noStress {
		a.note("a generic target gets no stress; if it wraps a runtime, name that with --runtime")
	}
	result := runReport(s, seen)
	if seen.Outcome != trial.Pass || len(seen.Applied) > 0 {
		if round := s.Request.Stress.Round; round > 0 {
			_ = cmd.Flags().Set("round", fmt.Sprint(round)) // it may have been the default
		}
		result.Reproduce = commandLine(cmd, args) + s.Harness.Command.Input().Redirection()
	}
	return a.printRun(result)
}

// logFolder is where the logs of a failing run or replay go.
type logFolder struct{ named string }

func (f *logFolder) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.named, "logs", "", "keep a failing run's logs in this `folder` (default: a temporary one, after a crash or failed test)")
}

// choose keeps unasked only what the user has not just seen.
func (f *logFolder) choose(seen trial.Observation) string {
	if seen.Outcome == trial.Pass {
		return ""
	}
	if f.named != "" || seen.Fatal == nil && len(seen.FailedTests()) == 0 {
		return f.named
	}
	made, _ := os.MkdirTemp("", "jitstress-logs-") // without one, the failure is still worth reporting
	return made
}

// runInView runs a target with its streams joined to the user's.
func (a *app) runInView(ctx context.Context, s *subject.Subject, logs *logFolder) (trial.Observation, error) {
	request := s.Request
	request.Unjudged = request.Baseline == nil
	request.Stdout, request.Stderr, request.LogDir = a.targetOut, a.stderr, logs.choose
	if a.json {
		request.Stdout = a.stderr
	}
	return s.Harness.Run(ctx, request)
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }

func runReport(s *subject.Subject, seen trial.Observation) report.Run {
	result := report.NewRun(seen, s.Request.Stress)
	result.Runtime, result.RuntimeVersion, result.Skipped = s.Harness.Command.Runtime, s.Harness.Runtime.Info().Version, s.Skipped
	return result
}

func (a *app) printRun(result report.Run) error {
	if !a.json {
		_ = writeWhole(a.stderr, result.WriteText)
	}
	if err := a.print(result, func(io.Writer) {}); err != nil {
		return err
	}
	return finding(result.Outcome != trial.Pass)
}
