// Package cli is the command line: flags, exit codes and wiring, with one file
// for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/harness/proc"
	"github.com/jitstress/jitstress/internal/text/secret"
)

const (
	exitClean       = 0
	exitFinding     = 1
	exitUnable      = 2
	exitInterrupted = 130
)

// errFinding ends a command that has printed a finding.
var errFinding = errors.New("finding")

var errInterrupted = errors.New("interrupted")

// finding returns errFinding if something was found.
func finding(found bool) error {
	if found {
		return errFinding
	}
	return nil
}

// app is what every command shares.
type app struct {
	stdin          *os.File
	stdout, stderr io.Writer // mask secrets
	targetOut      io.Writer // standard output for a target's own, which passes byte for byte
	json           bool
	printed        atomic.Bool // the one JSON object has been written
	status         *statusLine
}

// Main runs a command line and returns its exit code.
func Main(args []string, stdin *os.File, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), interruptions()...)
	defer stop()
	defer proc.Finish()
	secret.Remember(os.Environ())
	secret.Hide(nil, withoutPatterns(args))
	a := &app{stdin: stdin, stdout: secret.Masking(stdout), stderr: secret.Masking(stderr), targetOut: stdout, status: newStatusLine(stderr)}
	root := a.rootCommand()
	root.SetArgs(args)
	// A command blocked on its input cannot see the context end.
	defer context.AfterFunc(ctx, func() { a.exitSoon(args) })()
	err := root.ExecuteContext(ctx)
	a.status.clear()
	a.noteFiles()
	switch {
	case ctx.Err() != nil:
		a.fail(args, errInterrupted)
		return exitInterrupted
	case err == nil:
		return exitClean
	case errors.Is(err, errFinding):
		return exitFinding
	}
	a.fail(args, withRemedy(err))
	return exitUnable
}

// withoutPatterns drops the values of flags that take NAME=PATTERN, such as --force NoPass=A::b, which are no secrets.
func withoutPatterns(args []string) (rest []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return append(rest, args[i:]...)
		}
		if flag, _, hasValue := strings.Cut(args[i], "="); !slices.Contains([]string{"--force", "--forbid", "--metric"}, flag) {
			rest = append(rest, args[i])
		} else if !hasValue {
			i++
		}
	}
	return rest
}

// interruptions leaves out a signal that was ignored, as nohup does with SIGHUP.
func interruptions() []os.Signal {
	return append(slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored), syscall.SIGTERM)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "jitstress",
		Short: "Find JIT bugs under reproducible stress, and trace them to a method and an optimisation",
		Long: `jitstress decides which stress modes each method gets from a hash of their names,
runs real runtimes under those decisions, and narrows a failure to one method and one mode.

Exit codes: 0 nothing found, 1 a finding, 2 the job could not be done, 130 interrupted.`,
		Example: `  jitstress diagnose --out why -- java -cp classes App
  jitstress hunt --out hunted -- java
  jitstress coverage
  jitstress sweep --out found -- java -cp classes App
  jitstress compare 'java -cp old App' 'java -cp new App'`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: checkOutputs,
	}
	// pflag marks every switch with [=true|false], which only adds noise.
	cobra.AddTemplateFunc("plainSwitches", strings.NewReplacer("[=true|false]", strings.Repeat(" ", len("[=true|false]"))).Replace)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", ".FlagUsages | plainSwitches"))
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see: %s --help", err, cmd.CommandPath())
	})
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Select:", []*cobra.Command{a.coverageCommand(), a.checkCommand(), a.explainCommand()}},
		{"Stress:", []*cobra.Command{
			a.modesCommand(), a.methodsCommand(), a.runCommand(), a.sweepCommand(), a.huntCommand(), a.replayCommand(), a.reduceCommand(), a.shrinkCommand(), a.interestingCommand(), a.diagnoseCommand(), a.reportCommand(),
		}},
		{"Measure:", []*cobra.Command{a.varianceCommand(), a.compareCommand(), a.trendCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}
