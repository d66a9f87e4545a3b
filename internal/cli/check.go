package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/coverage"
	"github.com/jitstress/jitstress/internal/lockfile"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/ryujit"
	"github.com/jitstress/jitstress/internal/shell"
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
		Use:   "check --lock FILE [flags]",
		Short: "Fail when a change to a list of modes moves their methods",
		Long: `Compare the methods that each mode selects with those that a lock file pins, and say how many
each gained and lost, and why. The scheme, seed, level and corpus are the lock's unless given.

Exits 1 when a mode shifted or was removed, or the corpus changed. An added mode passes.`,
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
	cmd.Flags().BoolVar(&flags.markdown, "markdown", false, "print a summary for a pull request")
	return cmd
}

func (a *app) check(cmd *cobra.Command, flags *checkFlags) (result report.Check, failed bool, err error) {
	old, err := lockfile.Read(flags.lock)
	if first := flags.update && errors.Is(err, lockfile.ErrAbsent); err != nil && !first {
		return result, false, err
	}
	modes, draw, err := flags.draw()
	if err != nil {
		return result, false, err
	}
	if old != nil {
		draw = flags.keepPinned(cmd, draw, old.Draw())
	}
	if modes.Scheme != "" && modes.Scheme != draw.Scheme && draw.Scheme != catalog.XXHash && flags.scheme == "" {
		a.note("the lock pins %s, but this JIT seems to use %s; to follow it, add --scheme %[2]s", draw.Scheme, modes.Scheme)
	}
	var printed []string
	var origin lockfile.Origin
	if old != nil && flags.corpus == "" {
		origin = old.Corpus.Origin
		printed, err = readPinnedCorpus(flags.lock, origin)
	} else {
		source := cmp.Or(flags.corpus, embeddedCorpusFor(modes))
		origin = corpusOrigin(flags.lock, source)
		printed, err = a.readCorpus(source)
	}
	if err != nil {
		return result, false, err
	}

	now := lockfile.New(modes, draw, printed, origin)
	var diff lockfile.Diff
	if old != nil {
		if diff, err = lockfile.Compare(old, now, printed); err != nil && !flags.update {
			return result, false, fmt.Errorf("%s: %w; restore it, or run with --update", flags.lock, err)
		}
	}
	if flags.update {
		if err := now.Write(flags.lock); err != nil {
			return result, false, fmt.Errorf("--lock: %w", err)
		}
	}
	result = report.NewCheck(now, diff)
	result.Lock, result.Catalog, result.Updated = flags.lock, modes.Source, flags.update
	words := append([]string{cmd.Root().Name(), cmd.Name()}, flagWords(cmd, "markdown", "update")...)
	result.Reproduce, result.Accept = shell.Join(words...), shell.Join(append(words, "--update")...)
	return result, diff.Fails() && !flags.update, nil
}

// keepPinned takes from the lock whatever the flags do not give.
func (f *checkFlags) keepPinned(cmd *cobra.Command, draw, pinned coverage.Draw) coverage.Draw {
	scheme, settings, _ := f.given() // checked by draw
	draw.Scheme = cmp.Or(scheme, pinned.Scheme)
	if !cmd.Flags().Changed("seed") {
		draw.Seed = pinned.Seed
	}
	if settings.Value(ryujit.Stress) == "" {
		draw.Level = pinned.Level
	}
	return draw
}
