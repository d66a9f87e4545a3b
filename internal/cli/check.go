package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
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
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check --lock FILE [flags] [-- CMD...]",
		Short: "Fail when a change to a list of modes moves their methods",
		Long: `Compare each mode's methods and effect with what a lock pins, and exit 1 if they moved.
The catalog, scheme, seed and corpus are the lock's unless given.`,
		Example: `  jitstress check --lock stress.lock --modes src/coreclr/jit --update
  jitstress check --lock stress.lock
  jitstress check --lock stress.lock -- ./myjit test.js
  jitstress check --lock stress.lock --markdown`,
		Args: onlyATarget,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.target = args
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
			if err := a.showAs(flags.markdown, result, result.View()); err != nil {
				return err
			}
			return finding(failed)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.lock, "lock", "", "the lock `file`")
	cmd.Flags().BoolVar(&flags.update, "update", false, "write today's selection to the lock")
	cmd.Flags().Bool("schedule", false, "no effect: a lock always pins the schedule")
	cmd.Flags().BoolVar(&flags.markdown, "markdown", false, "print Markdown")
	return cmd
}

func (a *app) check(cmd *cobra.Command, flags *checkFlags) (result report.Check, failed bool, err error) {
	scheme, settings, err := flags.given()
	if err != nil {
		return result, false, err
	}
	outcome, err := lockfile.Check(lockfile.Request{
		Path: flags.lock, Update: flags.update, Modes: flags.modes, HasTarget: len(flags.target) > 0,
		Load: func(source string) (*catalog.Catalog, coverage.Draw, lockfile.CorpusSource, error) {
			return a.loadForCheck(cmd.Context(), flags.coverageFlags, source)
		},
		Given: lockfile.Given{
			Scheme: scheme != "", Seed: cmd.Flags().Changed("seed"),
			Level: settings.Value(ryujit.Stress) != "", Corpus: flags.corpus != "",
		},
	})
	if err != nil {
		return result, false, err
	}
	modes, pinned := outcome.Modes, outcome.Now.Scheme
	if scheme == "" && pinned != catalog.XXHash && modes.Scheme != "" && modes.Scheme != pinned {
		a.note("the lock pins %s, but this JIT seems to use %s; to follow it, add --scheme %[2]s", pinned, modes.Scheme)
	}
	result = report.NewCheck(outcome.Now, outcome.Diff)
	result.Lock, result.Catalog, result.Updated = flags.lock, modes.Source, flags.update
	if modes.Caveat != "" {
		result.Warnings = append(result.Warnings, modes.Caveat)
	}
	words := append([]string{cmd.Root().Name(), cmd.Name()}, flagWords(cmd, "markdown", "update")...)
	var target []string
	if len(flags.target) > 0 {
		target = append([]string{"--"}, flags.target...)
	}
	result.Reproduce, result.Accept = shell.Join(slices.Concat(words, target)...), shell.Join(slices.Concat(words, []string{"--update"}, target)...)
	return result, outcome.Diff.Fails() && !flags.update, nil
}

func (a *app) loadForCheck(ctx context.Context, flags coverageFlags, source string) (*catalog.Catalog, coverage.Draw, lockfile.CorpusSource, error) {
	flags.modes = source
	modes, draw, err := flags.draw(ctx)
	if err != nil {
		return nil, draw, lockfile.CorpusSource{}, err
	}
	name := cmp.Or(flags.corpus, embeddedCorpusFor(modes))
	read := func() ([]string, error) { return a.readCorpus(name) }
	return modes, draw, lockfile.CorpusSource{Name: name, Embedded: isEmbeddedCorpus(name), Read: read}, nil
}
