package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
	"github.com/jitstress/jitstress/internal/trial/stdin"
)

// selectionFlags choose a catalog and the draws.
type selectionFlags struct {
	modes       string
	seed, round decimal
	// firstDrawing reports whether the round is left to be the first that draws per-method modes.
	firstDrawing func() bool
}

// register adds --modes and --seed. A command that has a round adds it with registerRound.
func (f *selectionFlags) register(cmd *cobra.Command) {
	f.registerModes(cmd)
	f.registerSeed(cmd)
}

func (f *selectionFlags) registerSeed(cmd *cobra.Command) {
	f.seed = 1
	cmd.Flags().Var(&f.seed, "seed", "seed of the draws")
}

func (f *selectionFlags) registerModes(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.modes, "modes", "", "a built-in `catalog`, a TOML file, or RyuJIT's compiler.h or folder")
	_ = cmd.RegisterFlagCompletionFunc("modes", cobra.FixedCompletions(catalog.Builtins(), cobra.ShellCompDirectiveDefault))
}

func (f *selectionFlags) registerRound(cmd *cobra.Command) {
	cmd.Flags().Var(&f.round, "round", "round of the draws")
}

// registerDrawingRound is registerRound for a command that shows one round.
func (f *selectionFlags) registerDrawingRound(cmd *cobra.Command) {
	if cmd.Flags().Lookup("round") == nil {
		f.registerRound(cmd)
	}
	round := cmd.Flags().Lookup("round")
	round.Usage += " (default: the first that draws per-method modes)"
	f.firstDrawing = func() bool { return !round.Changed }
}

// decimal is a uint64 flag that, unlike pflag's, does not read 010 as octal.
type decimal uint64

func (d *decimal) String() string { return strconv.FormatUint(uint64(*d), 10) }
func (*decimal) Type() string     { return "N" }

func (d *decimal) Set(text string) error {
	base := 10
	if hex, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		text, base = hex, 16
	}
	value, err := strconv.ParseUint(text, base, 64)
	if err != nil {
		return errors.New("use a whole number from 0 to 18446744073709551615")
	}
	*d = decimal(value)
	return nil
}

// duration is a flag that also takes a bare number of seconds.
type duration time.Duration

func (*duration) Type() string { return "duration" }

func (d *duration) seconds() float64 { return time.Duration(*d).Seconds() }

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	value, err := time.ParseDuration(text)
	if err != nil {
		value, err = time.ParseDuration(text + "s")
	}
	if err != nil || value < 0 {
		return errors.New("use a time such as 500ms, 10s or 5m")
	}
	*d = duration(value)
	return nil
}

// targetFlags are what every command that runs a target takes.
type targetFlags struct {
	selectionFlags
	runtime, corpus string
	env, metrics    []string
	force, forbid   []string
	only            []string
	noStress        bool

	ignoreOutput, failOutput, failIf []string
	compareFiles, testReports, tests []string
	compareStderr                    bool

	expectExit int
	timeout    duration

	cmd   *cobra.Command // nil for a command that runs no target
	stdin *stdin.Input

	declared *catalog.Catalog // what a first run has shown the target to declare
}

func (f *targetFlags) register(cmd *cobra.Command) {
	f.registerForRepro(cmd)
	f.registerSeed(cmd)
	f.registerRuntime(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.metrics, "metric", nil, "read a metric from the output: `NAME=REGEX`, with a group around the number")
	flags.StringArrayVar(&f.only, "only", nil, "the program's own methods are those that start with `PATTERN`")
	flags.BoolVar(&f.noStress, "no-stress", false, "draw no modes; apply only what is forced")
}

func (f *targetFlags) registerRuntime(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.runtime, "runtime", "", "a profile's .toml file, or the `runtime` behind a wrapper such as mvn: "+strings.Join(subject.Runtimes(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("runtime", cobra.FixedCompletions(subject.Runtimes(), cobra.ShellCompDirectiveDefault))
}

// registerForRepro adds the flags that can adjust a stored run.
func (f *targetFlags) registerForRepro(cmd *cobra.Command) {
	f.registerModes(cmd)
	f.registerLaunch(cmd)
	cmd.Flags().StringVar(&f.corpus, "corpus", "", "`file` that lists the methods, which saves HotSpot's extra run")
}

// registerLaunch adds the flags that every command that runs a target takes.
func (f *targetFlags) registerLaunch(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.StringArrayVar(&f.env, "env", nil, "set `NAME=value` for the target")
	flags.StringArrayVar(&f.force, "force", nil, "turn on `MODE[=PATTERN]`; * in a pattern matches anything")
	flags.StringArrayVar(&f.forbid, "forbid", nil, "turn off `MODE[=PATTERN]`")
	_ = cmd.RegisterFlagCompletionFunc("force", f.completeModes)
	_ = cmd.RegisterFlagCompletionFunc("forbid", f.completeModes)
	flags.IntVar(&f.expectExit, "expect-exit", 0, "exit `code` of a passing run")
	flags.Var(&f.timeout, "timeout", "end a run and its children after this long")
}

// registerJudging adds the flags that say what counts as a failure.
func (f *targetFlags) registerJudging(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.failIf, "fail-if", nil, "fail a run in which a `condition` holds, such as 'gc_count > 1000'")
	flags.StringArrayVar(&f.failOutput, "fail-output", nil, "fail a run that prints a line matching `REGEX`")
	flags.StringArrayVar(&f.ignoreOutput, "ignore-output", nil, "do not compare lines matching `REGEX`")
	flags.BoolVar(&f.compareStderr, "compare-stderr", false, "no effect: standard error is always compared")
	flags.StringArrayVar(&f.compareFiles, "compare-file", nil, "also compare the files written to `GLOB`")
	flags.StringArrayVar(&f.testReports, "test-report", nil, "read tests' results from the JUnit XML or TRX files at `GLOB`")
	flags.StringArrayVar(&f.tests, "test-case", nil, "run only this test `case` of a suite")
}

// input is standard input, unless a flag takes that.
func (f *targetFlags) input() *stdin.Input {
	if f.stdin == nil && f.cmd != nil && f.corpus != "-" {
		file, _ := f.cmd.InOrStdin().(*os.File)
		f.stdin = stdin.Open(file)
	}
	return f.stdin
}

// template is what the flags say of any command.
func (f *targetFlags) template() (trial.Command, error) {
	command := trial.Command{
		Stdin: f.input(), Runtime: f.runtime, Only: f.only, Env: f.env, ExpectExit: f.expectExit, Metrics: f.metrics,
		IgnoreOutput: f.ignoreOutput, FailOutput: f.failOutput, FailIf: f.failIf,
		CompareStderr: f.compareStderr, CompareFiles: f.compareFiles, TestReports: f.testReports, Tests: f.tests,
	}
	for _, setting := range f.env {
		if strings.Index(setting, "=") < 1 {
			return command, fmt.Errorf("--env %s: write NAME=value", setting)
		}
	}
	return command, nil
}

func (f *targetFlags) command(args []string) (trial.Command, error) {
	template, err := f.template()
	if err != nil {
		return template, err
	}
	return subject.NewCommand(template, args)
}

// completeModes offers the modes of the catalog that the flags name so far, or
// else those of every runtime.
func (f *targetFlags) completeModes(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	sources := subject.Runtimes()
	if named := cmp.Or(f.modes, f.runtime); named != "" {
		sources = []string{named}
	}
	var names []cobra.Completion
	for _, source := range sources {
		if modes, err := catalog.Load(source); err == nil {
			for _, mode := range modes.Modes {
				names = append(names, cobra.CompletionWithDesc(mode.Name, mode.Description))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
