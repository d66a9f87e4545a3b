package cli

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/job/trend"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/report"
)

type trendFlags struct {
	measure.Criterion
	filter   string
	markdown bool
	html     htmlFlag
}

func (a *app) trendCommand() *cobra.Command {
	flags := trendFlags{Criterion: measure.Criterion{BandPercent: 5}}
	cmd := &cobra.Command{
		Use:   "trend [flags] FILE...",
		Short: "Find where each benchmark changed, in a history of results",
		Long: `Find the steps in a history of result files, given oldest first. Exits 1 if a regression
lasts to the last file, or a run failed in it.`,
		Example: `  jitstress trend nightly/*.json --html trend.html`,
		RunE:    func(cmd *cobra.Command, paths []string) error { return a.trend(cmd, &flags, paths) },
	}
	set := cmd.Flags()
	set.StringVar(&flags.Metric, "judge", "", "`metric` to judge, or in compare and trend a GC phase (default: the time, or a file's primary metric)")
	set.Var((*percent)(&flags.BandPercent), "band", "steps up to this size are not reported")
	set.BoolVar(&flags.HigherIsBetter, "higher-is-better", false, "the judged metric is a score")
	set.StringVar(&flags.filter, "filter", "", "keep benchmarks that match this `regexp`")
	set.BoolVar(&flags.markdown, "markdown", false, "print Markdown")
	flags.html.register(cmd)
	return cmd
}

func (a *app) trend(cmd *cobra.Command, flags *trendFlags, paths []string) error {
	filter, err := regexp.Compile(flags.filter)
	switch {
	case err != nil:
		return fmt.Errorf("--filter: %w", err)
	case flags.markdown && a.json:
		return errMarkdownAndJSON
	case len(paths) < stats.FewestNights:
		return fmt.Errorf("give at least %d result files, the oldest first; for two, use: jitstress compare --files OLD NEW", stats.FewestNights)
	}
	if early, late := misordered(paths); early != "" {
		a.note("%s is taken as earlier than %s; a shell sorts numbers as text, so pad them with zeros", early, late)
	}
	history, err := trend.Read(cmd.Context(), paths, flags.Criterion, filter)
	if err != nil {
		return err
	}
	result, err := history.Judge(flags.BandPercent)
	if err != nil {
		return err
	}
	view := report.Trend(result)
	if err := errors.Join(a.showAs(flags.markdown, result, view), flags.html.write(view)); err != nil {
		return err
	}
	return finding(result.Regressed())
}

var digits = regexp.MustCompile(`\d+`)

// misordered finds neighbours such as night-10 and night-2, as a shell's * gives them.
func misordered(paths []string) (early, late string) {
	for i, next := range paths[1:] {
		if len(paths[i]) > len(next) && paths[i] < next && digits.ReplaceAllString(paths[i], "0") == digits.ReplaceAllString(next, "0") {
			return paths[i], next
		}
	}
	return "", ""
}
