package v8

import (
	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// largeStack is in KiB, and stays within the 8 MiB that a process usually gets.
var largeStack = &catalog.Mode{Name: "LargeStack", Scope: catalog.ProcessWide, Args: []string{"--stack-size=4000"}}

var freedoms = []engine.Freedom{{
	Reason: "The program depends on how deep the stack can grow, and frames differ in size between tiers.",
	Remedy: "Give it a larger stack with --stack-size, and do not rely on the depth at which it overflows.",
	Pin:    largeStack, Imitation: largeStack,
}, {
	Reason:  "The program depends on when an object is collected, which optimised code may change.",
	Remedy:  "Keep a reference to the object for as long as it is needed.",
	Symbols: []string{"WeakRef", "FinalizationRegistry"},
}, {
	Reason: "The program measures its own memory, and optimised code may allocate less.",
	Remedy: "Do not rely on the amount allocated.",
	Pin:    &catalog.Mode{Name: "KeepAllocations", Scope: catalog.ProcessWide, Args: []string{"--no-turbo-escape"}}, Reshapes: true,
	Symbols: []string{"memoryUsage", "getHeapStatistics"},
}, {
	Reason:  "The program catches a stack overflow, and frames differ in size between the interpreter and the compilers.",
	Remedy:  "Give the thread a larger stack, and do not rely on the depth at which it overflows.",
	Symbols: []string{"RangeError", "call stack"},
}, {
	Reason:  "The program reads the clock, and compiled code runs at another speed.",
	Remedy:  "Check that no time decides what it prints.",
	Symbols: []string{"Date.now", "performance.now", "hrtime"}, Common: true,
}}

func (n *node) Advice() engine.Advice {
	return engine.Advice{
		Interprets: true, Steadying: "Foreground",
		Blunt:      []string{"NoInlining", "NoMaglevInlining", "NoOSR", "NoMaglev", "NoTurbofan", "NoSparkplug", "NoInlineCaches"},
		Variations: []string{"Foreground", "SmallBudget"},
		Freedoms:   freedoms, Tracker: "https://github.com/nodejs/node/issues",
	}
}

func (n *node) Installation() engine.Installation {
	return engine.Installation{Launchers: []string{"bin/node", "node", "nodejs"}}
}
