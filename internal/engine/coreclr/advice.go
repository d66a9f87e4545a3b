package coreclr

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

func variableMode(name string, env map[string]string) *catalog.Mode {
	return &catalog.Mode{Name: name, Scope: catalog.ProcessWide, Env: env}
}

var vectorsOf128 = variableMode("NarrowVectors", map[string]string{"DOTNET_MaxVectorTBitWidth": "128", "DOTNET_PreferredVectorBitWidth": "128"})

var freedoms = []engine.Freedom{{
	Reason: "The program depends on the width of Vector<T>, which follows the instruction set.",
	Remedy: "Use vectors of a fixed width, or allow for another order of floating-point operations.",
	Pin:    vectorsOf128, Imitation: vectorsOf128, EveryTier: true,
}, {
	Reason: "The program reads its own stack, which has no frame for a method that was inlined or that made a tail call.",
	Remedy: "Mark the method [MethodImpl(MethodImplOptions.NoInlining)], or use [CallerMemberName].",
	Pin:    variableMode("KeepFrames", map[string]string{"DOTNET_JitNoInline": "1", "DOTNET_FastTailCalls": "0", "DOTNET_TailCallLoopOpt": "0"}), Reshapes: true,
	Symbols: stackSymbols,
}, {
	Reason:  "The program reads its own stack, which has no frame for a method that was inlined.",
	Remedy:  "Mark the method [MethodImpl(MethodImplOptions.NoInlining)], or use [CallerMemberName].",
	Symbols: stackSymbols,
}, {
	Reason: "The program measures its own allocation, and optimised code may put an object on the stack.",
	Remedy: "Set DOTNET_JitObjectStackAllocation=0, or do not rely on the amount allocated.",
	Pin:    variableMode("KeepAllocations", map[string]string{"DOTNET_JitObjectStackAllocation": "0"}), Reshapes: true,
	Symbols: allocationSymbols,
}, {
	Reason:  "The program measures its own allocation, and optimised code may leave out a box.",
	Remedy:  "Do not rely on the amount allocated.",
	Symbols: allocationSymbols,
}, {
	Reason:  "The program depends on when an object is collected. Optimised code may let one go after its last use, even while it is in scope.",
	Remedy:  "Keep the object alive with GC.KeepAlive.",
	Symbols: []string{"WaitForPendingFinalizers", "WeakReference", "ConditionalWeakTable"},
}, {
	Reason:  "The program depends on how deep the stack can grow, and frames differ in size between tiers.",
	Remedy:  "Give its thread a larger stack, and do not rely on the depth that fits.",
	Symbols: []string{"EnsureSufficientExecutionStack"},
}, {
	Reason:    "The program uses an estimate, whose result may differ between instruction sets.",
	Remedy:    "Use the exact operation, or allow for the estimate's error.",
	Symbols:   []string{"ReciprocalEstimate", "ReciprocalSqrtEstimate", "MultiplyAddEstimate", "ConvertToIntegerNative"},
	EveryTier: true,
}, {
	Reason:  "The program reads the clock, and compiled code runs at another speed.",
	Remedy:  "Check that no time decides what it prints.",
	Symbols: []string{"Stopwatch", "get_TickCount", "get_UtcNow"}, Common: true,
}}

var (
	stackSymbols      = []string{"StackTrace", "StackFrame", "GetCallingAssembly", "get_TargetSite"}
	allocationSymbols = []string{"GetAllocatedBytesForCurrentThread", "GetTotalAllocatedBytes", "GetTotalMemory", "CollectionCount"}
)

func (d *dotnet) Advice() engine.Advice {
	return engine.Advice{
		KeepOut:    "DontInline",
		Blunt:      []string{"DontInline", "InlineNothing", "NoPGO", "NoProfileUse", "NoOSR", "NoTrackedLocals", "MinOpts"},
		Vague:      []string{"NoLoopInversion", "NoBlockLayout", "NoLoopAlignment", "NoAVX512", "NoAVX2", "NoAVX", "NoHWIntrinsics"},
		Variations: []string{"NoTiering", "NoTierDelay"},
		Freedoms:   freedoms,
		Tracker:    "https://github.com/dotnet/runtime/issues",
	}
}

func (d *dotnet) Installation() engine.Installation {
	return engine.Installation{
		Launchers:    []string{"dotnet", "lib/dotnet/dotnet", "corerun"},
		HomeVariable: "DOTNET_ROOT", Env: []string{"DOTNET_ROLL_FORWARD=Major"},
	}
}

// Record has the JIT disassemble the methods, in a form that two runs can share.
func (d *dotnet) Record(methods []string, stem string) engine.Recording {
	path, partial := stem+".asm", stem+".asm.partial"
	// The JIT appends to its file, and a killed run may have left one.
	_ = os.Remove(partial)
	patterns := make([]string, len(methods))
	for i, method := range methods {
		// Names are kept without their instantiations, and the JIT's list is split at spaces.
		patterns[i] = strings.NewReplacer(":", "*:", " ", "?").Replace(method)
	}
	return engine.Recording{
		Path: path,
		Mode: *variableMode("Disassemble", map[string]string{
			"DOTNET_JitDisasm": strings.Join(patterns, " "), "DOTNET_JitDisasmDiffable": "1", "DOTNET_JitStdOutFile": partial,
		}),
		Gather: func(string) error {
			if err := os.Rename(partial, path); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		},
	}
}

var (
	listingStart = regexp.MustCompile(`^; Assembly listing for method (.*) \([^()]*\)\s*$`)
	instruction  = regexp.MustCompile(`^\s+([a-z]\w*)`)
)

// ReadRecord has no switches to add, since a retail JIT cannot turn one intrinsic off.
func (d *dotnet) ReadRecord(text string) engine.RecordFacts {
	listings, method := map[string][]string{}, ""
	for line := range strings.Lines(text) {
		if start := listingStart.FindStringSubmatch(line); start != nil {
			method = catalog.CoreCLRNames.Apply(start[1])
		} else if match := instruction.FindStringSubmatch(line); match != nil && method != "" {
			listings[method] = append(listings[method], match[1])
		}
	}
	return engine.RecordFacts{Listings: listings}
}
