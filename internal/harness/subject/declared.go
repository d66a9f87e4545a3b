package subject

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/secret"
	"github.com/jitstress/jitstress/internal/trial"
)

// Asking says when a generic target with no other catalog is asked for the modes that it
// declares. One that has some exits at once, but for any other that is a whole extra run.
type Asking int

const (
	// AskIfStressed asks beforehand, unless no mode is drawn or named.
	AskIfStressed Asking = iota
	// AskAlways is for a job that needs the catalog even then.
	AskAlways
	// AskInRuns makes no extra run where it can. The subject's own runs ask, and after a
	// [harness.DeclaredError] the caller starts over with [Options.Declared].
	AskInRuns
)

// mayDeclare reports whether a command's catalog is whatever it declares, and is not yet known.
func (o Options) mayDeclare(command trial.Command) bool {
	return command.Runtime == Generic && o.Modes == "" && o.Declared == nil && o.Probe == nil
}

// ask learns the modes that a command declares, or reports that its runs are to ask for them.
func (o *Options) ask(ctx context.Context, command trial.Command) (inRuns bool, err error) {
	named := len(o.Force)+len(o.Forbid) > 0
	switch {
	case !o.mayDeclare(command) || o.NoStress && !named && o.Asking != AskAlways:
		return false, nil
	case o.Asking == AskInRuns && !named:
		return true, nil
	}
	o.Declared, err = Declared(ctx, command, o.Timeout)
	return false, err
}

// Declared starts a generic target for the modes that it declares. It returns nil if there are none.
func Declared(ctx context.Context, command trial.Command, timeout time.Duration) (*catalog.Catalog, error) {
	const patience = 2 * time.Minute
	secret.Hide(command.Env, command.Args)
	h, err := OpenHarness(ctx, command)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	_, err = h.Run(ctx, harness.Request{AskForModes: true, Timeout: cmp.Or(timeout, patience), Unjudged: true})
	if declared, ok := errors.AsType[*harness.DeclaredError](err); ok {
		return declared.Catalog, nil
	}
	return nil, err
}
