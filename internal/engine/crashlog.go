package engine

import "github.com/jitstress/jitstress/internal/trial"

// CrashLog is what a runtime's fatal error log says, with no run.
type CrashLog struct {
	Fatal trial.Fatal
	// Compiler is set if it crashed or its code did, and Method is what it compiled.
	Compiler, Method string
	// InCompiler says that the compiler itself crashed, and Pass in which part, if a flag turns that off.
	InCompiler bool
	Pass       string
	// OutOfMemory says that the machine gave out, which is no fault of a compiler's.
	OutOfMemory bool
	// Workarounds are flags to try, the gentlest first. None has been tried.
	Workarounds  [][]string
	Version, CPU string
	// Args is the command line, as well as the log shows it. It does not show where an argument has a space.
	Args []string
}
