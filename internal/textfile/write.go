package textfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces a file with what render writes. If that fails, an earlier
// file stays whole.
func Write(path string, render func(io.Writer) error) error {
	var text bytes.Buffer
	if err := render(&text); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// Renaming would make a new file private, and would replace a link or /dev/stdout.
	if info, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, text.Bytes(), 0o666)
	}
	return atomic.WriteFile(path, &text)
}
