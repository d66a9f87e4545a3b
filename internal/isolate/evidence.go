package isolate

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// LogsPrefix starts the name of a folder with the logs of one failing run.
const LogsPrefix = "logs-"

// A Record is a file that shows how the runtime compiled some methods.
type Record struct {
	Path, Text  string
	Disassembly bool
	// Listings gives each method's kinds of instruction, if the record is a disassembly.
	Listings map[string][]string
	// Switches are more cures to try, for what the record shows to be in use.
	Switches []catalog.Mode
}

// KeepLogs runs a case until it fails, and returns that run and the files that it left.
func (s *Search) KeepLogs(ctx context.Context, c lab.Case) (seen trial.Observation, paths []string, err error) {
	x := lab.Experiment{Case: c}
	dir := filepath.Join(s.Dir, LogsPrefix+lab.ShortDigest(c.Repro))
	x.Logs, x.Keeps = dir, LogsPrefix
	// Only the last run's logs stay, since their names hold a process id.
	x.Inspect = func(string) error { return textfile.Remove(dir) }
	if seen, err = s.Witness(ctx, x); err != nil {
		return seen, nil, err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Size() > 0 && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return seen, paths, nil
}

// Record runs a case so that it shows how it compiles some methods, in a file of
// Dir with this name and the runtime's ending. The run must fail, or pass if
// the case is cured. The path is empty if no such record can be had.
func (s *Search) Record(ctx context.Context, c lab.Case, methods []string, name string, cured bool) (Record, error) {
	recorder, ok := s.Subject.Harness.Runtime.(engine.Recorder)
	if !ok || len(methods) == 0 {
		return Record{}, nil
	}
	recording := recorder.Record(methods, filepath.Join(s.Dir, name))
	x := lab.Experiment{Case: c.With(recording.Mode)}
	x.Keeps = name
	x.Inspect = func(runDir string) error {
		return textfile.Refill(recording.Path, func() error { return recording.Gather(runDir) })
	}
	for range s.Tries(c) {
		result, err := s.Try(ctx, x)
		if lab.Refused(err) {
			break
		}
		if err != nil {
			return Record{}, err
		}
		if result.FailedAs(c.Failure) == cured {
			continue
		}
		text, _ := os.ReadFile(recording.Path) // a crash may have left none
		if len(text) == 0 {
			break
		}
		read := recorder.ReadRecord(string(text))
		return Record{recording.Path, string(text), read.Listings != nil, read.Listings, read.Switches}, nil
	}
	_ = textfile.Remove(recording.Path)
	return Record{}, nil
}
