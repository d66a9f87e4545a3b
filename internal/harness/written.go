package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness/proc"
)

// noteUncompared names the files that a watched run left in its folder, and that no baseline will see.
// A build's are not results, and tests check their own. If the run read one back, later runs take turns.
func (r *oneRun) noteUncompared(files proc.Files) {
	const mostNamed = 3
	dir, err := filepath.EvalSymlinks(r.h.Command.Resolve("."))
	if err != nil || r.request.Unjudged || r.h.runner.Info().Builds || len(r.h.sharedReports()) > 0 {
		return
	}
	compared := map[string]bool{}
	for _, glob := range r.h.Command.CompareFiles {
		paths, _ := r.files.matches(glob) // its error comes again when they are read
		for _, path := range paths {
			compared[r.files.relative(path)] = true
		}
	}
	var names []string
	for write := range files.Writes {
		name, _ := filepath.Rel(dir, write.Path)
		info, err := os.Stat(write.Path)
		if !filepath.IsLocal(name) || within(r.h.supervisor.Dir, write.Path) {
			continue
		}
		if files.Read[write.Path] {
			r.h.readsBack.Store(true)
		}
		if err == nil && info.Mode().IsRegular() && info.Size() > 0 && !compared[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > mostNamed {
		names = append(names[:mostNamed], "more")
	}
	if len(names) > 0 {
		r.seen.Notes = append(r.seen.Notes, fmt.Sprintf("a wrong result in a file that the target writes (%s) would go unseen; add --compare-file GLOB", strings.Join(names, ", ")))
	}
}
