package harness

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness/proc"
)

// checkReach refuses a run in which a process of the runtime read the project's files
// without our options, since the tests in it would pass under any stress. A runner
// that places the options leaves its own process out on purpose.
func (r *oneRun) checkReach(processes map[int]*proc.Process) error {
	h := r.h
	reacher, knows := h.Runtime.(engine.Reacher)
	if !h.MustReachAll || !knows || h.runner.Info().Places {
		return nil
	}
	project, err := filepath.EvalSymlinks(h.Command.Resolve("."))
	if err != nil {
		return err
	}
	for _, pid := range slices.Sorted(maps.Keys(processes)) {
		process := processes[pid]
		remedy := reacher.Missed(r.scratch.dir, pid)
		if remedy == "" || !slices.Contains(h.Profile.Installation.Launchers, filepath.Base(process.Program)) {
			continue
		}
		installation := filepath.Dir(filepath.Dir(process.Program))
		for _, path := range slices.Sorted(maps.Keys(process.Read)) {
			own := within(project, path) && !within(h.supervisor.Dir, path) && (within(installation, project) || !within(installation, path))
			if info, err := os.Stat(path); own && err == nil && info.Mode().IsRegular() {
				return fmt.Errorf("the stress would not reach a %s that the command starts, and that reads %s; %s", process.Program, path, remedy)
			}
		}
	}
	return nil
}
