package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

const maxVarianceRuns = 1_000_000

type varianceFlags struct {
	measureFlags
	maxSpread percent
}

func (a *app) varianceCommand() *cobra.Command {
	var flags varianceFlags
	cmd := &cobra.Command{
		Use:   "variance [flags] (-- CMD... | REPRO | RESULT)",
		Short: "Rerun a target, and show what reproduces",
		Long: `Run a target many times under the same stress, and say whether its decisions, outcome and metrics
repeat. RESULT is anything that compare --files reads. Exits 1 if decisions differed or a run failed.`,
		Example: `  jitstress variance -- java -cp classes App
  jitstress variance --no-stress --runs 64 -- DOTNET_gcServer=1 dotnet App.dll
  jitstress variance --no-stress --judge gc_count --max-spread 0 -- dotnet App.dll
  jitstress variance BenchmarkRun-report-full.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			fromPath := cmd.ArgsLenAtDash() < 0 && len(args) > 0 && isDataPath(args[0])
			if fromPath {
				// Flags end at a command's first word, but may follow a file.
				cmd.Flags().SetInterspersed(true)
				if err := cmd.Flags().Parse(args); err != nil {
					return err
				}
			}
			if err := flags.check(2, maxVarianceRuns); err != nil {
				return err
			}
			if flags.judge != "" && !cmd.Flags().Changed("max-spread") {
				return errors.New("--judge names the metric for --max-spread; add that")
			}
			if fromPath {
				return a.varianceOfPath(cmd, &flags, cmd.Flags().Args())
			}
			return a.askingInRuns(&flags.targetFlags, func() error {
				s, err := a.openToRepeat(cmd.Context(), &flags, args)
				if err != nil {
					return err
				}
				defer s.Close()
				return a.repeat(cmd, &flags, s, append([]string{"--"}, args...))
			})
		},
	}
	flags.register(cmd, 0)
	flags.registerDrawingRound(cmd)
	cmd.Flags().IntVar(&flags.runs, "runs", 32, "`number` of runs")
	cmd.Flags().Var(&flags.maxSpread, "max-spread", "exit 1 if the judged metric's standard deviation is over this share of its median")
	cmd.Flags().SetInterspersed(false)
	return cmd
}

// isDataPath tells a file to read from a program typed without --.
func isDataPath(path string) bool {
	_, notProgram := exec.LookPath(path)
	_, missing := os.Stat(path)
	return notProgram != nil && (missing == nil || !strings.Contains(path, "="))
}

func (a *app) varianceOfPath(cmd *cobra.Command, flags *varianceFlags, args []string) error {
	path := args[0]
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("%s is neither a file nor a program; check the path", path)
	}
	if info, err := os.Stat(trial.ReproPath(path)); err == nil && info.Mode().IsRegular() {
		if _, err := trial.ReadRepro(path); !errors.Is(err, trial.ErrNotRepro) {
			return a.varianceOfRepro(cmd, flags, args)
		}
	}
	if len(args) > 1 {
		return errors.New("variance takes one file; to compare two, use: jitstress compare --files OLD NEW")
	}
	if err := refuseFlagsBut(cmd, "on a saved result", "judge", "max-spread"); err != nil {
		return err
	}
	saved, err := measure.Load(path)
	if err != nil {
		return err
	}
	if saved.Variance != nil {
		return a.printVariance(cmd, flags, *saved.Variance)
	}
	flags.judge = saved.File.Narrow(flags.judge)
	all := measure.VariancesOf(saved.File)
	return a.printVariances(cmd, flags, all, all)
}

func (a *app) varianceOfRepro(cmd *cobra.Command, flags *varianceFlags, args []string) error {
	for _, stored := range []string{
		"seed", "round", "no-stress", "runtime", "only", "metric",
		"fail-if", "fail-output", "ignore-output", "compare-stderr", "compare-file", "test-report", "test-case",
	} {
		if cmd.Flags().Changed(stored) {
			return fmt.Errorf("--%s has no effect on a repro, which stores its own; leave it out", stored)
		}
	}
	s, _, err := a.openCheckedRepro(cmd, &flags.targetFlags, args)
	if err != nil {
		return err
	}
	defer s.Close()
	if len(args) > 1 {
		args = slices.Concat(args[:1], []string{"--"}, args[1:])
	}
	return a.repeat(cmd, flags, s, args)
}

func (a *app) openToRepeat(ctx context.Context, flags *varianceFlags, args []string) (*subject.Subject, error) {
	command, err := flags.command(args)
	if err != nil {
		return nil, err
	}
	options, err := a.options(&flags.targetFlags)
	if err != nil {
		return nil, err
	}
	options.Edition = flags.store().Edition(cmp.Or(flags.modes, command.Runtime))
	pinned, begun := flags.store().Pinned("target")
	// A stored catalog is compared before any run.
	if pinned["catalog"] != "" {
		options.Asking = subject.AskIfStressed
	}
	// A campaign that began in round 0 goes on in it.
	if begun && cmp.Or(pinned["round"], "0") == "0" {
		options.FirstDrawing = false
	}
	return subject.Open(ctx, command, options)
}

// repeat measures a subject, which the operands name on a command line.
func (a *app) repeat(cmd *cobra.Command, flags *varianceFlags, s *subject.Subject, operands []string) error {
	words := flagWords(cmd, slices.Concat(presentationFlags, []string{"runs", "judge", "max-spread"})...)
	reproduce := shell.Join(slices.Concat(strings.Fields(cmd.CommandPath()), words, operands)...)
	if operands[0] == "--" {
		reproduce += s.Harness.Command.Input().Redirection()
	}
	repeater := measure.NewRepeater(s, reproduce)
	repeater.Runs, repeater.Warmup, repeater.Store, repeater.Progress = flags.runs, flags.warmup, flags.store(), a.showProgress
	v, stopped := repeater.Measure(cmd.Context())
	if v.Source == nil {
		return stopped
	}
	a.noteRuns(flags.store(), v.Source)
	return cmp.Or(stopped, a.printVariance(cmd, flags, v))
}

func (a *app) printVariance(cmd *cobra.Command, flags *varianceFlags, v measure.Variance) error {
	all := measure.Variances{Benchmarks: []measure.Variance{v}}
	return a.printVariances(cmd, flags, all, &all.Benchmarks[0])
}

// printVariances applies the threshold, prints, exports and decides the exit code.
func (a *app) printVariances(cmd *cobra.Command, flags *varianceFlags, all measure.Variances, asJSON any) error {
	var unjudged error
	if cmd.Flags().Changed("max-spread") {
		unjudged = all.Limit(flags.judge, float64(flags.maxSpread))
	}
	view := report.Variances(all)
	if err := errors.Join(a.show(asJSON, view), flags.export(all.Samples()), flags.html.write(view), unjudged); err != nil {
		return err
	}
	return finding(slices.ContainsFunc(all.Benchmarks, measure.Variance.Failed))
}
