package coreclr

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/engine/coreclr/nettrace"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

const (
	unsupportedError = "PlatformNotSupportedException"
	traceExtension   = ".nettrace"
)

// The provider, its keywords, its events and their flags, as in the runtime's ClrEtwAll.man.
const (
	runtimeProvider = "Microsoft-Windows-DotNETRuntime"

	gcKeyword        = 0x1
	jitKeyword       = 0x10
	exceptionKeyword = 0x8000

	gcStart            = 1
	restartBegin       = 7
	suspendEnd         = 8
	suspendBegin       = 9
	allocationTick     = 10
	exceptionThrown    = 80
	methodLoad         = 143
	jittingStarted     = 145
	runtimeInformation = 187

	backgroundGC     = 1
	suspendForGC     = 1
	suspendForGCPrep = 6
	dynamicMethod    = 0x1
	jittedMethod     = 0x8
	tierShift        = 7
	serverGCFlag     = 0x1000
)

// eventTiers are the tiers by their numbers in a method's flags, named as the JIT's listings name them.
var eventTiers = [8]string{"Unknown", "MinOpts", "FullOpts", "Tier0", tier1, tier1OSR, "Instrumented Tier0", "Instrumented Tier1"}

// traces reports whether a run has the runtime write its events. That slows the start
// of a process, so beside the agent it is done only for what the agent cannot see.
func (d *dotnet) traces(run engine.Run) bool {
	return run.WatchUnsupported || !run.Untraced && d.user.ownTracing() == "" && (run.Detailed || d.noAgent != "")
}

// tracing has each process write its events into a file of its own.
func (d *dotnet) tracing(run engine.Run) []string {
	keywords := uint64(gcKeyword)
	if d.noAgent != "" {
		keywords |= jitKeyword
	}
	if run.WatchUnsupported {
		keywords |= exceptionKeyword
	}
	// Streaming saves most of the list of a process that is killed, but delays an exit by up to 100 ms.
	streaming := "0"
	if run.ListMethods && d.noAgent != "" {
		streaming = "1"
	}
	return []string{
		"DOTNET_EnableEventPipe=1", "DOTNET_EventPipeRundown=0", "DOTNET_EventPipeEnableStackwalk=0",
		"DOTNET_EventPipeOutputStreaming=" + streaming,
		fmt.Sprintf("DOTNET_EventPipeConfig=%s:%#x:5", runtimeProvider, keywords),
		"DOTNET_EventPipeOutputPath=" + filepath.Join(run.Dir, "{pid}"+traceExtension),
	}
}

// events is what the runtime's own events say of one run.
type events struct {
	// log has what the agent would have written, as far as the events show it.
	log *runLog
	// whole says that every process closed its trace, and lost no event.
	whole          bool
	byGeneration   [3]int64 // by the oldest generation collected
	allocatedBytes uint64
	background     bool // some collection was concurrent
	unsupported    bool
	// profiles says that Tier-0 code profiles its loops, which no event shows.
	profiles bool
}

func readEvents(dir string, profiles bool) (*events, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	e := &events{log: newRunLog(), whole: true, profiles: profiles}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), traceExtension) {
			if err := e.readFile(filepath.Join(dir, entry.Name())); err != nil {
				return nil, fmt.Errorf("the trace of a .NET process cannot be read (%w); keep the target from changing the temporary folder", err)
			}
		}
	}
	return e, nil
}

func (e *events) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	t := &trace{events: e, process: e.log.start(""), compiling: map[uint64][]begun{}, asked: map[uint64]suspension{}}
	t.process.effects = map[string]bool{}
	summary, err := nettrace.Read(file, t.add)
	if err != nil {
		return err
	}
	e.whole = e.whole && summary.Whole
	t.addCompilations()
	t.addPauses()
	if t.process.folder == "" {
		return nil // it died before any event was written
	}
	flavor := "Workstation"
	if t.serverGC && min(summary.Processors, runtime.NumCPU()) > 1 { // with one, the runtime overrules the setting
		flavor = "Server"
	}
	e.log.flavors[flavor] = true
	t.process.effects["gcServer"] = t.serverGC
	return nil
}

// trace follows one process. Events of different threads come out of order, so
// compilations and suspensions are kept until they can be sorted.
type trace struct {
	*events
	process  *process
	serverGC bool

	compiling map[uint64][]begun // by thread, the innermost last
	compiled  []finished

	asked       map[uint64]suspension // by thread
	suspensions []suspension
	restarts    []time.Duration
}

