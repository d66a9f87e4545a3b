package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/measure"
	"github.com/jitstress/jitstress/internal/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// stressAsked reports whether any side is to be stressed.
func (f *compareFlags) stressAsked() bool { return f.stress || len(f.force) > 0 }

func (a *app) compareCommands(cmd *cobra.Command, flags *compareFlags, filter *regexp.Regexp, args []string) error {
	if flags.stress && flags.noStress {
		return errors.New("--stress and --no-stress contradict each other")
	}
	if !flags.stressAsked() && !flags.noStress && flags.modes+flags.corpus+strings.Join(flags.forbid, "") != "" {
		a.note("neither side is stressed: --modes, --forbid and --corpus act only with --stress or --force")
	}
	if cmd.ArgsLenAtDash() == 0 && len(args) > 1 && flags.stressAsked() && !strings.Contains(args[0], " ") {
		args = []string{joinTyped(args)}
	}
	cases, err := flags.cases(filter, args)
	if err != nil {
		return err
	}
	plan := measure.Plan{Criterion: flags.criterion(), Pairs: flags.runs, Seed: uint64(flags.seed), Shard: flags.shard.index, Shards: max(1, flags.shard.count)}
	plan.Metric = cmp.Or(plan.Metric, trial.ElapsedSeconds)
	for i, c := range cases {
		plan.Benchmarks = append(plan.Benchmarks, flags.benchmark(cmd, c))
		if flags.suite != "" && plan.Owns(i) {
			if err := flags.checkPrograms(c); err != nil {
				return fmt.Errorf("%s: benchmark %q: %w", flags.suite, c.Name, err)
			}
		}
	}
	if warning := plan.BudgetWarning(); warning != "" {
		a.note("%s", warning)
	}
	bench := benchRunner{app: a, flags: flags}
	defer bench.close()
	if flags.suite != "" {
		bench.setupAll = flags.setup
	}
	interleaver := measure.Interleaver{
		Plan: plan, Warmup: flags.warmup, Progress: a.showProgress,
		Open: func(ctx context.Context, i int) (map[measure.Side]measure.Target, error) {
			return bench.open(ctx, cases[i])
		},
	}
	entries, stopped := interleaver.Measure(cmd.Context(), flags.out)
	if len(entries) == 0 && stopped != nil {
		return stopped
	}
	return cmp.Or(stopped, a.printComparison(flags, plan.Report(entries)))
}

// joinTyped makes one command line of words, whose first may be VAR=value.
func joinTyped(words []string) string {
	program := max(0, slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") }))
	return shell.Command(words[:program], words[program:])
}

// cases returns the benchmarks to measure, with A and B as whole command lines.
func (f *compareFlags) cases(filter *regexp.Regexp, args []string) ([]measure.Case, error) {
	if f.suite != "" {
		return f.suiteCases(filter, args)
	}
	c := measure.Case{Setup: f.setup, Prepare: f.prepare}
	switch {
	case f.filter != "" || f.shard.count > 0:
		return nil, errors.New("--filter and --shard choose among benchmarks; give those with --suite")
	case len(args) == 2:
		c.Name, c.A, c.B = args[0]+" vs "+args[1], args[0], args[1]
	case len(args) == 1 && f.stressAsked():
		c.Name, c.A, c.B = args[0], args[0], args[0]
	default:
		return nil, errors.New("give two commands, each in quotes, or one with --stress, as in: jitstress compare 'java Old' 'java New'")
	}
	return []measure.Case{c}, checkLines(c)
}

func (f *compareFlags) suiteCases(filter *regexp.Regexp, args []string) ([]measure.Case, error) {
	suite, err := measure.ReadSuite(f.suite)
	if err != nil {
		return nil, err
	}
	if len(args) == 2 {
		suite.A, suite.B = args[0], args[1]
	} else if len(args) > 0 {
		return nil, errors.New("with --suite, give either no commands or two, which go in front of each benchmark's command")
	}
	var cases []measure.Case
	for _, c := range suite.Benchmarks {
		if !filter.MatchString(c.Name) {
			continue
		}
		c.A, c.B = suite.Commands(c)
		c.Prepare = cmp.Or(c.Prepare, f.prepare)
		if err := checkLines(c); err != nil {
			return nil, fmt.Errorf("%s: benchmark %q: %w", f.suite, c.Name, err)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("--filter %s matches no benchmark in %s", filter, f.suite)
	}
	return cases, nil
}

func checkLines(c measure.Case) error {
	for _, line := range []string{c.A, c.B, cmp.Or(c.Setup, c.A), cmp.Or(c.Prepare, c.A)} {
		if _, _, err := splitLine(line); err != nil {
			return err
		}
	}
	return nil
}

// checkPrograms finds a mistyped program before a suite has run for hours. It
// cannot where a set-up command may yet build the program.
func (f *compareFlags) checkPrograms(c measure.Case) error {
	if f.setup+c.Setup+c.Prepare != "" {
		return nil
	}
	for _, line := range []string{c.A, c.B} {
		words, _, _ := splitLine(line) // checked by checkLines
		command, err := f.command(words)
		if err == nil {
			_, err = adapter.LookPath(command)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stressesOnlyB is the comparison of one command with and without stress.
func (f *compareFlags) stressesOnlyB(c measure.Case) bool { return f.stressAsked() && c.A == c.B }

func (f *compareFlags) benchmark(cmd *cobra.Command, c measure.Case) measure.Benchmark {
	skip := slices.Concat(presentationFlags, []string{"suite", "filter", "shard", "setup", "prepare"})
	words := slices.Concat(strings.Fields(cmd.CommandPath()), flagWords(cmd, skip...))
	setup := c.Setup
	if f.suite != "" && f.setup != "" {
		setup = strings.TrimSuffix(f.setup+" && "+c.Setup, " && ")
	}
	if setup != "" {
		words = append(words, "--setup", setup)
	}
	if c.Prepare != "" {
		words = append(words, "--prepare", c.Prepare)
	}
	if f.stressesOnlyB(c) {
		return measure.Benchmark{Name: c.Name, A: c.A, B: c.B + underStress, Reproduce: shell.Join(append(words, c.A)...)}
	}
	return measure.Benchmark{Name: c.Name, A: c.A, B: c.B, Reproduce: shell.Join(append(words, c.A, c.B)...)}
}
