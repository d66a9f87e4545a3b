package lockfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit/jitcode"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/text/tomlfile"
)

const heading = "# Which methods each stress mode selects. Written by: jitstress check --update\n"

// ErrAbsent is wrapped by the error for a lock file that is missing or empty.
var ErrAbsent = errors.New("no lock")

// conflict matches what git leaves of a merge conflict: our side, perhaps the base, and theirs.
var conflict = regexp.MustCompile(`(?ms)^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?`)

// Read reads a lock file. For an update it reads our side of a merge conflict,
// if the other has the same settings.
func Read(path string, forUpdate bool) (*Lock, error) {
	text, err := textfile.Read(path, tomlfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(bytes.TrimSpace(text)) == 0) {
		return nil, fmt.Errorf("%w in %s; write one with --update", ErrAbsent, path)
	}
	if err != nil {
		return nil, err
	}
	if !conflict.Match(text) {
		return parse(path, text)
	}
	ours, ourErr := parse(path, conflict.ReplaceAll(text, []byte("$1")))
	theirs, theirErr := parse(path, conflict.ReplaceAll(text, []byte("$2")))
	switch {
	case ourErr != nil || theirErr != nil || ours.Draw() != theirs.Draw() || ours.Source != theirs.Source || ours.Corpus.Origin != theirs.Corpus.Origin:
		return nil, fmt.Errorf("%s has a merge conflict; take the side whose source, scheme, seed and corpus you want, and run with --update", path)
	case !forUpdate:
		return nil, fmt.Errorf("%s has a merge conflict; run with --update, which keeps its seed and corpus", path)
	}
	return ours, nil
}

func parse(path string, text []byte) (*Lock, error) {
	l, err := tomlfile.Decode[Lock](path, format.Lock.Name, format.Lock.Version, text)
	if errors.Is(err, format.ErrNewer) {
		return nil, err
	}
	if err == nil {
		err = l.validate()
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s is damaged or is not a lock file; restore it from version control, so that its seed and corpus are kept", err, path)
	}
	return &l, nil
}

func (l *Lock) validate() (err error) {
	if l.Version < 1 || len(l.Modes) == 0 || l.Corpus.Methods < 1 {
		return errors.New("it lacks a version, a corpus or modes")
	}
	if l.Rounds > catalog.MostRounds {
		return fmt.Errorf("it has over %d rounds", catalog.MostRounds)
	}
	l.Scheme, err = catalog.ParseScheme(string(l.Scheme))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(l.Code, func(d jitcode.Definition) bool { return len(d.Lines) == 0 }) {
		return errors.New("a [[code]] table has no lines")
	}
	var sites []error
	for _, m := range l.Modes {
		for _, s := range m.Sites {
			_, err := selection.Points(s.Weight)
			sites = append(sites, err)
		}
	}
	_, err = l.parseDraw()
	return errors.Join(err, errors.Join(sites...), l.Names.Validate(), catalog.Validate(l.catalogModes()))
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
