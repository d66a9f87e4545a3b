package hotspot

import (
	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

func flagMode(name string, args ...string) *catalog.Mode {
	return &catalog.Mode{Name: name, Scope: catalog.ProcessWide, Args: args}
}

// switchMode is a cure that is in no catalog.
func switchMode(name, description string, args ...string) catalog.Mode {
	return catalog.Mode{Name: name, Description: description, Scope: catalog.ProcessWide, Cure: true, Args: args}
}

var largeStack = flagMode("LargeStack", "-Xss64m")

var freedoms = []engine.Freedom{{
	Reason: "The program depends on the message or stack trace of an exception that the JVM throws. " +
		"Where that happens often, C2 may throw a shared exception that has neither.",
	Remedy: "Run with -XX:-OmitStackTraceInFastThrow, or do not rely on such messages.",
	Pin:    flagMode("NoFastThrow", "-XX:-OmitStackTraceInFastThrow"), Reshapes: true,
}, {
	Reason: "The program depends on how deep the stack can grow, and frames differ in size between the interpreter and the compilers.",
	Remedy: "Give it a larger stack with -Xss, and do not rely on the depth at which it overflows.",
	Pin:    largeStack, Imitation: largeStack,
}, {
	Reason:    "The program depends on identity hash codes, as in the order of a HashSet, and the JVM may choose any.",
	Remedy:    "Use a LinkedHashMap or LinkedHashSet, sort the output, or override hashCode.",
	Imitation: flagMode("OtherHashCodes", "-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=3"),
}, {
	Reason:  "The program depends on when an object is collected. Compiled code may let one go after its last use, even while it is in scope.",
	Remedy:  "Keep the object alive with Reference.reachabilityFence.",
	Pin:     flagMode("NoExplicitGC", "-XX:+DisableExplicitGC"),
	Symbols: []string{"java/lang/ref/", "finalize", "WeakHashMap"},
}, {
	Reason: "The program measures its own allocation, and C2 may remove an allocation that nothing else can see.",
	Remedy: "Run with -XX:-DoEscapeAnalysis, or do not rely on the amount allocated.",
	Pin:    flagMode("KeepAllocations", "-XX:-DoEscapeAnalysis", "-XX:-EliminateAutoBox", "-XX:-OptimizeStringConcat"), Reshapes: true,
	Symbols: []string{"AllocatedBytes", "freeMemory", "getHeapMemoryUsage", "getCollectionCount"},
}, {
	Reason:  "The program reads the state of the JVM or its compilers, which changes with what is compiled.",
	Remedy:  "Leave those values out of what is checked, or pass their lines to --ignore-output.",
	Symbols: []string{"CompilationMXBean", "getInputArguments", "HotSpotDiagnosticMXBean", "java.vm.info"},
}, {
	Reason:  "The program catches a stack overflow, and frames differ in size between the interpreter and the compilers.",
	Remedy:  "Give the thread a larger stack, and do not rely on the depth at which it overflows.",
	Symbols: []string{"StackOverflowError"},
}, {
	Reason:  "The program reads the clock, and compiled code runs at another speed.",
	Remedy:  "Check that no time decides what it prints.",
	Symbols: []string{"nanoTime", "currentTimeMillis", "java/time/Instant", "TimeUnit"}, Common: true,
}}

func (j *jvm) Advice() engine.Advice {
	return engine.Advice{
		Interprets: true, Optimizer: "C2", Lower: "C1", Steadying: "Xbatch", KeepOut: "DontInline",
		Blunt: []string{"DontInline", "InlineNothing", "NoInlining", "NoOSR", "SkipC1", "SkipC2", "Exclude"},
		Vague: []string{
			"NoSplitIfBlocks", "NoPartialPeelAtUnsignedTests", "NoPartialPeelLoop", "NoProfiledLoopPredicate", "NoLoopPredicate", "NoLoopStripMining",
			"NoLoopMaxUnroll", "NoLoopUnrolling", "NoIncrementalInline", "NoBimorphicInlining", "NoTypeSpeculation", "NoRegisterScheduling", "PlainBlockLayout",
			"NoAVX512", "NoAVX", "NoCompressedOops", "NoIntrinsics", "NoMathIntrinsics", "NoNativeIntrinsics",
		},
		Wholesale:     []string{"NoIntrinsics", "NoMathIntrinsics", "NoNativeIntrinsics"},
		Variations:    []string{"Xbatch", "NoTiering"},
		OptimizerOnly: []string{"NoTiering", "Xcomp"},
		Switches: []catalog.Mode{
			switchMode("NoMathIntrinsics", "Call the library for Math's functions", "-XX:-InlineMathNatives"),
			switchMode("NoNativeIntrinsics", "Use no intrinsic that can be done without", "-XX:-InlineNatives"),
		},
		Freedoms: freedoms,
		Tracker:  "https://bugreport.java.com",
	}
}

func (j *jvm) Installation() engine.Installation {
	return engine.Installation{
		Launchers:    []string{"bin/java", "java", "lib/jvm/bin/java", "Contents/Home/bin/java"},
		HomeVariable: "JAVA_HOME", HomeDepth: 1,
	}
}
