package lockfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/jitstress/jitstress/internal/modes/ryujit/jitcode"

	"github.com/pelletier/go-toml/v2"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/text/tomlfile"
)

const (
	// A lock takes the oldest version that can hold it, so that older releases read what they can.
	firstVersion = 1
	codeVersion  = 2 // pins a JIT's code, or a schedule
	heading      = "# Which methods each stress mode selects. Written by: jitstress check --update\n"
)

// ErrAbsent is wrapped by the error for a lock file that is missing or empty.
var ErrAbsent = errors.New("no lock")

// Read reads a lock file.
func Read(path string) (*Lock, error) {
	text, err := textfile.Read(path, tomlfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(bytes.TrimSpace(text)) == 0) {
		return nil, fmt.Errorf("%w in %s; write one with --update", ErrAbsent, path)
	}
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

func parse(path string, text []byte) (*Lock, error) {
	l, err := tomlfile.Decode[Lock](path, "lock", codeVersion, text)
	if errors.Is(err, tomlfile.ErrNewer) {
		return nil, err
	}
	if err == nil {
		err = l.validate()
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s is damaged or is not a lock file; restore it, or delete it and run with --update", err, path)
	}
	return &l, nil
}

func (l *Lock) validate() (err error) {
	if l.Version < 1 || len(l.Modes) == 0 || l.Corpus.Methods < 1 {
		return errors.New("it lacks a version, a corpus or modes")
	}
	l.Scheme, err = catalog.ParseScheme(string(l.Scheme))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(l.Code, func(d jitcode.Definition) bool { return len(d.Lines) == 0 }) {
		return errors.New("a [[code]] table has no lines")
	}
	_, err = l.parseDraw()
	return errors.Join(err, l.Names.Validate(), catalog.Validate(l.catalogModes()))
}

func (l *Lock) marshal() ([]byte, error) {
	text, err := toml.Marshal(l)
	return append([]byte(heading), text...), err
}

// Write replaces the file at path in one step.
func (l *Lock) Write(path string) error {
	return textfile.Write(path, func(w io.Writer) error {
		text, err := l.marshal()
		if err == nil {
			_, err = w.Write(text)
		}
		return err
	})
}
