package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/subject"
	"github.com/jitstress/jitstress/internal/sweep"
)

type sweepFlags struct {
	targetFlags
	out, suite string
	rounds     decimal
	budget     duration
	jobs       int
	shard      shardFlag
	files      sweepFiles
}

func (a *app) sweepCommand() *cobra.Command {
	var flags sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep --out DIR [flags] (-- CMD... | --suite FILE)",
		Short: "Look for failures, over enough rounds that every method meets every mode",
		Long: `Run a target unstressed for a baseline, and then once for each round, in parallel. A round fails
if it crashes, exits or prints differently, or takes thirty times as long. Each distinct
failure gets a repro file and its logs. Repeat the command to resume it.`,
		Example: `  jitstress sweep --out found -- java -cp classes App
  jitstress sweep --out found --budget 1h --suite tests.toml
  jitstress sweep --out found --fail-if 'gc_count > 1000' -- dotnet App.dll
  jitstress sweep --out found/2 --shard 2/4 --corpus methods.txt -- java -cp classes App`,
		RunE: func(cmd *cobra.Command, args []string) error {
			job, err := a.planSweep(cmd, &flags, args)
			if err != nil {
				return err
			}
			return a.runSweep(cmd.Context(), &flags, job)
		},
	}
	flags.register(cmd)
	flags.registerJudging(cmd)
	flags.files.register(cmd)
	set := cmd.Flags()
	set.StringVar(&flags.out, "out", "", "`folder` for the journal, repros and logs")
	set.StringVar(&flags.suite, "suite", "", "TOML `file` of test commands")
	set.Var(&flags.rounds, "rounds", "rounds to run over all shards (default: one cycle of the rarest mode)")
	set.Var(&flags.budget, "budget", "start no run after this long; without --rounds, go on until then")
	set.IntVarP(&flags.jobs, "jobs", "j", 0, "runs at once (default: one for each CPU, or 1 if --fail-if judges a time)")
	set.Var(&flags.shard, "shard", "run every Nth round, starting from I (0 to N-1)")
	set.SetInterspersed(false)
	return cmd
}

func (a *app) planSweep(cmd *cobra.Command, f *sweepFlags, args []string) (*sweep.Sweep, error) {
	switch {
	case f.out == "":
		return nil, errors.New("--out is needed: a folder for the journal and the repros")
	case cmd.Flags().Changed("rounds") && f.rounds == 0 || f.rounds > sweep.MaxRounds:
		return nil, fmt.Errorf("--rounds %d: use 1 to %d", f.rounds, sweep.MaxRounds)
	case f.jobs < 0:
		return nil, fmt.Errorf("--jobs %d: use 1 or more", f.jobs)
	case f.jobs == 0 && strings.Contains(strings.Join(f.failIf, " "), "_seconds"):
		f.jobs = 1
	}
	tests, err := sweptTests(f, args)
	if err != nil {
		return nil, err
	}
	modes, err := modesOfTests(f.modes, tests)
	if err != nil {
		return nil, err
	}
	job := &sweep.Sweep{
		Identity: sweep.Identity{
			Tests: tests, Modes: sweep.DigestModes(modes), Seed: uint64(f.seed), NoStress: f.noStress,
			Force: f.force, Forbid: f.forbid, TimeoutSeconds: f.timeout.seconds(), Shard: f.shard.index, Shards: max(f.shard.count, 1),
		},
		Dir: f.out, Rounds: uint64(f.rounds), Budget: time.Duration(f.budget), Jobs: cmp.Or(f.jobs, runtime.GOMAXPROCS(0)),
		Progress: func(p sweep.Progress) { a.showSweep(tests, p) },
	}
	options, err := a.options(&f.targetFlags)
	if err != nil {
		return nil, err
	}
	if options.Corpus != nil {
		job.Corpus = sweep.DigestNames(options.Corpus)
	}
	job.Open = func(ctx context.Context, test int) (sweep.Target, error) {
		a.status.show("sweep: %sbaseline", testPrefix(tests, test))
		s, err := subject.Open(ctx, tests[test].Command, options)
		if err != nil {
			return sweep.Target{}, err
		}
		if s.LacksMethods() && job.Shards > 1 {
			a.note("each shard lists the methods for itself, and the lists can differ a little; --corpus FILE gives all the same one")
		}
		return sweep.Target{Harness: s.Harness, Request: s.Request, Names: s.Catalog.Names, Skipped: s.Skipped}, nil
	}
	return job, nil
}

