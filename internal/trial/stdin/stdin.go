// Package stdin gives every run of a target the same standard input.
//
// Our own standard input is often not meant for the target: it may be the list
// of a shell's `while read` loop, or a CI job's pipe that never ends. So the
// first run of a command is an experiment. It gets a pipe with a copy of the
// input's first bytes, and only if it reads them do we take the input and keep
// it. Later runs get what was kept as a file, or nothing.
//
// Only Linux can copy from a pipe without consuming, and see that a target
// read. Elsewhere every target is taken to read its input.
package stdin

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/jitstress/jitstress/internal/text/shell"
)

// Limit is the most input that is kept.
const Limit = 64 << 20

var (
	errTooLong = fmt.Errorf("standard input is over the limit of %d MiB; put it in a file, and make the target: sh -c 'CMD < FILE'", Limit>>20)
	errUnended = errors.New("the target's first run failed before standard input had ended; save the input to a file, and give it with < FILE")
)

// Input is the standard input of a job's targets. Nil is none. It is safe for concurrent use.
type Input struct {
	mu      sync.Mutex
	source  *source         // nil once the input is kept
	ignored map[string]bool // the commands that did not read it
	closing time.Time       // by when a parent with nothing to send has closed its pipe
	last    bool            // no run follows the next
	kept    Kept
	err     error // why it could not be kept
}

// Kept is an input that a target read, as a repro stores it.
type Kept struct {
	// File is where it came from, if that is known. It only serves printed commands.
	File string `json:"file,omitempty"`
	Data []byte `json:"base64"`
}

// Open takes nothing from the file yet. A terminal is no input, since it stops
// a target that reads it from a process group of its own.
func Open(file *os.File) *Input {
	info, err := file.Stat()
	null, _ := os.Stat(os.DevNull)
	if err != nil || os.SameFile(info, null) || term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &Input{source: newSource(file, info), ignored: map[string]bool{}, closing: time.Now().Add(250 * time.Millisecond)}
}

// Input returns the input again.
func (k *Kept) Input() *Input {
	if k == nil {
		return nil
	}
	return &Input{kept: *k}
}

// Kept returns what targets have read, or nil.
func (in *Input) Kept() *Kept {
	if in == nil {
		return nil
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.kept.Data) == 0 {
		return nil
	}
	return new(in.kept)
}

// Digest stands for what was kept, and is empty if nothing was.
func (in *Input) Digest() string {
	if kept := in.Kept(); kept != nil {
		return fmt.Sprintf("%x", sha256.Sum256(kept.Data))
	}
	return ""
}

func keyOf(args []string) string { return strings.Join(args, "\x00") }

// Undecided reports whether it takes a run to tell if a command reads the input.
func (in *Input) Undecided(args []string) bool {
	if in == nil {
		return false
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.source == nil || in.ignored[keyOf(args)] {
		return false
	}
	select {
	case <-in.source.peeked():
		return len(in.source.head) > 0
	case <-time.After(max(time.Until(in.closing), 10*time.Millisecond)):
		return true
	}
}

// For returns the input, or nil if this command was seen not to read it.
func (in *Input) For(args []string) *Input {
	if in == nil {
		return nil
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.ignored[keyOf(args)] {
		return nil
	}
	return in
}

// ExpectLastRun says that no run follows the next, whose input may therefore have any size.
func (in *Input) ExpectLastRun() {
	if in != nil {
		in.last = true
	}
}

// A Run runs a command with a file as its standard input, or with none for nil.
type Run func(*os.File) (passed bool, err error)

// Serve makes one run of a command, which may leave a file in dir.
func (in *Input) Serve(args []string, dir string, run Run) error {
	var data []byte
	if in != nil {
		in.mu.Lock()
		ignored, err := in.ignored[keyOf(args)], in.err
		if in.source != nil && !ignored {
			defer in.mu.Unlock()
			return in.decide(keyOf(args), run)
		}
		if !ignored {
			data = in.kept.Data
		}
		in.mu.Unlock()
		if err != nil && !ignored {
			return err
		}
	}
	if len(data) == 0 {
		_, err := run(nil)
		return err
	}
	path := filepath.Join(dir, "stdin")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = run(file)
	return err
}

// Err says why an input that a target read could not be kept for more runs.
func (in *Input) Err() error {
	if in == nil {
		return nil
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.err
}

func (in *Input) decide(key string, run Run) error {
	if in.last && in.source.regular {
		in.kept.File = in.source.path
		_, err := run(in.source.file)
		return err
	}
	f, err := in.source.startFeed(in.last)
	if err != nil {
		return err
	}
	passed, err := run(f.reader)
	f.finish(passed)
	if !f.read {
		in.ignored[key] = err == nil // a run that could not be made shows nothing
		return err
	}
	if in.err = f.err; in.err == nil {
		in.kept = Kept{File: in.source.path, Data: f.data}
	}
	in.source = nil
	return err
}

// Redirection ends a shell line that has to give a command this input.
func (in *Input) Redirection() string {
	if path := in.Path(); path != "" {
		return " < " + shell.Quote(path)
	}
	return ""
}

// Path is a file with this input, or "" if there is no input. An input that
// no file holds is first saved in the user's cache, for its owner alone.
func (in *Input) Path() string {
	kept := in.Kept()
	switch {
	case in == nil || kept == nil && in.kept.File == "":
		return ""
	case kept == nil || kept.isInFile():
		return in.kept.File
	}
	cache, _ := os.UserCacheDir()
	dir := filepath.Join(cache, "jitstress", "stdin")
	path := filepath.Join(dir, in.Digest()[:16])
	if cache == "" || os.MkdirAll(dir, 0o700) != nil || os.WriteFile(path, kept.Data, 0o600) != nil {
		return "YOUR-INPUT"
	}
	return path
}

func (k Kept) isInFile() bool {
	if info, err := os.Stat(k.File); err != nil || info.Size() != int64(len(k.Data)) {
		return false
	}
	now, err := os.ReadFile(k.File)
	return err == nil && bytes.Equal(now, k.Data)
}
