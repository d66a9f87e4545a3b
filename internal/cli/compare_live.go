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

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/text/shell"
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
		args = []string{shell.Unsplit(args)}
	}
	cases, err := flags.cases(filter, args)
	if err != nil {
		return err
	}
	bench, err := a.newBench(flags)
	if err != nil {
		return err
	}
	defer bench.Close()
	plan := measure.Plan{Criterion: flags.criterion(), Pairs: flags.runs, Seed: uint64(flags.seed), Shard: flags.shard.orWhole()}
	plan.Metric = cmp.Or(plan.Metric, trial.ElapsedSeconds)
	for i, c := range cases {
		plan.Benchmarks = append(plan.Benchmarks, flags.benchmark(cmd, c, bench.StressesOnlyB(c)))
		if flags.suite != "" && plan.Owns(i) {
			if err := bench.CheckPrograms(c); err != nil {
				return fmt.Errorf("%s: benchmark %q: %w", flags.suite, c.Name, err)
			}
		}
	}
	if warning := plan.BudgetWarning(); warning != "" {
		a.note("%s", warning)
	}
	interleaver := measure.Interleaver{
		Plan: plan, Warmup: flags.warmup, Store: flags.store(), Edition: bench.Options.Edition, Progress: a.showProgress,
		Open: func(ctx context.Context, i int) (measure.Sides, error) { return bench.Open(ctx, cases[i]) },
	}
	c, stopped := interleaver.Measure(cmd.Context())
	if c.Source == nil {
		return stopped
	}
	a.noteRuns(flags.store(), c.Source)
	return cmp.Or(stopped, a.printComparison(flags, c))
}

func (a *app) newBench(flags *compareFlags) (*measure.Bench, error) {
	template, err := flags.template()
	if err != nil {
		return nil, err
	}
	options, err := a.options(&flags.targetFlags)
	if err != nil {
		return nil, err
	}
	options.NoStress = !flags.stress
	if flags.stressAsked() {
		options.Edition = flags.store().Edition(append(subject.Runtimes(), flags.modes)...)
	}
	bench := &measure.Bench{Template: template, Options: options}
	if flags.suite != "" {
		bench.SetupAll = flags.setup
	}
	return bench, nil
}

// cases returns the benchmarks to measure, with A and B as whole command lines.
func (f *compareFlags) cases(filter *regexp.Regexp, args []string) ([]measure.Case, error) {
	if f.suite != "" {
		return f.suiteCases(filter, args)
	}
	c := measure.Case{Setup: f.setup, Prepare: f.prepare}
	switch {
	case f.filter != "" || f.shard.Count > 0:
		return nil, errors.New("--filter and --shard choose among benchmarks; give those with --suite")
	case len(args) == 2 || len(args) > 2 && !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }):
		return eachAgainstFirst(c, args)
	case len(args) == 1 && f.stressAsked():
		c.Name, c.A, c.B = args[0], args[0], args[0]
	default:
		return nil, errors.New("give two commands, each in quotes, or one with --stress, as in: jitstress compare 'java Old' 'java New'")
	}
	return []measure.Case{c}, checkLines(c)
}

func eachAgainstFirst(c measure.Case, commands []string) (cases []measure.Case, err error) {
	for i, command := range commands[1:] {
		c.Name, c.A, c.B = commands[0]+" vs "+command, commands[0], command
		if slices.Contains(commands[1:i+1], command) {
			return nil, fmt.Errorf("%s is given twice; put each command in quotes, once", command)
		}
		cases, err = append(cases, c), cmp.Or(err, checkLines(c))
		c.Setup = "" // it runs once
	}
	return cases, err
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
		if _, _, err := shell.Split(line); err != nil {
			return err
		}
	}
	return nil
}

func (f *compareFlags) benchmark(cmd *cobra.Command, c measure.Case, onlyB bool) measure.Benchmark {
	skip := slices.Concat(presentationFlags, []string{"suite", "filter", "shard", "setup", "prepare"})
	words := slices.Concat(strings.Fields(cmd.CommandPath()), flagWords(cmd, skip...))
	setup := c.Setup
	if f.setup != "" && (f.suite != "" || c.Setup == "") {
		setup = strings.TrimSuffix(f.setup+" && "+c.Setup, " && ")
	}
	if setup != "" {
		words = append(words, "--setup", setup)
	}
	if c.Prepare != "" {
		words = append(words, "--prepare", c.Prepare)
	}
	if onlyB {
		return measure.Benchmark{Name: c.Name, A: c.A, B: c.B + measure.UnderStress, Reproduce: shell.Join(append(words, c.A)...)}
	}
	return measure.Benchmark{Name: c.Name, A: c.A, B: c.B, Reproduce: shell.Join(append(words, c.A, c.B)...)}
}
