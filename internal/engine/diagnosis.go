package engine

import "github.com/jitstress/jitstress/internal/modes/catalog"

// Advisor is a Runtime that knows more about its failures than its catalog says.
type Advisor interface {
	Advice() Advice
}

// Advice is what a search for a failure's cause needs to know of a runtime.
// The names are those of the built-in catalog, and one that is absent is not used.
type Advice struct {
	// Interprets says that a program can run with every compiler off.
	Interprets bool
	// Optimizer and Lower name the two kinds of compiler, where there is one of each.
	Optimizer, Lower string
	// Steadying names the process-wide mode that makes compilation repeat.
	Steadying string
	// KeepOut names the per-method mode that keeps a method from being inlined.
	KeepOut string
	// Blunt names the cures that take so much away that they point at no one optimisation.
	Blunt []string
	// Vague names the cures that say less than the others, because they turn off a
	// whole family or reshape most methods. The least vague is first.
	Vague []string
	// Wholesale names the cures that turn off at once what a record's switches turn off one by one.
	Wholesale []string
	// Switches are cures that are of no use as stress, and so are in no catalog.
	Switches []catalog.Mode
	// Variations name process-wide modes that bring a method to its compiler in another way.
	Variations []string
	// OptimizerOnly names the process-wide modes that each leave the lower compilers out.
	OptimizerOnly []string
	// Freedoms are what a correct runtime of this kind may change.
	Freedoms []Freedom
	// Tracker is where its bugs are reported.
	Tracker string
}

// A Freedom is something that a correct runtime may change, and on which a
// program should not depend.
type Freedom struct {
	// Reason and Remedy are whole sentences for the user.
	Reason, Remedy string
	// Pin takes the freedom away and leaves the compilers on. A failure that goes with it is explained.
	Pin *catalog.Mode
	// Reshapes says that Pin changes the compiled code. Any such change may hide a bug
	// that needs one seed, so the failure must first come without the seeded modes.
	Reshapes bool
	// Imitation uses the freedom with the optimiser off. A failure that comes with it is explained.
	Imitation *catalog.Mode
	// Symbols, if any, are names without which a program cannot observe the freedom.
	// They are for a Pin that cures real bugs too. With no Pin, a small program that
	// has one of them explains a failure that no one optimisation does.
	Symbols []string
	// Common says that too many programs have the Symbols for them to explain
	// anything. They only cast doubt on a wrong output.
	Common bool
	// EveryTier says that the freedom is not the optimiser's, and so explains only
	// a failure that stays with the optimiser off.
	EveryTier bool
}

// Recorder is a Runtime that can show how it compiled some methods.
type Recorder interface {
	// Record returns how to make one run write that into a file, whose path
	// is the stem and an ending of the runtime's choice.
	Record(methods []string, stem string) Recording
	ReadRecord(text string) RecordFacts
}

// RecordFacts are what a search can use of a record.
type RecordFacts struct {
	// Switches are more cures to try, for what is in use.
	Switches []catalog.Mode
	// Listings gives each method's instructions without their operands. It is nil
	// unless the record is a disassembly.
	Listings map[string][]string
}

// A Recording is the making of one record.
type Recording struct {
	Path string
	// Mode is process-wide, and changes no compilation.
	Mode catalog.Mode
	// Gather, if set, completes the record from the files that the run left.
	Gather func(runDir string) error
}

// Relocator is a Runtime whose commands can be moved to another installation.
type Relocator interface {
	Installation() Installation
}

// Installation says how a runtime is laid out, and how wrappers find it.
type Installation struct {
	// Launchers are the paths, from an installation's folder, at which its program may be.
	Launchers []string
	// HomeVariable is set for wrappers to the folder that is HomeDepth above that program's.
	HomeVariable string
	HomeDepth    int
	// Env lets a program run on a version other than the one that it was built for.
	Env []string
}
