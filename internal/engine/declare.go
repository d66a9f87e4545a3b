package engine

import "github.com/jitstress/jitstress/internal/modes/catalog"

// Declarer is a Runtime whose target may list its own modes.
type Declarer interface {
	// AskForModes changes a launch so that such a target lists them and exits.
	// Any other target runs as it would have.
	AskForModes(launch Launch) Launch
	// Declared returns the modes that a run listed, if any.
	Declared(run Run) ([]catalog.Mode, error)
}
