package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/modes/lockfile"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/text/shell"
)

var errMarkdownAndJSON = errors.New("--markdown and --json both take standard output; give one of them")

type checkFlags struct {
	coverageFlags
	lock             string
	update, markdown bool
	schedule         bool
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check --lock FILE [flags]",
		Short: "Fail when a change to a list of modes moves their methods",
		Long: `Compare the methods that each mode selects with those that a lock file pins, and say how many
each gained and lost, and why. The scheme, seed, level and corpus are the lock's unless given.

Given a JIT's folder, the lock also pins the code that decides, whatever its comments and spacing.

Exits 1 when a mode shifted or was removed, or the corpus or that code changed. An added mode passes.`,
		Example: `  jitstress check --lock stress.lock --modes modes.toml --update
  jitstress check --lock stress.lock --modes modes.toml
  jitstress check --lock stress.lock --modes src/coreclr/jit --markdown`,
		Args: noCorpusArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case flags.lock == "":
				return errors.New("no lock file; name one with --lock, and write it the first time with --update")
			case flags.markdown && a.json:
				return errMarkdownAndJSON
			}
			result, failed, err := a.check(cmd, &flags)
			if err != nil {
				return err
			}
			write := result.WriteText
			if flags.markdown {
				write = result.WriteMarkdown
			}
			if err := a.print(result, write); err != nil {
				return err
			}
			return finding(failed)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.lock, "lock", "", "the lock `file`")
	cmd.Flags().BoolVar(&flags.update, "update", false, "write today's selection to the lock")
	cmd.Flags().BoolVar(&flags.schedule, "schedule", false, "also pin the rounds in which a default sweep has each mode")
	cmd.Flags().BoolVar(&flags.markdown, "markdown", false, "print a summary for a pull request")
	return cmd
}

func (a *app) check(cmd *cobra.Command, flags *checkFlags) (result report.Check, failed bool, err error) {
	modes, draw, err := flags.draw()
	if err != nil {
		return result, false, err
	}
	scheme, settings, _ := flags.given() // checked by draw
	source := cmp.Or(flags.corpus, embeddedCorpusFor(modes))
	outcome, err := lockfile.Check(lockfile.Request{
		Path: flags.lock, Update: flags.update, PinSchedule: flags.schedule, Modes: modes, Draw: draw,
		Corpus: lockfile.CorpusSource{
			Name: source, Embedded: isEmbeddedCorpus(source),
			Read: func() ([]string, error) { return a.readCorpus(source) },
		},
		Given: lockfile.Given{
			Scheme: scheme != "", Seed: cmd.Flags().Changed("seed"),
			Level: settings.Value(ryujit.Stress) != "", Corpus: flags.corpus != "",
		},
	})
	if _, edited := errors.AsType[*lockfile.EditedError](err); edited {
		return result, false, fmt.Errorf("%s: %w; restore it, or run with --update", flags.lock, err)
	}
	if _, unwritten := errors.AsType[*lockfile.WriteError](err); unwritten {
		return result, false, fmt.Errorf("--lock: %w", err)
	}
	if err != nil {
		return result, false, err
	}
	if outcome.OtherScheme != "" {
		a.note("the lock pins %s, but this JIT seems to use %s; to follow it, add --scheme %[2]s", outcome.Now.Scheme, outcome.OtherScheme)
	}
	result = report.NewCheck(outcome.Now, outcome.Diff)
	result.Lock, result.Catalog, result.Updated = flags.lock, modes.Source, flags.update
	if modes.Caveat != "" {
		result.Warnings = append(result.Warnings, modes.Caveat)
	}
	words := append([]string{cmd.Root().Name(), cmd.Name()}, flagWords(cmd, "markdown", "update")...)
	result.Reproduce, result.Accept = shell.Join(words...), shell.Join(append(words, "--update")...)
	return result, outcome.Diff.Fails() && !flags.update, nil
}
