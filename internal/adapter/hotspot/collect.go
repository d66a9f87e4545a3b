package hotspot

import (
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/corpus"
	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/benchfile"
	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

// startOfLog is how much of a log holds what the JVM says as it starts.
const startOfLog = 1 << 20

// refusal is how the JVM says that it did not start, or skipped some stress.
var refusal = regexp.MustCompile(`(?m)^(Error occurred during initialization of VM|CompileCommand: An error occurred during parsing|` +
	`Unrecognized VM option.*|Could not load file.*|(Syntax|Key|Value|Internal) error on line.*)(\n[^<\n].*){0,2}`)

var releaseTag = regexp.MustCompile(`<release>\s*(.*?)\s*</release>`)

func (j *jvm) Collect(run adapter.Run, seen *trial.Observation) error {
	entries, err := os.ReadDir(run.Dir)
	if err != nil {
		return err
	}
	files := map[string][]string{}
	for _, entry := range entries {
		kind, _, _ := strings.Cut(entry.Name(), "-")
		files[kind] = append(files[kind], filepath.Join(run.Dir, entry.Name()))
	}
	if len(files["hs_err"]) > 0 {
		seen.Fatal = parseFatal(readStart(files["hs_err"][0]))
	} else if j.user.sets("ErrorFile") && seen.ExitCode != 0 {
		seen.Fatal = parseFatal(seen.Stdout.Head + seen.Stdout.Tail)
	}
	if err := j.checkStarted(run, files["vm"], seen); err != nil {
		return err
	}
	if run.ListMethods {
		if seen.Methods, err = listedMethods(files["vm"]); err != nil {
			return err
		}
	}
	// A JVM that was killed saved no counters, and a partial sum would mislead.
	if len(files["counters"]) == len(files["vm"]) {
		addCounters(files["counters"], seen)
	}
	if len(files["gc"]) == 1 {
		seen.Phases = shenandoahPhases(files["gc"][0])
	}
	return nil
}

// checkStarted is the handshake: every JVM that took the options wrote a log.
func (j *jvm) checkStarted(run adapter.Run, logs []string, seen *trial.Observation) error {
	said := ""
	if seen.ExitCode != 0 {
		said = seen.Stdout.Head + seen.Stderr.Head
	}
	for _, log := range logs {
		start := html.UnescapeString(readStart(log))
		said += "\n" + start
		if match := releaseTag.FindStringSubmatch(start); match != nil && match[1] != j.version {
			seen.Notes = append(seen.Notes, fmt.Sprintf("the command ran JVM %s, and modes were chosen for %s; set JAVA_HOME to match", match[1], j.version))
		}
		removeCompilerLogs(log, seen)
	}
	seen.Notes = slices.Compact(seen.Notes)
	if words := refusal.FindString(said); words != "" && run.Stress.Active() {
		return fmt.Errorf("the JVM refused its options, so the run proves nothing; if a mode clashes with the command's own options, --forbid it. The JVM said:\n%s", strings.TrimSpace(words))
	} else if words != "" {
		seen.Notes = append(seen.Notes, "the JVM said: "+strings.Join(strings.Fields(words), " "))
	}
	if len(logs) == 0 && run.Stress.Active() && seen.Outcome != trial.Timeout {
		return errors.New("no JVM took the stress options; check that the command starts a new JVM, not a daemon, and keeps JAVA_TOOL_OPTIONS")
	}
	return nil
}

// removeCompilerLogs removes the temporary file that each compiler thread of
// a killed JVM leaves, in a folder that cannot be chosen.
func removeCompilerLogs(log string, seen *trial.Observation) {
	if seen.ExitCode >= 0 {
		return
	}
	pid := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(log), "vm-"), ".xml")
	left, _ := filepath.Glob("/tmp/hs_c*_" + pid + ".log")
	for _, path := range left {
		_ = os.Remove(path)
	}
}

func readStart(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, startOfLog))
	return string(start)
}

func listedMethods(logs []string) ([]string, error) {
	if len(logs) == 0 {
		return nil, nil
	}
	var methods []string
	for _, log := range logs {
		if info, err := os.Stat(log); err == nil && info.Size() < 4<<10 && !strings.Contains(readStart(log), "<tty>") {
			continue // killed before it wrote anything
		}
		names, err := corpus.ReadFile(log)
		if err != nil && !errors.Is(err, corpus.ErrEmpty) {
			return nil, err
		}
		methods = append(methods, names...)
	}
	return catalog.HotSpotNames.ApplyAll(methods), nil
}

func shenandoahPhases(log string) (phases []trial.Phase) {
	// The phases are extra, so a log that a kill cut short is no error.
	file, err := os.Open(log)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	rows, _ := benchfile.ShenandoahPhases(file)
	for _, row := range rows {
		total, hasTotal := row.Metric(benchfile.PhaseTotal)
		cycles, hasCycles := row.Metric(benchfile.PhaseCycles)
		if hasTotal && hasCycles {
			phases = append(phases, trial.Phase{Name: row.Name, Seconds: total.Value(), Cycles: int(cycles.Value())})
		}
	}
	return phases
}