type begun struct {
	method     uint64
	at, nested time.Duration
}

type finished struct {
	method, tier string
	at           time.Duration
	cost         cost
}

type suspension struct {
	asked, done time.Duration
	forGC       bool
}

func (t *trace) add(event nettrace.Event) {
	if event.Provider != runtimeProvider {
		return
	}
	fields := &event.Payload
	switch event.ID {
	case runtimeInformation:
		t.serverGC = fields.Skip(2+2+8+8).Uint32()&serverGCFlag != 0 // the instance, the product and two versions
		fields.Skip(1).Text()                                        // the command line
		t.process.folder = filepath.Dir(fields.Skip(16).Text())
	case jittingStarted:
		t.compiling[event.Thread] = append(t.compiling[event.Thread], begun{method: fields.Uint64(), at: event.Time})
	case methodLoad:
		t.finishCompilation(event)
	case gcStart:
		t.byGeneration[min(fields.Skip(4).Uint32(), 2)]++
		t.background = t.background || fields.Skip(4).Uint32() == backgroundGC
		t.log.collections++
	case allocationTick:
		t.allocatedBytes += fields.Skip(4 + 4 + 2).Uint64()
	case suspendBegin:
		reason := fields.Uint32()
		t.asked[event.Thread] = suspension{asked: event.Time, forGC: reason == suspendForGC || reason == suspendForGCPrep}
	case suspendEnd:
		s := t.asked[event.Thread]
		s.done = event.Time
		t.suspensions = append(t.suspensions, s)
	case restartBegin:
		t.restarts = append(t.restarts, event.Time)
	case exceptionThrown:
		t.unsupported = t.unsupported || fields.Text() == "System."+unsupportedError
	}
}

// finishCompilation leaves out the time of the compilations that were nested in this one.
// One that threw has no end, and is dropped when the one around it ends.
func (t *trace) finishCompilation(event nettrace.Event) {
	fields := &event.Payload
	method := fields.Uint64()
	size := fields.Skip(8 + 8).Uint32() // the module and the address
	flags := fields.Skip(4).Uint32()    // the token
	stack := t.compiling[event.Thread]
	i := len(stack) - 1
	for i >= 0 && stack[i].method != method {
		i--
	}
	if i < 0 || flags&jittedMethod == 0 {
		return
	}
	spent := event.Time - stack[i].at
	if i > 0 {
		stack[i-1].nested += spent
	}
	spent -= stack[i].nested
	t.compiling[event.Thread] = stack[:i]

	done := finished{tier: eventTiers[flags>>tierShift&7], at: event.Time, cost: cost{compilations: 1, codeBytes: int64(size), elapsed: spent, cpu: spent}}
	if flags&dynamicMethod == 0 {
		done.method = catalog.CoreCLRNames.Apply(fields.Text() + ":" + fields.Text())
	}
	t.compiled = append(t.compiled, done)
}

func (t *trace) addCompilations() {
	slices.SortStableFunc(t.compiled, func(a, b finished) int { return cmp.Compare(a.at, b.at) })
	for _, done := range t.compiled {
		profiling := "none"
		if strings.HasPrefix(done.tier, "Instrumented") {
			profiling = "calls"
		} else if done.tier == "Tier0" && t.profiles {
			profiling = "loops"
		}
		// Stubs are fully optimised and Debug code never is, with tiering or without.
		if tiered := strings.Contains(done.tier, "Tier"); tiered || done.tier == "FullOpts" && done.method != "" {
			t.process.effects[tieringSwitch] = t.process.effects[tieringSwitch] || tiered
		}
		t.process.tiers.finish(done.method, done.tier, profiling)
		t.log.addCost(done.method, done.cost)
	}
}

// addPauses ends each suspension at the next restart, which may be another thread's.
// A thread may ask for a suspension during an earlier one, and that time is not counted twice.
func (t *trace) addPauses() {
	slices.Sort(t.restarts)
	for _, s := range t.suspensions {
		next, _ := slices.BinarySearch(t.restarts, s.done)
		if !s.forGC || next == len(t.restarts) {
			continue
		}
		if next > 0 {
			s.asked = max(s.asked, t.restarts[next-1])
		}
		t.log.pauses = append(t.log.pauses, (t.restarts[next] - s.asked).Seconds())
	}
}
