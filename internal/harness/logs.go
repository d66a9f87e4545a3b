package harness

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/text/textfile"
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

// keep numbers a file whose name is taken, by a test in another folder or by the user.
func (r *oneRun) keep(path, to string, end int64) error {
	kept := filepath.Join(to, filepath.Base(path))
	// The user may have named the report's own folder.
	source, _ := os.Stat(path)
	if there, err := os.Stat(kept); err == nil && os.SameFile(source, there) {
		r.seen.Logs = append(r.seen.Logs, kept)
		return nil
	}
	for n := 2; slices.Contains(r.seen.Logs, kept) || !textfile.Replaceable(kept); n++ {
		kept = filepath.Join(to, fmt.Sprintf("%d-%s", n, filepath.Base(path)))
	}
	r.seen.Logs = append(r.seen.Logs, kept)
	return textfile.Write(kept, func(w io.Writer) error { return copyEnds(w, path, end) })
}

func copyEnds(w io.Writer, from string, end int64) error {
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
	_, err = io.Copy(w, content)
	return err
}
