package campaign

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const maxLine = 1 << 30

// errUnstarted is a journal whose writer died before the header was complete.
var errUnstarted = errors.New("the campaign was ended before it started; run it again")

// Kind returns the command that wrote a journal. The path is its folder or its file.
func Kind(path string) (string, error) {
	file, err := openPath(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	stored, err := newReader(file).header()
	return stored.Kind, err
}

// Read calls start with a journal's campaign, and then visit with each entry.
// The path is the journal's folder or its file, which may still be in use.
func Read[C, E any](path, kind string, start func(C) error, visit func(E) error) error {
	file, err := openPath(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	lines := newReader(file)
	stored, err := lines.header()
	if err != nil {
		return err
	}
	if stored.Kind != kind {
		return fmt.Errorf("%s holds the runs of a %s, not a %s", path, stored.Kind, kind)
	}
	var campaign C
	if err := json.Unmarshal(stored.Campaign, &campaign); err != nil {
		return lines.damaged(err)
	}
	if err := start(campaign); err != nil {
		return err
	}
	return eachEntry(lines, visit)
}

func openPath(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, FileName)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; give a folder that was the --out of a sweep, variance or compare", err)
	}
	return file, nil
}

// reader yields the complete lines that are not blank.
type reader struct {
	name    string
	scanner *bufio.Scanner
	number  int
	offset  int64 // just past the last complete line
	pending bool
}

func newReader(file *os.File) *reader {
	r := &reader{name: file.Name(), scanner: bufio.NewScanner(file)}
	r.scanner.Buffer(make([]byte, 64<<10), maxLine)
	r.scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
		end := bytes.IndexByte(data, '\n') + 1
		if end == 0 {
			return 0, nil, nil
		}
		r.number++
		r.offset += int64(end)
		return end, data[:end], nil
	})
	return r
}

// more reports whether a line is there to take.
func (r *reader) more() bool {
	for !r.pending && r.scanner.Scan() {
		r.pending = len(bytes.TrimSpace(r.scanner.Bytes())) > 0
	}
	return r.pending
}

func (r *reader) take() []byte {
	r.pending = false
	return r.scanner.Bytes()
}

func (r *reader) header() (stored header, err error) {
	if !r.more() {
		if err := r.scanner.Err(); err != nil {
			return stored, fmt.Errorf("%s: %w", r.name, err)
		}
		return stored, fmt.Errorf("%s: %w", r.name, errUnstarted)
	}
	err = json.Unmarshal(bytes.TrimPrefix(r.take(), []byte("\ufeff")), &stored)
	switch {
	case stored.Version > formatVersion:
		return stored, fmt.Errorf("%s: journal version %d needs a newer jitstress; this one reads version %d", r.name, stored.Version, formatVersion)
	case err != nil || stored.Version < 1:
		return stored, fmt.Errorf("%s is not a jitstress journal, or is no longer UTF-8 as it was written", r.name)
	}
	return stored, nil
}

func eachEntry[E any](r *reader, visit func(E) error) error {
	for r.more() {
		var entry E
		if err := json.Unmarshal(r.take(), &entry); err != nil {
			return r.damaged(err)
		}
		if err := visit(entry); err != nil {
			return fmt.Errorf("%s:%d: %w", r.name, r.number, err)
		}
	}
	if err := r.scanner.Err(); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", r.name, err)
	}
	return nil
}

func (r *reader) damaged(err error) error {
	return fmt.Errorf("%s:%d: the line is damaged (%w); delete it and those after it to keep the runs before", r.name, r.number, err)
}
