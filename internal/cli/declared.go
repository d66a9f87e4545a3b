package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// asking says when this command asks a generic target for its modes.
func (f *targetFlags) asking() subject.Asking {
	if f.cmd == nil {
		return subject.AskAlways
	}
	switch f.cmd.Name() {
	case "run", "variance", "methods":
		return subject.AskInRuns
	case "diagnose", "reduce":
		return subject.AskAlways // for the cures and the reference
	}
	return subject.AskIfStressed
}

// askingInRuns does a job whose runs are counted, so that a target which declares no modes
// gets no extra one. If the target declares some, the job starts over with them.
func (a *app) askingInRuns(f *targetFlags, job func() error) error {
	rewind := a.markInput()
	err := job()
	declared, ok := errors.AsType[*harness.DeclaredError](err)
	if !ok {
		return err
	}
	rewind()
	a.note("the target declares %d modes, so it is started again with them", len(declared.Catalog.Modes))
	f.declared = declared.Catalog
	return job()
}

// markInput returns a way back to this place in standard input. Only a file needs one,
// since a last run reads it directly, and what a run takes from a pipe is kept.
func (a *app) markInput() (rewind func()) {
	offset, _ := a.stdin.Seek(0, io.SeekCurrent)
	return func() { _, _ = a.stdin.Seek(offset, io.SeekStart) }
}

// catalogOf loads the catalog that --modes names, or else that of the target, if there is one.
func catalogOf(ctx context.Context, named string, target []string) (*catalog.Catalog, error) {
	if named != "" || len(target) == 0 {
		return catalog.Load(cmp.Or(named, catalog.RyuJIT))
	}
	command, err := subject.NewCommand(trial.Command{}, target)
	if err != nil {
		return nil, err
	}
	if command.Runtime != subject.Generic {
		return catalog.Load(command.Runtime)
	}
	modes, err := subject.Declared(ctx, command, 0)
	if modes == nil && err == nil {
		err = fmt.Errorf("%s declares no modes; check that it starts the JIT, and that this gives them to stress.FromEnv or jitstress_start, or name a catalog with --modes",
			shell.Join(target...))
	}
	return modes, err
}

// onlyATarget allows no arguments but a command after --.
func onlyATarget(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return fmt.Errorf("unexpected argument %q; %s takes methods with --corpus, a catalog with --modes and a command after --", args[0], cmd.Name())
	}
	return nil
}
