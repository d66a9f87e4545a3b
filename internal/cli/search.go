package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/lab"
)

// jobsFlag is how many runs may be under way at once, or 0 if the user has not said.
type jobsFlag int

func (j *jobsFlag) String() string { return strconv.Itoa(int(*j)) }
func (*jobsFlag) Type() string     { return "N" }

func (j *jobsFlag) Set(text string) error {
	const most = 1024
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > most {
		return fmt.Errorf("use 1 to %d", most)
	}
	*j = jobsFlag(n)
	return nil
}

func (j *jobsFlag) register(cmd *cobra.Command) {
	cmd.Flags().VarP(j, "jobs", "j", "runs at once (default: one for each CPU, or 1 if --fail-if judges a time)")
}

// orDefault is one run at a time where a condition on time decides what fails.
func (j jobsFlag) orDefault(failIf []string) int {
	if j == 0 && strings.Contains(strings.Join(failIf, " "), "_seconds") {
		return 1
	}
	return cmp.Or(int(j), runtime.GOMAXPROCS(0))
}

// searchFlags bound a search.
type searchFlags struct {
	maxRuns uint
	budget  duration
	jobs    jobsFlag
}

func (f *searchFlags) registerSearch(cmd *cobra.Command) {
	cmd.Flags().UintVar(&f.maxRuns, "max-runs", 0, "stop after `N` runs, with the result so far")
	cmd.Flags().Var(&f.budget, "budget", "stop after this long")
	f.jobs.register(cmd)
}

// labOptions starts the budget's clock.
func (a *app) labOptions(job string, f searchFlags, failIf []string) lab.Options {
	options := lab.Options{
		MaxRuns: int(f.maxRuns), Jobs: f.jobs.orDefault(failIf),
		Progress: func(stage string, runs int) { a.status.show("%s: %s, run %d", job, stage, runs) },
	}
	if f.budget > 0 {
		options.Deadline = time.Now().Add(time.Duration(f.budget))
	}
	return options
}
