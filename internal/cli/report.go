package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/report/page"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/text/secret"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

// sweepFiles are the files that a sweep's summary can also be written to.
type sweepFiles struct {
	junit string
	html  htmlFlag
}

func (f *sweepFiles) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.junit, "junit", "", "also write JUnit XML to this `file`")
	f.html.register(cmd)
}

func (a *app) reportCommand() *cobra.Command {
	var files sweepFiles
	cmd := &cobra.Command{
		Use:   "report [flags] DIR...",
		Short: "Merge the shards of a campaign into one report",
		Long: `Merge the --out folders of a campaign, group their failures, and name the shards that are
missing, duplicated or from another campaign. A folder of such folders stands for all of them.`,
		Example: `  jitstress report found
  jitstress report found/* --html report.html --junit report.xml`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("no folder to report on; give the --out folder of each shard")
			}
			dirs := journalFolders(args)
			diagnoses, err := diagnose.FindAll(args)
			if err != nil {
				return err
			}
			if len(diagnoses) > 0 {
				return a.reportDiagnoses(diagnoses, dirs, files)
			}
			if kind := commonestKind(dirs); kind != sweep.Kind {
				return a.reportMeasurements(kind, dirs, files)
			}
			summary, err := sweep.Summarize(dirs)
			if err != nil {
				return err
			}
			return a.printSweep(summary, files)
		},
	}
	files.register(cmd)
	return cmd
}

// journalFolders replaces a folder of shards with those shards.
func journalFolders(given []string) (dirs []string) {
	hasJournal := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, store.FileName))
		return err == nil
	}
	for _, dir := range given {
		if filepath.Base(dir) == store.FileName {
			dir = filepath.Dir(dir)
		}
		before := len(dirs)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if inner := filepath.Join(dir, entry.Name()); !hasJournal(dir) && hasJournal(inner) {
				dirs = append(dirs, inner)
			}
		}
		if len(dirs) == before {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func commonestKind(dirs []string) string {
	commonest, votes := sweep.Kind, map[string]int{}
	for _, dir := range dirs {
		if kind, err := store.Kind(dir); err == nil {
			votes[kind]++
			if votes[kind] > votes[commonest] {
				commonest = kind
			}
		}
	}
	return commonest
}

// reportMeasurements merges the shards of a compare suite.
func (a *app) reportMeasurements(kind string, dirs []string, files sweepFiles) error {
	if kind != measure.CompareKind {
		return fmt.Errorf("%s holds the runs of a %s, which has no shards; see them with: jitstress %[2]s %[1]s", dirs[0], kind)
	}
	merged, err := measure.MergeShards(dirs...)
	if err != nil {
		return err
	}
	if err := files.writeJUnit(func(w io.Writer) error { return report.WriteComparisonJUnit(w, merged) }); err != nil {
		return err
	}
	printed := a.print(report.NewMergedComparison(merged), func(w io.Writer) { report.WriteComparison(w, merged) })
	return errors.Join(printed, writePage(files.html, page.Comparison, merged))
}

func (f sweepFiles) writeJUnit(write func(io.Writer) error) error {
	if f.junit == "" {
		return nil
	}
	return textfile.WriteReport(f.junit, write)
}

func (a *app) printSweep(summary sweep.Summary, files sweepFiles) error {
	for _, test := range summary.Tests {
		secret.RememberLine(test.Command)
	}
	if err := files.writeJUnit(func(w io.Writer) error { return report.WriteJUnit(w, summary) }); err != nil {
		return err
	}
	printed := a.print(summary, func(w io.Writer) { report.WriteSweep(w, summary) })
	return errors.Join(printed, writePage(files.html, page.Sweep, summary))
}
