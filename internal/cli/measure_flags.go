package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/metrics/benchfile"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

// measureFlags are what variance and compare share.
type measureFlags struct {
	targetFlags
	storeFlags
	runs, warmup        int
	judge               string
	exportGo, exportCSV string
	html                htmlFlag
}

// presentationFlags say where results go, and change no run.
var (
	exportFlags       = []string{"export-go", "export-csv", "markdown", "html"}
	presentationFlags = append([]string{"out", "restart"}, exportFlags...)
)

func (f *measureFlags) register(cmd *cobra.Command, warmup int) {
	f.targetFlags.register(cmd)
	f.registerRound(cmd)
	f.registerJudging(cmd)
	f.html.register(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.warmup, "warmup", warmup, "`number` of unmeasured runs first")
	f.registerStore(cmd, "`folder` for a journal to resume from")
	flags.StringVar(&f.judge, "judge", "", "`metric` to judge, or in compare and trend a GC phase (default: the time, or a file's primary metric)")
	flags.StringVar(&f.exportGo, "export-go", "", "write samples to a `file` for benchstat")
	flags.StringVar(&f.exportCSV, "export-csv", "", "write samples to a CSV `file`")
}

// check finds mistakes before any time is spent on runs.
func (f *measureFlags) check(fewestRuns, mostRuns int) error {
	if f.runs < fewestRuns || f.runs > mostRuns {
		return fmt.Errorf("--runs %d: use a number from %d to %d", f.runs, fewestRuns, mostRuns)
	}
	if f.warmup < 0 {
		return fmt.Errorf("--warmup %d: use 0 or more", f.warmup)
	}
	return nil
}

func (f *measureFlags) export(samples benchfile.File) error {
	for _, export := range []struct {
		path  string
		write func(io.Writer, []benchfile.Benchmark) error
	}{{f.exportGo, benchfile.WriteGoBench}, {f.exportCSV, benchfile.WriteCSV}} {
		if export.path == "" {
			continue
		}
		if err := textfile.WriteReport(export.path, func(w io.Writer) error { return export.write(w, samples.Benchmarks) }); err != nil {
			return fmt.Errorf("cannot export to %s: %w", export.path, err)
		}
	}
	return nil
}

// refuseFlagsBut keeps a flag that only bears on runs from being ignored where
// nothing runs.
func refuseFlagsBut(cmd *cobra.Command, why string, allowed ...string) error {
	allowed = slices.Concat(allowed, exportFlags)
	if words := flagWords(cmd, allowed...); len(words) > 0 {
		return fmt.Errorf("%s has no effect %s; leave it out", words[0], why)
	}
	return nil
}

func (a *app) showProgress(text string) { a.status.show("%s", text) }

// percent is a flag that takes 5 or 5%.
type percent float64

func (p *percent) String() string { return strconv.FormatFloat(float64(*p), 'f', -1, 64) }
func (*percent) Type() string     { return "percent" }

func (p *percent) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return errors.New("use a percentage such as 5 or 2.5%")
	}
	*p = percent(value)
	return nil
}
