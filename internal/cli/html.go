package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"
)

// htmlFlag is the file that --html names, or "".
type htmlFlag string

func (f *htmlFlag) register(cmd *cobra.Command) {
	cmd.Flags().Var(f, "html", "also write the report as one self-contained page, with charts")
}

func (f *htmlFlag) String() string { return string(*f) }
func (*htmlFlag) Type() string     { return "file" }

// Set refuses a bad path before any time is spent on runs. With its value left
// out, --html takes the next argument, which may be a result worth keeping.
func (f *htmlFlag) Set(path string) error {
	info, err := os.Stat(path)
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case path == "" || strings.HasPrefix(path, "-") || os.IsPathSeparator(path[len(path)-1]) || err == nil && !info.Mode().IsRegular():
		return errors.New("name a file for the page, such as report.html")
	case err == nil && info.Size() > 0 && extension != ".html" && extension != ".htm":
		return errors.New("that would replace a file that is not named .html; choose another name")
	case err != nil && !errors.Is(err, os.ErrNotExist):
		return err
	}
	*f = htmlFlag(path)
	return nil
}

// writePage renders a result to the flag's file, if one was named. An earlier
// page stays whole until the new one is.
func writePage[Result any](f htmlFlag, render func(io.Writer, Result) error, result Result) error {
	if f == "" {
		return nil
	}
	var page bytes.Buffer
	err := render(&page, result)
	if err == nil {
		err = replaceReadably(string(f), &page)
	}
	if err != nil {
		return fmt.Errorf("--html: cannot write %s: %w", f, err)
	}
	return nil
}

// replaceReadably creates the file first, because atomic.WriteFile keeps the
// mode of a file that exists but makes a new one private, and pages get served.
func replaceReadably(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), atomic.WriteFile(path, content))
}
