package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"

	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/secret"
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

// Part is what one journal holds.
type Part[P Plan, E any] struct {
	Dir     string
	Plan    P
	Shard   Shard
	Entries []E
	pins    map[string]Identity
}

func (p *Part[P, E]) identity() Identity {
	identity := Identity{"number of shards": strconv.Itoa(p.Shard.Count)}
	maps.Copy(identity, p.Plan.Identity())
	return identity
}

// Read reads a journal. The path is its folder or its file, which may still be in use.
func Read[P Plan, E any](path, kind string) (*Part[P, E], error) {
	file, err := openPath(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	lines := newReader(file)
	stored, err := lines.header()
	if err != nil {
		return nil, err
	}
	if stored.Kind != kind {
		return nil, fmt.Errorf("%s holds the runs of a %s, not a %s", path, stored.Kind, kind)
	}
	part, err := readPart[P, E](lines, stored)
	if err != nil {
		return nil, err
	}
	part.Dir = path
	return part, nil
}

func decodePlan[P Plan, E any](stored header) (*Part[P, E], error) {
	secret.HideStored(stored.Campaign)
	part := &Part[P, E]{Shard: Shard{Count: 1}}
	err := errors.Join(json.Unmarshal(stored.Campaign, &part.Plan), json.Unmarshal(stored.Campaign, &part.Shard))
	if shard := part.Shard; err == nil && (shard.Index < 0 || shard.Index >= shard.Count || shard.Count > MaxShards) {
		err = fmt.Errorf("there is no %v", shard)
	}
	return part, err
}

func readPart[P Plan, E any](r *reader, stored header) (*Part[P, E], error) {
	part, err := decodePlan[P, E](stored)
	if err != nil {
		return nil, fmt.Errorf("%s: the first line is damaged: %w", r.name, err)
	}
	upgrade := format.Entries(stored.Kind, stored.Catalogs == nil)
	for r.moreEntries() {
		var entry E
		if err := json.Unmarshal(upgrade(r.take()), &entry); err != nil {
			return nil, r.damaged(err)
		}
		part.Entries = append(part.Entries, entry)
	}
	if err := r.scanner.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", r.name, err)
	}
	part.pins = r.pins
	return part, nil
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
	pins    map[string]Identity
}

func newReader(file *os.File) *reader {
	r := &reader{name: file.Name(), scanner: bufio.NewScanner(file), pins: map[string]Identity{}}
	r.scanner.Buffer(make([]byte, 64<<10), maxLine)
	r.scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
		end := bytes.IndexByte(data, '\n') + 1
		// Another kind of file may have no line end, and must not be read in search of one.
		if r.number == 0 && end == 0 && len(data) > 64 && !bytes.Contains(data[:64], []byte(versionKey)) {
			end = len(data)
		}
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
	case stored.Version > format.Journal.Version:
		return stored, fmt.Errorf("%s: %w", r.name, format.Journal.Check(stored.Version))
	case err != nil || stored.Version < 1:
		return stored, fmt.Errorf("%s is not a jitstress journal, or is no longer UTF-8 as it was written", r.name)
	}
	return stored, nil
}

// moreEntries takes in any pins, and reports whether another line is there.
func (r *reader) moreEntries() bool {
	for r.more() {
		var line pin
		if !bytes.HasPrefix(r.scanner.Bytes(), []byte(`{"pin":`)) || json.Unmarshal(r.scanner.Bytes(), &line) != nil {
			return true
		}
		r.take()
		r.pins[line.Name] = line.Identity
	}
	return false
}

func (r *reader) damaged(err error) error {
	return fmt.Errorf("%s:%d: the line is damaged (%w); delete it and those after it to keep the runs before", r.name, r.number, err)
}
