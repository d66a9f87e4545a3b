package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/reduce"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/shell"
	"github.com/jitstress/jitstress/internal/subject"
	"github.com/jitstress/jitstress/internal/trial"
)

const cureFolder = "jitstress-cure"

type reduceFlags struct {
	targetFlags
	cure, deterministic bool
	out                 string
	maxRuns             uint
	budget              duration
}

func (a *app) reduceCommand() *cobra.Command {
	var flags reduceFlags
	cmd := &cobra.Command{
		Use:   "reduce [flags] (REPRO [-- CMD...] | --cure -- CMD...)",
		Short: "Shrink a failure to one method and one mode",
		Long: `Shrink a repro to the fewest (method, mode) pairs that fail in the same way, verify them,
and write them to a new repro beside the old. Flaky failures are handled by default.

With --cure, take a program that fails with no stress, and find the method whose
de-optimisation cures it and the single modes that do.`,
		Example: `  jitstress reduce found/failures/round-3/repro.json
  jitstress reduce --cure -- java -cp classes App
  jitstress reduce --cure --env DOTNET_TieredCompilation=0 -- dotnet App.dll`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.cure {
				return a.cure(cmd, &flags, args)
			}
			return a.reduce(cmd, &flags, args)
		},
	}
	flags.register(cmd)
	flags.registerJudging(cmd)
	set := cmd.Flags()
	set.BoolVar(&flags.cure, "cure", false, "find what to de-optimise in a program that fails with no stress")
	set.BoolVar(&flags.deterministic, "deterministic", false, "trust every pass, which saves runs if the failure is not flaky")
	set.StringVar(&flags.out, "out", "", "`folder` for the new repro (default: the old one's, or "+cureFolder+")")
	set.UintVar(&flags.maxRuns, "max-runs", 0, "stop with the best result so far after `N` runs")
	set.Var(&flags.budget, "budget", "stop with the best result so far after this long")
	return cmd
}

func (a *app) reduce(cmd *cobra.Command, flags *reduceFlags, args []string) error {
	err := refuseFlagsBut(cmd, "with a repro file",
		"modes", "corpus", "env", "force", "forbid", "expect-exit", "timeout", "deterministic", "out", "max-runs", "budget")
	if err != nil {
		return err
	}
	s, repro, err := a.openRepro(cmd, &flags.targetFlags, args)
	if err != nil {
		return err
	}
	defer s.Close()
	from := trial.ReproPath(args[0])
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(from), ".json"), ".reduced") + ".reduced.json"
	path := filepath.Join(cmp.Or(flags.out, filepath.Dir(from)), name)
	return a.search(cmd.Context(), flags, s, path, func(search *reduce.Search) (reduce.Finding, error) {
		return search.Reduce(cmd.Context(), repro)
	})
}

func (a *app) cure(cmd *cobra.Command, flags *reduceFlags, args []string) error {
	flags.noStress = true
	s, err := a.openSubject(cmd.Context(), &flags.targetFlags, args)
	if err != nil {
		return err
	}
	defer s.Close()
	path := filepath.Join(cmp.Or(flags.out, cureFolder), trial.ReproName)
	return a.search(cmd.Context(), flags, s, path, func(search *reduce.Search) (reduce.Finding, error) {
		return search.Cure(cmd.Context())
	})
}

// search runs a search, and stores and prints whatever it found.
func (a *app) search(ctx context.Context, flags *reduceFlags, s *subject.Subject, path string, run func(*reduce.Search) (reduce.Finding, error)) error {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return err
	}
	_, absent := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	search := &reduce.Search{
		Harness: s.Harness, Request: s.Request, Names: s.Catalog.Names, Dir: dir, Reopen: subject.OpenHarness,
		Deterministic: flags.deterministic, MaxRuns: int(flags.maxRuns),
		Progress: func(stage string, runs, left int) { a.status.show("reduce: run %d, %s: %d left", runs, stage, left) },
	}
	if flags.budget > 0 {
		search.Deadline = time.Now().Add(time.Duration(flags.budget))
	}
	found, err := run(search)
	if found.Signature == "" {
		if absent != nil {
			_ = os.Remove(dir)
		}
		return err
	}
	result := report.Reduction{Finding: found, Cure: flags.cure, ReproPath: path, Reproduce: shell.Join("jitstress", "replay", path)}
	return errors.Join(err, found.Repro.Write(path), a.print(result, result.WriteText), ctx.Err())
}
