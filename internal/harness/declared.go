package harness

import (
	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/shell"
)

// A DeclaredError ends a run with [Request.AskForModes] whose target listed its modes in place of its work.
type DeclaredError struct{ Catalog *catalog.Catalog }

func (*DeclaredError) Error() string { return "the target declares its own modes" }

// declarer returns the runtime, if this run asks its target for modes.
func (r *oneRun) declarer() (engine.Declarer, bool) {
	declarer, can := r.h.Runtime.(engine.Declarer)
	return declarer, can && r.request.AskForModes
}

// checkDeclared returns a [DeclaredError] if the run that has just ended listed any modes.
func (r *oneRun) checkDeclared(run engine.Run) error {
	declarer, asked := r.declarer()
	if !asked {
		return nil
	}
	modes, err := declarer.Declared(run)
	if len(modes) == 0 {
		return err
	}
	return &DeclaredError{&catalog.Catalog{Source: shell.Join(r.h.Command.Args...), Declared: true, Modes: modes}}
}