func sweptTests(f *sweepFlags, args []string) ([]sweep.Test, error) {
	if f.suite == "" {
		command, err := f.command(args)
		return []sweep.Test{{Command: command}}, err
	}
	if len(args) > 0 {
		return nil, errors.New("give a command or --suite, not both")
	}
	listed, err := sweep.ReadSuite(f.suite)
	if err != nil {
		return nil, err
	}
	tests := make([]sweep.Test, len(listed))
	for i, test := range listed {
		own := f.targetFlags
		own.runtime, own.ignoreOutput = cmp.Or(test.Runtime, f.runtime), slices.Concat(f.ignoreOutput, test.IgnoreOutput)
		own.expectExit = *cmp.Or(test.ExpectExit, &f.expectExit)
		words, _, err := splitLine(test.Command)
		if err == nil {
			tests[i].Command, err = own.command(words)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", f.suite, test.Name, err)
		}
		tests[i].Name, tests[i].Command.Dir = test.Name, test.Dir
	}
	return tests, nil
}

func modesOfTests(source string, tests []sweep.Test) ([]catalog.Mode, error) {
	var modes []catalog.Mode
	loaded := map[string]bool{}
	for _, test := range tests {
		if !loaded[test.Command.Runtime] {
			list, err := subject.Options{Modes: source}.Catalog(test.Command.Runtime)
			if err != nil {
				return nil, err
			}
			loaded[test.Command.Runtime], modes = true, append(modes, list.Modes...)
		}
	}
	return modes, nil
}

func testPrefix(tests []sweep.Test, test int) string {
	if len(tests) == 1 {
		return ""
	}
	return fmt.Sprintf("test %d of %d, ", test+1, len(tests))
}

func (a *app) showSweep(tests []sweep.Test, p sweep.Progress) {
	if p.NewFailure != "" {
		a.note("%sround %d: %s", testPrefix(tests, p.Test), p.Round, p.NewFailure)
	}
	a.status.show("sweep: %s%d of %d rounds, about %v left", testPrefix(tests, p.Test), p.Done, p.Total, p.Remaining.Round(time.Second))
}

func (a *app) runSweep(ctx context.Context, f *sweepFlags, job *sweep.Sweep) error {
	if err := job.Run(ctx); ctx.Err() != nil {
		a.note("the finished runs are in %s; repeat the command to resume", f.out)
		return ctx.Err()
	} else if err != nil {
		return err
	}
	summary, err := sweep.Summarize([]string{f.out})
	if err != nil {
		return err
	}
	// The other shards are not this one's to miss.
	summary.Missing = slices.DeleteFunc(summary.Missing, func(m sweep.Missing) bool { return m.Shard != job.Shard })
	if err := a.printSweep(summary, f.files); err != nil {
		return err
	}
	if len(summary.Failures) > 0 {
		return errFinding
	}
	if i := slices.IndexFunc(summary.Tests, func(t sweep.TestSummary) bool { return t.Problem != "" }); i >= 0 {
		return fmt.Errorf("%s could not be swept: %s", summary.Tests[i].Name, summary.Tests[i].Problem)
	}
	switch {
	case summary.RoundsRun > 0:
	case f.budget > 0 && (job.Rounds == 0 || uint64(job.Shard) < job.Rounds):
		return errors.New("the budget ended before any round ran; raise --budget")
	default: // no error, so that the spare job of an array does not fail it
		a.note("shard %d/%d has no round to run, since there are fewer rounds than shards; add --rounds %[2]d or use fewer shards", job.Shard, job.Shards)
	}
	return nil
}
