package lockfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jitstress/jitstress/corpus"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

// CorpusSource is a list of methods that has not been read yet.
type CorpusSource struct {
	Name     string // an embedded corpus's name, a path, or - for standard input
	Embedded bool
	Read     func() ([]string, error)
}

// Origin says where to find a catalog or a corpus again. It is empty for a pipe.
type Origin struct {
	Embedded string `toml:"embedded,omitempty"`
	File     string `toml:"file,omitempty"` // from the lock's folder, with forward slashes
	// Declared says that a JIT listed the modes. Its command is not kept, since reading a lock must run nothing.
	Declared bool `toml:"declared,omitempty"`
}

// originOf starts from the lock's folder, so that the lock works in any checkout.
func originOf(source string, embedded bool, lockPath string) Origin {
	if embedded {
		return Origin{Embedded: strings.ToLower(source)}
	}
	if info, err := os.Stat(source); source == "-" || err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return Origin{}
	}
	source = filepath.Clean(source)
	relative, err := filepath.Rel(realFolder(lockPath), filepath.Join(realFolder(source), filepath.Base(source)))
	if err != nil {
		return Origin{} // on another drive
	}
	return Origin{File: filepath.ToSlash(relative)}
}

// realFolder is a file's folder with no symbolic links, so that .. leads back.
func realFolder(path string) string { return textfile.Physical(filepath.Dir(path)) }

// locate gives a built-in name, or a path that cannot be taken for one.
func (o Origin) locate(lockPath, what, flag string) (string, error) {
	switch {
	case o.Embedded != "":
		return o.Embedded, nil
	case o.Declared:
		return "", fmt.Errorf("%s pins the modes that a JIT declares; give its command after --", lockPath)
	case o.File == "":
		return "", fmt.Errorf("%s was written from a %s that it cannot find again, such as standard input; give it with %s", lockPath, what, flag)
	}
	path := filepath.Join(realFolder(lockPath), filepath.FromSlash(o.File))
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s pins the %s %s, which is missing; restore it, or give its place with %s", lockPath, what, o.File, flag)
	}
	return path, nil
}

func (c Corpus) read(lockPath string) ([]string, error) {
	source, err := c.locate(lockPath, "corpus", "--corpus")
	switch {
	case err != nil:
		return nil, err
	case c.Embedded != "":
		return corpus.Embedded(source)
	}
	return corpus.ReadFile(source)
}
