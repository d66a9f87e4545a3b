package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/store/format"
)

// print writes a command's result to standard output: the struct as JSON under
// --json, and otherwise whatever text writes.
func (a *app) print(result any, text func(w io.Writer)) error {
	a.status.clear()
	if a.json {
		return a.printJSON(result)
	}
	return writeWhole(a.stdout, text)
}

// show prints a result, as JSON or as its document.
func (a *app) show(result any, view *doc.Doc) error {
	a.status.clear()
	if a.json {
		return a.printJSON(result)
	}
	return view.WriteText(a.stdout)
}

// showAs is show for a command with --markdown.
func (a *app) showAs(markdown bool, result any, view *doc.Doc) error {
	if !markdown {
		return a.show(result, view)
	}
	a.status.clear()
	return view.WriteMarkdown(a.stdout)
}

// writeWhole makes one write, so that no secret escapes masking by being split.
func writeWhole(w io.Writer, text func(io.Writer)) error {
	var whole bytes.Buffer
	text(&whole)
	_, err := whole.WriteTo(w)
	return err
}

func (a *app) printJSON(result any) error {
	var object bytes.Buffer
	encoder := json.NewEncoder(&object)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(result); err != nil {
		return err
	}
	if a.printed.Swap(true) {
		return nil
	}
	_, err := fmt.Fprintf(a.stdout, "{\n  \"schema\": %d,%s", format.Output.Version, object.Bytes()[1:])
	return err
}

// note tells the user something on standard error.
func (a *app) note(format string, args ...any) {
	a.status.print("jitstress: " + fmt.Sprintf(format, args...))
}

// fail reports why the job could not be done. Flags may not have been parsed,
// so it looks for --json itself.
func (a *app) fail(args []string, err error) {
	a.note("%v", err)
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if a.json || slices.Contains(args, "--json") {
		_ = a.printJSON(struct {
			Error string `json:"error"`
		}{err.Error()})
	}
}

// exitSoon gives an interrupted command a moment to save its work.
func (a *app) exitSoon(args []string) {
	time.Sleep(3 * time.Second)
	a.fail(args, errInterrupted)
	os.Exit(exitInterrupted)
}
