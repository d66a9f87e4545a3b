package harness

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/jitstress/jitstress/internal/secret"
)

// keptLogEnd is how much of each end of a long log is kept.
const keptLogEnd = 512 << 10

// keepLogs copies the .log files that a run left.
func keepLogs(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	secret.Stored(to)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".log") {
			if err := copyEnds(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyEnds(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	var content io.Reader = source
	if omitted := info.Size() - 2*keptLogEnd; omitted > 0 {
		content = io.MultiReader(
			io.LimitReader(source, keptLogEnd),
			strings.NewReader(fmt.Sprintf("\n[jitstress left out %d bytes]\n", omitted)),
			io.NewSectionReader(source, info.Size()-keptLogEnd, keptLogEnd))
	}
	kept, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(kept, content)
	return errors.Join(err, kept.Close())
}

// KeptLogs lists the files in a folder that Request.LogDir named.
func KeptLogs(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}
