package textfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/jitstress/jitstress/internal/text/secret"
)

// Write replaces a file with what render writes. If that fails, an earlier
// file stays whole.
func Write(path string, render func(io.Writer) error) error {
	var text bytes.Buffer
	if err := render(&text); err != nil {
		return err
	}
	secret.Stored(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// Renaming would make a new file private, and would replace a link or /dev/stdout.
	if info, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, text.Bytes(), 0o666)
	}
	return atomic.WriteFile(path, &text)
}

// WriteReport is Write for a file that is meant to be shared, and masks secrets.
func WriteReport(path string, render func(io.Writer) error) error {
	var text strings.Builder
	if err := render(&text); err != nil {
		return err
	}
	return Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, secret.Mask(text.String()))
		return err
	})
}
