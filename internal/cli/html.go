package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/text/textfile"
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
	if err := textfile.WriteReport(string(f), func(w io.Writer) error { return render(w, result) }); err != nil {
		return fmt.Errorf("--html: cannot write %s: %w", f, err)
	}
	return nil
}
