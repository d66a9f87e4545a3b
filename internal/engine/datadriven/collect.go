package datadriven

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

func (r *runtime) Collect(run engine.Run, seen *trial.Observation) error {
	said := seen.Stderr.Head + "\n" + seen.Stderr.Tail
	if run.Stress.Active() && r.Refused.Matches(said) {
		return errors.New("the runtime refused an option, so the run may have had no stress; correct the option, or --forbid the mode that sets it")
	}
	if r.logs(run) {
		log, err := r.readLog(run.Dir)
		if err != nil {
			return err
		}
		r.addCompilations(log, seen)
		// A runtime that logs to a file may put its last words there too.
		said += "\n" + log
	}
	if seen.ExitCode == r.command.ExpectExit || seen.Outcome == trial.Timeout {
		return nil
	}
	for _, crash := range r.Crashes {
		if causes := crash.Find(said); len(causes) > 0 {
			seen.Fatal = &trial.Fatal{Cause: strings.TrimSpace(causes[0])}
			break
		}
	}
	return nil
}

// readLog is empty for a run that ended before it opened its log.
func (r *runtime) readLog(dir string) (string, error) {
	name := engine.StderrFile
	if engine.Mentions(engine.LogMark, r.Log.Args...) || engine.Mentions(engine.LogMark, r.Log.Config) {
		name = logFile
	}
	log, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(log), err
}

// addCompilations lists each method once for each tier. Having been at a lower tier is the sign that it has a profile.
func (r *runtime) addCompilations(log string, seen *trial.Observation) {
	listed, ranLower := map[[2]string]bool{}, map[string]bool{}
	for i, pattern := range slices.Concat(r.Log.Compiled, r.Log.Inlined) {
		line := pattern.Regexp()
		for _, match := range line.FindAllStringSubmatch(log, -1) {
			method, tier := match[line.SubexpIndex("method")], match[line.SubexpIndex("tier")]
			if method == "" || listed[[2]string{method, tier}] {
				continue
			}
			c := trial.Compilation{Method: method, Tier: tier, Optimized: slices.Contains(r.Log.Optimizing, tier), Inlined: i >= len(r.Log.Compiled)}
			listed[[2]string{method, tier}], ranLower[method] = true, ranLower[method] || !c.Optimized
			seen.Compiled, seen.Methods = append(seen.Compiled, c), append(seen.Methods, method)
		}
	}
	for i, c := range seen.Compiled {
		seen.Compiled[i].Profiled = c.Optimized && ranLower[c.Method]
	}
	slices.Sort(seen.Methods)
	seen.Methods = slices.Compact(seen.Methods)
}
