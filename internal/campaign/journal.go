// Package campaign stores a campaign's finished runs, so that the campaign
// survives a kill.
//
// A journal is one file of JSON lines. The first names the format's version,
// the command and the campaign; each later one is an entry. A line counts once
// its line feed is written, so a torn last line is dropped on resuming.
package campaign

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// MaxShards bounds the journals over which one campaign is spread.
const MaxShards = 100_000

// FileName is the journal's name in its folder.
const FileName = "journal.jsonl"

const formatVersion = 1

type header struct {
	Version  int             `json:"jitstress_journal"`
	Kind     string          `json:"kind"`
	Campaign json.RawMessage `json:"campaign"`
}

// Journal appends entries of type E. It is safe for concurrent use.
type Journal[E any] struct {
	mu   sync.Mutex
	file *os.File
	size int64
}

// Open starts or resumes the journal in dir, and returns the entries so far.
// The kind is the command's name. The campaign is a struct of everything that
// must be the same for runs to belong together: a folder that holds another
// campaign's runs, or that another process is using, is refused.
func Open[C, E any](dir, kind string, campaign C) (*Journal[E], []E, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, FileName), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, nil, err
	}
	j := &Journal[E]{file: file}
	entries, err := resume(j, kind, campaign)
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return j, entries, nil
}

func resume[C, E any](j *Journal[E], kind string, campaign C) ([]E, error) {
	dir := filepath.Dir(j.file.Name())
	if inUse(j.file) {
		return nil, fmt.Errorf("%s is in use by another jitstress; wait for it, or give this one its own --out", dir)
	}
	lines := newReader(j.file)
	stored, err := lines.header()
	if err != nil && !errors.Is(err, errUnstarted) {
		return nil, err
	}
	if err == nil && lines.more() {
		if stored.Kind != kind {
			return nil, fmt.Errorf("%s holds the runs of a %s, not a %s; choose another --out", dir, stored.Kind, kind)
		}
		var storedCampaign C
		if err := json.Unmarshal(stored.Campaign, &storedCampaign); err != nil {
			return nil, lines.damaged(err)
		}
		if differing := Differences(storedCampaign, campaign); len(differing) > 0 {
			return nil, fmt.Errorf("%s holds another campaign, which differs in %s; repeat its command to resume it, or choose another --out",
				dir, strings.Join(differing, ", "))
		}
		var entries []E
		if err := eachEntry(lines, func(entry E) error { entries = append(entries, entry); return nil }); err != nil {
			return nil, err
		}
		j.size = lines.offset
		return entries, j.file.Truncate(j.size)
	}
	// With no run stored there is nothing to mix up, so a corrected command may start over.
	encoded, err := json.Marshal(campaign)
	if err != nil {
		return nil, err
	}
	if err := j.file.Truncate(0); err != nil {
		return nil, err
	}
	return nil, j.appendLine(header{formatVersion, kind, encoded})
}

// Differences names the JSON fields in which two campaigns differ.
func Differences[C any](a, b C) []string {
	fieldsOf := func(campaign C) (fields map[string]json.RawMessage) {
		// Decoding first makes text that JSON cannot hold equal to its stored form.
		var stored C
		encoded, _ := json.Marshal(campaign)
		_ = json.Unmarshal(encoded, &stored)
		encoded, _ = json.Marshal(stored)
		_ = json.Unmarshal(encoded, &fields)
		return fields
	}
	first, second := fieldsOf(a), fieldsOf(b)
	all := maps.Clone(first)
	maps.Copy(all, second)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return bytes.Equal(first[name], second[name]) })
}

// Append stores an entry. If that fails, the journal is as it was before.
func (j *Journal[E]) Append(entry E) error { return j.appendLine(entry) }

func (j *Journal[E]) appendLine(value any) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, err := j.file.WriteAt(line.Bytes(), j.size); err != nil {
		_ = j.file.Truncate(j.size)
		return fmt.Errorf("%w; the finished runs are kept, so make room and repeat the command to resume", err)
	}
	j.size += int64(line.Len())
	return nil
}

// Close flushes the journal to disk and releases its folder.
func (j *Journal[E]) Close() error {
	return errors.Join(j.file.Sync(), j.file.Close())
}
