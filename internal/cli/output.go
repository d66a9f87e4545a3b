package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/text/secret"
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
	_, err := fmt.Fprintf(a.stdout, "{\n  \"schema\": 1,%s", object.Bytes()[1:])
	return err
}

// note tells the user something on standard error.
func (a *app) note(format string, args ...any) {
	a.status.print("jitstress: " + fmt.Sprintf(format, args...))
}

// noteStoredSecrets names the files of this command that are not safe to share.
func (a *app) noteStoredSecrets(ran *cobra.Command) {
	const mostNamed = 20
	if out := ran.Flags().Lookup("out"); out != nil && out.Changed {
		secret.Stored(out.Value.String())
	}
	holders := secret.Holders()
	if len(holders) == 0 {
		return
	}
	if more := len(holders) - mostNamed; more > 0 {
		holders = append(holders[:mostNamed], fmt.Sprintf("and %d more", more))
	}
	a.note("a password or token is shown as %s in reports, but these files hold it; edit them before you share them:\n  %s",
		secret.Placeholder, strings.Join(holders, "\n  "))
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
