package coreclr

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/modes/protocol"
	"github.com/jitstress/jitstress/internal/modes/selection"
)

// runLog is what the agent wrote in one run. A record is a process
// id, a kind, and these fields, with times in nanoseconds:
//
//	started   VERSION FOLDER         the handshake
//	refused   VERSION WHY            the agent cannot work in this process
//	failed    WHAT WHY               it could not apply a mode
//	flavor    Workstation|Server
//	applied   METHOD optimized|unoptimized MODE...
//	variable  NAME VALUE             one that jitstress asked about, as the process has it
//	compiling METHOD TIER            the name is empty for a stub or a dynamic method
//	inlined   METHOD TIER            into a compilation at that tier
//	compiled  METHOD TIER calls|loops|none TIME CPU BYTES     with what its code profiles
//	crashed   METHOD                 a fatal signal came while it was compiled
//	gc        1                      a collection ended
//	pause     TIME
type runLog struct {
	processes []*process
	byID      map[string]*process
	refusals  []string
	failure   string
	flavors   map[string]bool
	crashedIn *string

	costs       map[string]cost
	total       cost
	collections int64
	pauses      []float64 // in seconds
}

type process struct {
	folder string
	// applied says of each pair whether it met optimised code.
	applied map[selection.Pair]bool
	tiers   tiers
	// The agent reports variables. Without it, a run shows only whether a few settings were on, by name.
	variables map[string]string
	effects   map[string]bool
}

type cost struct {
	compilations, codeBytes int64
	elapsed, cpu            time.Duration
}

func (c cost) plus(other cost) cost {
	return cost{c.compilations + other.compilations, c.codeBytes + other.codeBytes, c.elapsed + other.elapsed, c.cpu + other.cpu}
}

func newRunLog() *runLog {
	return &runLog{byID: map[string]*process{}, flavors: map[string]bool{}, costs: map[string]cost{}, pauses: []float64{}}
}

func (l *runLog) start(folder string) *process {
	p := &process{folder: folder, applied: map[selection.Pair]bool{}, effects: map[string]bool{}, tiers: newTiers()}
	l.processes = append(l.processes, p)
	return p
}

// sealFile is removed by a process that could not write a record.
const sealFile = "seal"

func readRunLog(dir string) (*runLog, error) {
	const remedy = "make room in the temporary folder or set TMPDIR to another, and keep the target from changing it"
	if !exists(filepath.Join(dir, sealFile)) {
		return nil, errors.New("the .NET agent's log is incomplete, so what ran is unknown; " + remedy)
	}
	log := newRunLog()
	if err := log.readFile(filepath.Join(dir, "agent.log")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the .NET agent's log is damaged (%w); %s", err, remedy)
	}
	return log, nil
}

func (l *runLog) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := l.read(file); err != nil {
		return err
	}
	// The kernel gives up a dying thread's write only between two pages. Nothing
	// followed that record, so the log is whole without it.
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size%int64(os.Getpagesize()) == 0 {
		return err
	}
	var last [1]byte
	if _, err := file.ReadAt(last[:], size-1); err != nil || last[0] == '\n' {
		return err
	}
	return errors.New("it ends in the middle of a record")
}

func (l *runLog) read(r io.Reader) error {
	return protocol.ReadLog(r, func(fields []string) error {
		if len(fields) < 3 || !l.add(fields[0], fields[1], fields[2:]) {
			return fmt.Errorf("malformed record %.80q", strings.Join(fields, "\t"))
		}
		return nil
	})
}

// add reports whether a record is well formed.
func (l *runLog) add(id, kind string, fields []string) bool {
	switch {
	case kind == "started" && len(fields) == 2:
		// An id may come again, after an exec or in another container.
		l.byID[id] = l.start(fields[1])
		l.byID[id].variables = map[string]string{}
	case kind == "refused" && len(fields) == 2:
		l.refusals = append(l.refusals, fmt.Sprintf("the agent refused a process of .NET %s: %s", fields[0], fields[1]))
	case l.byID[id] == nil:
		return false
	case kind == "failed":
		l.failure = strings.Join(fields, ": ")
	case kind == "flavor":
		l.flavors[fields[0]] = true
	case kind == "crashed":
		l.crashedIn = &fields[0]
	case kind == "applied" && len(fields) > 2:
		applied := l.byID[id].applied
		for _, mode := range fields[2:] {
			pair := selection.Pair{Method: fields[0], Mode: mode}
			applied[pair] = applied[pair] || fields[1] == "optimized"
		}
	case kind == "variable" && len(fields) == 2:
		l.byID[id].variables[fields[0]] = fields[1]
	case kind == "compiling" && len(fields) == 2:
		l.byID[id].tiers.begin(fields[0], fields[1])
	case kind == "inlined" && len(fields) == 2:
		l.byID[id].tiers.inline(fields[0], fields[1])
	case kind == "compiled" && len(fields) > 3:
		l.byID[id].tiers.finish(fields[0], fields[1], fields[2])
		return l.addCompiled(fields[0], numbers(fields[3:]))
	default:
		return l.addCounts(kind, numbers(fields))
	}
	return true
}

func (l *runLog) addCompiled(method string, n []int64) bool {
	if len(n) != 3 {
		return false
	}
	l.addCost(method, cost{compilations: 1, elapsed: time.Duration(n[0]), cpu: time.Duration(n[1]), codeBytes: n[2]})
	return true
}

func (l *runLog) addCost(method string, compiled cost) {
	l.total = l.total.plus(compiled)
	if method != "" {
		l.costs[method] = l.costs[method].plus(compiled)
	}
}

func (l *runLog) addCounts(kind string, n []int64) bool {
	switch {
	case kind == "gc" && len(n) == 1:
		l.collections += n[0]
	case kind == "pause" && len(n) == 1:
		l.pauses = append(l.pauses, time.Duration(n[0]).Seconds())
	default:
		return false
	}
	return true
}

// numbers is nil unless every field is a count.
func numbers(fields []string) []int64 {
	values := make([]int64, len(fields))
	for i, field := range fields {
		var err error
		values[i], err = strconv.ParseInt(field, 10, 64)
		if err != nil || values[i] < 0 {
			return nil
		}
	}
	return values
}
