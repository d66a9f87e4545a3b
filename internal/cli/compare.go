package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/report"
)

type compareFlags struct {
	measureFlags
	band                                    percent
	stress, files, markdown, higherIsBetter bool
	suite, filter, setup, prepare           string
	shard                                   shardFlag
}

func (a *app) compareCommand() *cobra.Command {
	flags := compareFlags{band: 5}
	cmd := &cobra.Command{
		Use:   "compare [flags] ('CMD A' 'CMD B'... | --stress 'CMD' | --suite FILE | --files OLD NEW)",
		Short: "Tell whether B is slower than A, and where the difference lies",
		Long: `Run commands in turns until it is known whether B is slower than A. With one command and
--stress or --force, B is that command under stress; with more, all are stressed alike.
Exits 1 if something got slower or a run failed.`,
		Example: `  jitstress compare 'old/bin/java -cp classes App' 'new/bin/java -cp classes App'
  jitstress compare 'dotnet App.dll' 'DOTNET_TieredCompilation=0 dotnet App.dll'
  jitstress compare --stress 'java -cp classes App'
  jitstress compare --suite benchmarks.toml --filter Sort --markdown
  jitstress compare --files old-jmh.json new-jmh.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.check(1, measure.MaxPairs); err != nil {
				return err
			}
			if flags.markdown && a.json {
				return errMarkdownAndJSON
			}
			filter, err := regexp.Compile(flags.filter)
			if err != nil {
				return fmt.Errorf("--filter: %w", err)
			}
			if flags.files {
				return a.compareFiles(cmd, &flags, filter, args)
			}
			return a.compareCommands(cmd, &flags, filter, args)
		},
	}
	flags.register(cmd, 1)
	set := cmd.Flags()
	set.IntVar(&flags.runs, "runs", stats.DefaultPairs, "the most runs of each side")
	set.Var(&flags.band, "band", "changes up to this size are \"same\"")
	set.BoolVar(&flags.higherIsBetter, "higher-is-better", false, "the judged metric is a score")
	set.BoolVar(&flags.stress, "stress", false, "draw stress modes from the catalog")
	set.StringVar(&flags.setup, "setup", "", "untimed `command` to run once, first")
	set.StringVar(&flags.prepare, "prepare", "", "untimed `command` to run before every run")
	set.StringVar(&flags.suite, "suite", "", "TOML `file` of benchmarks; 'CMD A' and 'CMD B' go in front of each")
	set.StringVar(&flags.filter, "filter", "", "keep benchmarks that match this `regexp`")
	set.Var(&flags.shard, "shard", "measure every Nth benchmark of a suite, starting from I (0 to N-1)")
	set.BoolVar(&flags.files, "files", false, "compare --out folders, --json output or other tools' results")
	set.BoolVar(&flags.markdown, "markdown", false, "print Markdown")
	return cmd
}

func (f *compareFlags) criterion() measure.Criterion {
	return measure.Criterion{Metric: f.judge, HigherIsBetter: f.higherIsBetter, BandPercent: float64(f.band)}
}

func (a *app) compareFiles(cmd *cobra.Command, flags *compareFlags, filter *regexp.Regexp, paths []string) error {
	if len(paths) < 1 || len(paths) > 2 {
		return errors.New("--files takes an old result and a new one, as in: --files old.json new.json; for a history, use jitstress trend")
	}
	if err := refuseFlagsBut(cmd, "with --files", "files", "judge", "band", "higher-is-better", "filter"); err != nil {
		return err
	}
	var files []benchfile.File
	for _, path := range paths {
		saved, err := measure.Load(path)
		if err != nil {
			return err
		}
		if len(paths) == 1 && saved.Comparison != nil {
			if err := refuseFlagsBut(cmd, "on a comparison that is already judged", "files"); err != nil {
				return err
			}
			return a.printComparison(flags, *saved.Comparison)
		}
		saved.File.Benchmarks = slices.DeleteFunc(saved.File.Benchmarks, func(b benchfile.Benchmark) bool { return !filter.MatchString(b.Name) })
		if len(saved.File.Benchmarks) == 0 {
			return fmt.Errorf("--filter %s matches no benchmark in %s", filter, path)
		}
		files = append(files, saved.File)
	}
	measure.KeepEarlierApart(files)
	var c measure.Comparison
	var err error
	if len(files) == 1 {
		c, err = measure.CompareWithin(files[0], flags.criterion())
	} else {
		c, err = measure.CompareFiles(files[0], files[1], flags.criterion())
	}
	if err != nil {
		// A warning may say why a metric is missing.
		return fmt.Errorf("%s: %s", strings.Join(paths, " and "), strings.Join(append([]string{err.Error()}, c.Warnings...), "\n"))
	}
	return a.printComparison(flags, c)
}

func (a *app) printComparison(flags *compareFlags, c measure.Comparison) error {
	view := report.Comparison(c)
	if err := errors.Join(a.showAs(flags.markdown, c, view), flags.export(c.Samples()), flags.html.write(view)); err != nil {
		return err
	}
	return finding(c.Regressed())
}
