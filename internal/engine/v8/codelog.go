package v8

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// codeLogSuffix ends the name of each isolate's log. It is not .log, because a
// code log holds the source of every script and is not worth keeping.
const codeLogSuffix = ".code"

// codeLogFlags have V8 write each piece of code that it makes to a file, at
// once, so that the list survives a crash.
func codeLogFlags(dir string) []string {
	return []string{"--log-code", "--logfile=" + filepath.Join(strings.ReplaceAll(dir, "%", "%%"), "v8"+codeLogSuffix)}
}

// tiers are named by the marks that V8 puts on their code.
var tiers = map[string]string{"^": "Sparkplug", "+": "Maglev", "*": "TurboFan"}

var (
	// codeCreation has the code's address, "function location", the function's address and its mark.
	codeCreation = regexp.MustCompile(`^code-creation,(?:JS|Eval|Script),\d+,\d+,(0x[0-9a-f]+),\d+,(.*),(0x[0-9a-f]+),o?([~^+*]?)'?$`)
	errCutLog    = errors.New("it ends in the middle of a line")
)

// codeLog is what V8 compiled, over all the isolates of a run.
type codeLog struct {
	methods  map[string]bool
	compiled map[[2]string]trial.Compilation // by method and tier

	// These hold for one isolate.
	functions map[string]string // address to method
	lastCode  string            // its address
	lastTier  string
}

func newCodeLog() *codeLog {
	return &codeLog{methods: map[string]bool{}, compiled: map[[2]string]trial.Compilation{}}
}

// collectMethods fills in the functions that ran and their compilations. Only
// a killed node may leave a log unfinished.
func collectMethods(dir string, seen *trial.Observation) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	log := newCodeLog()
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), codeLogSuffix) {
			continue
		}
		file, err := os.Open(filepath.Join(dir, entry.Name()))
		if err == nil {
			err = log.read(file)
			_ = file.Close()
		}
		if killed := seen.ExitCode < 0 || seen.Fatal != nil; err != nil && (!killed || !errors.Is(err, errCutLog)) {
			return fmt.Errorf("V8's code log is damaged (%w), so what ran is unknown; make room in the temporary folder, or set TMPDIR to another", err)
		}
	}
	if len(log.methods) == 0 {
		return nil
	}
	seen.Methods = slices.Sorted(maps.Keys(log.methods))
	seen.Compiled = slices.SortedFunc(maps.Values(log.compiled), func(a, b trial.Compilation) int {
		return cmp.Or(strings.Compare(a.Method, b.Method), strings.Compare(a.Tier, b.Tier))
	})
	return nil
}

// read adds one isolate's log.
func (l *codeLog) read(r io.Reader) error {
	l.functions, l.lastCode = map[string]string{}, ""
	lines := bufio.NewReader(r)
	for count := 0; ; count++ {
		line, err := lines.ReadString('\n')
		switch {
		case errors.Is(err, io.EOF) && (line != "" || count == 0):
			return errCutLog
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		l.add(strings.TrimRight(line, "\r\n"))
	}
}

func (l *codeLog) add(line string) {
	switch kind, rest, _ := strings.Cut(line, ","); kind {
	case "code-creation":
		if match := codeCreation.FindStringSubmatch(line); match != nil {
			method := methodName(match[2])
			l.methods[method], l.functions[match[3]] = true, method
			l.lastCode, l.lastTier = match[1], tiers[match[4]]
			l.note(method, false)
		}
	case "sfi-move":
		from, to, _ := strings.Cut(rest, ",")
		l.functions[to] = l.functions[from]
	case "code-source-info":
		// It follows its code's creation, and ends with an S before each inlined function.
		if strings.HasPrefix(rest, l.lastCode+",") {
			for function := range strings.SplitSeq(rest[strings.LastIndexByte(rest, ',')+1:], "S") {
				l.note(l.functions[function], true)
			}
		}
	}
}

// note records a method at the tier of the last code. V8's optimisers compile
// only what has run, and so has feedback.
func (l *codeLog) note(method string, inlined bool) {
	key := [2]string{method, l.lastTier}
	if _, known := l.compiled[key]; method == "" || l.lastTier == "" || known && inlined {
		return
	}
	optimized := l.lastTier != tiers["^"]
	l.compiled[key] = trial.Compilation{Method: method, Tier: l.lastTier, Optimized: optimized, Profiled: optimized, Inlined: inlined}
}
