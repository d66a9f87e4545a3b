package engine

import "github.com/jitstress/jitstress/internal/modes/catalog"

// Widener is a Runtime that sometimes cannot give a mode to single methods,
// though it can give the same settings to a whole process.
type Widener interface {
	// Widen returns the process-wide form of such a mode, and any other mode as it is.
	Widen(mode catalog.Mode) catalog.Mode
}
