package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/job/shrink"
	"github.com/jitstress/jitstress/internal/program/build"
	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
	"github.com/jitstress/jitstress/internal/verdict"
)

// sourceFlags say where a program's sources are, and how they are built.
type sourceFlags struct {
	sources         []string
	build, compiler string
	disposable      bool
}

func (f *sourceFlags) registerSources(cmd *cobra.Command, usage string) {
	set := cmd.Flags()
	set.StringArrayVar(&f.sources, "source", nil, usage)
	set.StringVar(&f.build, "build", "", "shell `command` that builds a copy of the sources")
	set.StringVar(&f.compiler, "compiler", "", "`path` of javac or an SDK's dotnet, if the runtime has none")
	registerDisposable(cmd, &f.disposable)
}

func registerDisposable(cmd *cobra.Command, disposable *bool) {
	cmd.Flags().BoolVar(disposable, "disposable", false, "run shrunk programs with no sandbox, on a machine that needs no protection")
}

// shrinkJob is a job that shows its progress.
func (a *app) shrinkJob(f sourceFlags, repro trial.Repro) shrink.Job {
	return shrink.Job{
		Repro: repro, Sources: f.sources, Build: f.build, Compiler: f.compiler, Disposable: f.disposable,
		Note: func(note string) { a.note("%s", note) },
		Progress: func(p shrink.Progress) {
			a.status.show("shrink: %s left in %s after %s (%s)", report.Count(p.Lines, "line"), report.Count(p.Files, "file"), report.Count(p.Candidates, "candidate"), p.Stage)
		},
	}
}

type shrinkFlags struct {
	sourceFlags
	storeFlags
	modes    string
	budget   duration
	jobs     jobsFlag
	question bool
}

func (a *app) shrinkCommand() *cobra.Command {
	var flags shrinkFlags
	cmd := &cobra.Command{
		Use:   "shrink [flags] REPRO --source PATH... --out DIR",
		Short: "Cut a failing program's sources down to a small reproducer",
		Long:  `Cut a copy of a program's sources down while the same bug remains, and write a regression test.`,
		Example: `  jitstress shrink found/failures/round-3 --source src --out small
  jitstress shrink repro.json --source src --build 'make' --out small --budget 10m`,
		RunE: func(cmd *cobra.Command, args []string) error { return withShrinkRemedy(a.shrink(cmd, &flags, args)) },
	}
	flags.registerSources(cmd, "source file or folder; repeat it, or list several `path`s after it")
	flags.registerStore(cmd, "`folder` for the results")
	set := cmd.Flags()
	set.StringVar(&flags.modes, "modes", "", "`catalog` that has the reference mode (default: the runtime's own)")
	set.Var(&flags.budget, "budget", "stop after this long")
	flags.jobs.register(cmd)
	set.BoolVar(&flags.question, "question", false, "only write the sources and a test script for another reducer")
	return cmd
}

func (a *app) shrink(cmd *cobra.Command, flags *shrinkFlags, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("no repro file; a sweep prints the path of one for each failure")
	case len(flags.sources) == 0:
		return errors.New("no sources; name their folder or files with --source")
	case flags.out == "":
		return errors.New("no folder for the results; name one with --out")
	}
	// In a folder with no journal, the job itself refuses whatever it would replace.
	if kind, _ := store.Kind(flags.out); kind != "" {
		if err := checkResults(flags.store(), trial.ReproName, "question.json", "interesting.sh"); err != nil {
			return err
		}
	}
	repro, err := trial.ReadRepro(args[0])
	if err != nil {
		return err
	}
	repro.Command, err = a.reproCommand(&targetFlags{}, repro.Command, nil)
	if err != nil {
		return err
	}
	// A shell turns --source src/*.java into one value and more arguments.
	flags.sources = append(flags.sources, args[1:]...)
	job := a.shrinkJob(flags.sourceFlags, repro)
	job.Store, job.Modes, job.Budget = flags.store(), flags.modes, time.Duration(flags.budget)
	job.Jobs = flags.jobs.orDefault(repro.Command.FailIf)
	if flags.question {
		return a.handOver(cmd, job)
	}
	result, err := shrink.Run(cmd.Context(), job)
	if cmd.Context().Err() != nil {
		a.note("any cuts so far are saved in %s; the same command goes on from there", flags.out)
	}
	if _, other := errors.AsType[*build.OtherProgramError](err); other && !flags.disposable {
		return fmt.Errorf("%w\nIt ran confined. If it needs a server or the network, add --disposable on a machine that can be thrown away", err)
	}
	if err != nil {
		return err
	}
	shrunk := report.NewShrunk(result)
	return a.show(shrunk, shrunk.View())
}

