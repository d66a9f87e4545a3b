package harness

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/text/secret"
)

// How much of each end of a long file is kept. A report is of little use once cut.
const (
	keptLogEnd    = 512 << 10
	keptReportEnd = 8 << 20
)

// keepLogs copies the .log files that the run left, and the reports of its failed tests.
func (r *oneRun) keepLogs(to string) error {
	const mostReports = 100
	entries, err := os.ReadDir(r.scratch.dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	secret.Stored(to)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".log") {
			err = cmp.Or(err, r.keep(filepath.Join(r.scratch.dir, entry.Name()), to, keptLogEnd))
		}
	}
	reports := r.failureReports()
	for _, report := range reports[:min(len(reports), mostReports)] {
		err = cmp.Or(err, r.keep(report, to, keptReportEnd))
	}
	return err
}

// keep numbers a file whose name is taken, since tests in two folders may share one.
func (r *oneRun) keep(path, to string, end int64) error {
	kept := filepath.Join(to, filepath.Base(path))
	for n := 2; slices.Contains(r.seen.Logs, kept); n++ {
		kept = filepath.Join(to, fmt.Sprintf("%d-%s", n, filepath.Base(path)))
	}
	r.seen.Logs = append(r.seen.Logs, kept)
	// The user may have named the report's own folder, and a copy would empty it.
	source, _ := os.Stat(path)
	if there, err := os.Stat(kept); err == nil && os.SameFile(source, there) {
		return nil
	}
	return copyEnds(path, kept, end)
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
