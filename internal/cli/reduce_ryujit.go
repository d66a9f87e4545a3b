package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/job/blame"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

const blameFolder = "jitstress-reduce"

// checkedJITRun reads the arguments as a command under a Checked JIT's own stress
// modes, and reports whether they are one.
func checkedJITRun(cmd *cobra.Command, flags *reduceFlags, args []string) (trial.Command, ryujit.Settings, bool) {
	if flags.cure || cmd.ArgsLenAtDash() != 0 {
		return trial.Command{}, nil, false
	}
	command, err := flags.command(args)
	settings := blame.SettingsOf(slices.Concat(os.Environ(), command.Env))
	return command, settings, err == nil && settings.SelectsModes()
}

func (a *app) reduceCheckedJIT(cmd *cobra.Command, flags *reduceFlags, command trial.Command, settings ryujit.Settings) (err error) {
	for _, name := range []string{"force", "forbid", "seed", "corpus"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s has no effect where the JIT selects its own stress; leave it out", name)
		}
	}
	job := blame.Job{
		Settings: settings, Dir: cmp.Or(flags.out, blameFolder), Restart: flags.restart,
		Lab: a.labOptions("reduce", flags.searchFlags, flags.failIf),
	}
	job.Lab.Deterministic = flags.deterministic
	if err := checkResults(store.Folder{Dir: job.Dir}, trial.ReproName); err != nil {
		return err
	}
	if flags.modes != "" {
		job.Catalog, err = catalog.Load(flags.modes)
		if err != nil {
			return err
		}
		a.noteCaveat(job.Catalog)
	}
	// An adapter's events and agent would change which methods the JIT compiles.
	command.Runtime = "generic"
	job.Subject, err = subject.Open(cmd.Context(), command, subject.Options{NoStress: true, Timeout: time.Duration(flags.timeout)})
	if err != nil {
		return err
	}
	defer job.Subject.Close()
	a.note("narrowing the JIT's own stress settings")
	found, err := job.Run(cmd.Context())
	if found.Count > 0 {
		a.note("%v", found.Runs)
	}
	err = withBlameRemedy(err, found)
	if found.Signature == "" {
		return err
	}
	result, path := report.Blame{Finding: found}, filepath.Join(job.Dir, trial.ReproName)
	written := found.Repro.Write(path)
	if written == nil {
		result.ReproPath, result.Reproduce = path, shell.Join("jitstress", "replay", path)
	}
	if isLimit(err) || errors.Is(err, blame.ErrUnknownMode) {
		a.note("%v", err) // the result so far is delivered
		err = nil
	}
	return errors.Join(err, written, a.show(result, result.View()), cmd.Context().Err())
}

func isLimit(err error) bool {
	return errors.Is(err, lab.ErrOutOfRuns) || errors.Is(err, lab.ErrOutOfTime)
}

func withBlameRemedy(err error, found blame.Finding) error {
	switch {
	case errors.Is(err, blame.ErrPasses):
		return fmt.Errorf("%w, in %s; only a Checked or Debug JIT reads DOTNET_JitStress, and --fail-output says what else is a failure", err, report.Count(found.Count, "run"))
	case errors.Is(err, blame.ErrFailsAnyway):
		return fmt.Errorf("%w, so no mode is to blame; try the run's other settings one at a time, or jitstress reduce --cure", err)
	case errors.Is(err, blame.ErrUnknownMode):
		return fmt.Errorf("%w, so the JIT has one that the lists lack; give its source with --modes path/to/src/coreclr/jit", err)
	case isLimit(err):
		return fmt.Errorf("%w; repeat the command with a higher limit to go on", err)
	}
	return err
}
