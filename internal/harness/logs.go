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

// How much of each end of a long file is kept. A report is of little use once cut.
const (
	keptLogEnd    = 512 << 10
	keptReportEnd = 8 << 20
)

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
			if err := copyEnds(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()), keptLogEnd); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepReports copies the reports of failed tests, which may share a name.
func keepReports(paths []string, to string) error {
	const mostKept = 100
	copies := map[string]int{}
	for _, path := range paths[:min(len(paths), mostKept)] {
		name := filepath.Base(path)
		copies[name]++
		if copies[name] > 1 {
			name = fmt.Sprintf("%d-%s", copies[name], name)
		}
		if err := copyEnds(path, filepath.Join(to, name), keptReportEnd); err != nil {
			return err
		}
	}
	return nil
}

func copyEnds(from, to string, end int64) error {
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
	if omitted := info.Size() - 2*end; omitted > 0 {
		content = io.MultiReader(
			io.LimitReader(source, end),
			strings.NewReader(fmt.Sprintf("\n[jitstress left out %d bytes]\n", omitted)),
			io.NewSectionReader(source, info.Size()-end, end))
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