func (a *app) handOver(cmd *cobra.Command, job shrink.Job) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	handover, err := shrink.HandOver(cmd.Context(), job, self)
	if err != nil {
		return err
	}
	return a.show(handover, report.Handover(handover))
}

func withShrinkRemedy(err error) error {
	if _, unknown := errors.AsType[*build.UnknownLaunchError](err); unknown {
		return fmt.Errorf("%w; say how to build the sources with --build", err)
	}
	if _, missing := errors.AsType[*compiler.NoCompilerError](err); missing {
		return fmt.Errorf("%w; name one with --compiler, or give --build", err)
	}
	if _, lacking := errors.AsType[*harness.NoSandboxError](err); lacking {
		return fmt.Errorf("%w; use Linux 5.19 or later with user namespaces allowed, or add --disposable if this machine can be thrown away", err)
	}
	return withRemedy(err)
}

func (a *app) interestingCommand() *cobra.Command {
	var disposable bool
	cmd := &cobra.Command{
		Use:   "interesting DIR [SOURCES]",
		Short: "Tell another reducer whether its candidate still has the bug",
		Long: `For other reducers: exit 0 if the folder SOURCES (default: the current one) still has the bug
that "shrink --question" stored in DIR, and 1 if not.`,
		Example: `  jitstress shrink repro.json --source src --out small --question
  jitstress interesting small small/copy`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			answer, err := shrink.Ask(cmd.Context(), args[0], append(args, ".")[1], disposable)
			if err != nil {
				return withShrinkRemedy(err)
			}
			if err := a.show(answer, report.Interesting(answer)); err != nil {
				return err
			}
			return finding(!answer.Interesting)
		},
	}
	registerDisposable(cmd, &disposable)
	return cmd
}

// addReproducer shrinks the program of a diagnosis that found a JIT bug, if its
// sources were given. What goes wrong is a note, since the diagnosis stands without.
func (a *app) addReproducer(ctx context.Context, f *diagnoseFlags, diagnosed diagnose.Job, d *diagnose.Diagnosis) {
	if len(f.sources) == 0 || d.Verdict != verdict.JITBug || d.Stopped != "" || d.Repro == "" {
		return
	}
	result, err := a.shrinkDiagnosed(ctx, f, diagnosed.Lab.Deadline, d.Repro)
	if err != nil {
		d.Notes = append(d.Notes, "the sources were not shrunk: "+withShrinkRemedy(err).Error())
		return
	}
	d.Reproducer, d.Notes = &result, append(d.Notes, result.Notes...)
}

func (a *app) shrinkDiagnosed(ctx context.Context, f *diagnoseFlags, deadline time.Time, path string) (shrink.Result, error) {
	repro, err := trial.ReadRepro(path)
	if err != nil {
		return shrink.Result{}, err
	}
	job := a.shrinkJob(f.sourceFlags, repro)
	job.Modes, job.Store = f.modes, store.Folder{Dir: filepath.Join(f.out, "small"), Restart: f.restart}
	job.Jobs = f.jobs.orDefault(f.failIf)
	if !deadline.IsZero() {
		job.Budget = max(time.Until(deadline), time.Nanosecond)
	}
	return shrink.Run(ctx, job)
}
