package engine

import "github.com/jitstress/jitstress/internal/trial"

// A Site is the part of a process in which it crashed.
type Site string

// The sites.
const (
	InCompiler      Site = "compiler"
	InCompiledCode  Site = "compiled-code"
	InCollector     Site = "collector"
	InNativeLibrary Site = "native-library"
	OutOfMemory     Site = "memory"
	Elsewhere       Site = "unknown"
)

// CrashLog is what a runtime's fatal error log says, with no run.
type CrashLog struct {
	Fatal trial.Fatal
	Site  Site
	// Account says where the crash was, and what to do where no flag helps.
	Account string
	// Compiler is set if it or its code is under suspicion, and Method is what it compiled.
	Compiler, Method string
	// Workarounds are flags to try, the gentlest first. None has been tried.
	Workarounds  [][]string
	Version, CPU string
	// Args is the command line, as well as the log shows it. It does not show where an argument has a space.
	Args []string
}
