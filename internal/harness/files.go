package harness

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// coarsestFileTime is the most that a file system rounds a time by.
const coarsestFileTime = 2 * time.Second

// watchedFiles tells the files that a run wrote from those that were there.
//
// A quick run may rewrite a file within one tick of the file system's clock, so
// each is dated back before the run. Deleting them could cost the user a file
// that a glob matched by mistake.
type watchedFiles struct {
	dir string
	// root, if set, is the file system as a confined run left it, and needs dir to be absolute.
	root string
	old  map[string]oldFile
}

type oldFile struct{ dated, redated time.Time }

func watchFiles(dir string, globs []string) (*watchedFiles, error) {
	w := &watchedFiles{dir: dir, old: map[string]oldFile{}}
	for _, glob := range globs {
		paths, err := w.matches(glob)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if _, known := w.old[path]; known {
				continue
			}
			dated := modified(path)
			_ = os.Chtimes(path, time.Time{}, dated.Add(-2*coarsestFileTime)) // another user's file keeps its time
			w.old[path] = oldFile{dated, modified(path)}
		}
	}
	return w, nil
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// matches takes ** for any number of folders. A file's own name always matches.
func (w *watchedFiles) matches(glob string) ([]string, error) {
	inDir := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(w.dir, path)
		}
		return w.root + path
	}
	if info, err := os.Stat(inDir(glob)); err == nil && info.Mode().IsRegular() {
		return []string{inDir(glob)}, nil
	}
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(glob))
	var paths []string
	err := doublestar.GlobWalk(os.DirFS(inDir(base)), pattern, func(path string, _ fs.DirEntry) error {
		path = filepath.Join(inDir(base), path)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
		return nil
	}, doublestar.WithNoFollow())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", glob, err)
	}
	slices.Sort(paths)
	return paths, nil
}

func (w *watchedFiles) untouched(path string) bool {
	old, existed := w.old[strings.TrimPrefix(path, w.root)]
	return existed && modified(path).Equal(old.redated)
}

// written returns the files that match a glob and are not as they were before the run.
func (w *watchedFiles) written(glob string) ([]string, error) {
	paths, err := w.matches(glob)
	return slices.DeleteFunc(paths, w.untouched), err
}

func (w *watchedFiles) relative(path string) string {
	path = strings.TrimPrefix(path, w.root)
	if relative, err := filepath.Rel(w.dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// restore gives the files that the run left alone their times back.
func (w *watchedFiles) restore() {
	for path, old := range w.old {
		if w.untouched(path) {
			_ = os.Chtimes(path, time.Time{}, old.dated)
		}
	}
}
