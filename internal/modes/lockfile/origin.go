package lockfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jitstress/jitstress/corpus"
)

// CorpusSource is a list of methods that has not been read yet.
type CorpusSource struct {
	Name     string // an embedded corpus's name, a path, or - for standard input
	Embedded bool
	Read     func() ([]string, error)
}

// origin says how to find the corpus again from the lock's folder, so that the
// lock works in any checkout. A pipe cannot be found again.
func (c CorpusSource) origin(lockPath string) Origin {
	source := c.Name
	if c.Embedded {
		return Origin{Embedded: strings.ToLower(source)}
	}
	if info, err := os.Stat(source); source == "-" || err != nil || !info.Mode().IsRegular() {
		return Origin{}
	}
	relative, err := filepath.Rel(realFolder(lockPath), filepath.Join(realFolder(source), filepath.Base(source)))
	if err != nil {
		return Origin{} // on another drive
	}
	return Origin{File: filepath.ToSlash(relative)}
}

// realFolder is a file's folder with no symbolic links, so that .. leads back.
func realFolder(path string) string {
	folder, _ := filepath.Abs(filepath.Dir(path))
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved
	}
	return folder
}

func (origin Origin) read(lockPath string) ([]string, error) {
	switch {
	case origin.Embedded != "":
		return corpus.Embedded(origin.Embedded)
	case origin.File == "":
		return nil, fmt.Errorf("%s was written from a corpus that it cannot find again, such as standard input; give it with --corpus", lockPath)
	}
	names, err := corpus.ReadFile(filepath.Join(realFolder(lockPath), filepath.FromSlash(origin.File)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s pins the corpus %s, which is missing; restore it, or give its place with --corpus", lockPath, origin.File)
	}
	return names, err
}
