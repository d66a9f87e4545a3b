package coreclr

import (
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
	serverGCFlag     = 0x1000
)

// traces reports whether a run has the runtime write its events. That slows the start
// of a process, so beside the agent it is done only for what the agent cannot see.
func (d *dotnet) traces(run engine.Run) bool {
	return run.WatchUnsupported || !run.Untraced && (run.Detailed || d.noAgent != "") && d.barsTracing(run) == ""
}

// barsTracing says why a run cannot be traced, if it cannot.
func (d *dotnet) barsTracing(run engine.Run) string {
	if value, variable := d.user.get("EnableEventPipe"); value != "" && !isZero(value) {
		return "you set " + variable + ", and variables can ask for only one trace"
	}
	// A drawn round that is run for its metrics would otherwise have none. Sweeps, repros and forced modes are kept exact.
	needed := len(d.command.FailIf) > 0 || d.noAgent != "" && run.Detailed && run.Stress.Drawn
	if d.crowdsTier1(run) && !needed {
		return crowding
	}
	return ""
}

const crowding = "with no tiering delay, tracing can keep a short program's methods from Tier 1"

// crowdsTier1 reports whether calls are counted from the start. The library code with which
// tracing starts then fills the queue for Tier 1, ahead of the program's own methods.
func (d *dotnet) crowdsTier1(run engine.Run) bool {
	return isZero(d.setting(run, "TC_CallCountingDelayMs")) && !isZero(d.setting(run, tieringSwitch))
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
	// Streaming would delay an exit by up to 100 ms.
	return []string{
		"DOTNET_EnableEventPipe=1", "DOTNET_EventPipeRundown=0", "DOTNET_EventPipeEnableStackwalk=0",
		"DOTNET_EventPipeOutputStreaming=0",
		fmt.Sprintf("DOTNET_EventPipeConfig=%s:%#x:5", runtimeProvider, keywords),
		"DOTNET_EventPipeOutputPath=" + filepath.Join(run.Dir, "{pid}"+traceExtension),
	}
}

// events is what the runtime's own events say of one run.
type events struct {
	// log has the processes, the costs and the pauses, as the agent would have written them.
	log       *runLog
	processes int // that left a trace
	// whole says that every process closed its trace, and lost no event.
	whole          bool
	byGeneration   [3]int64 // by the oldest generation collected
	allocatedBytes uint64
	background     bool // some collection was concurrent
	unsupported    bool
}

func readEvents(dir string) (*events, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	e := &events{log: newRunLog(), whole: true}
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
	summary, err := nettrace.Read(file, t.add)
	if err != nil {
		return err
	}
	e.whole, e.processes = e.whole && summary.Whole, e.processes+1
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
// suspensions are kept until they can be sorted.
type trace struct {
	*events
	process  *process
	serverGC bool

	compiling map[uint64][]begun // by thread, the innermost last

	asked       map[uint64]suspension // by thread
	suspensions []suspension
	restarts    []time.Duration
}

type begun struct {
	method     uint64
	at, nested time.Duration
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

	name := ""
	if flags&dynamicMethod == 0 {
		name = catalog.CoreCLRNames.Apply(fields.Text() + ":" + fields.Text())
	}
	t.log.addCost(name, cost{compilations: 1, codeBytes: int64(size), elapsed: spent, cpu: spent})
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
