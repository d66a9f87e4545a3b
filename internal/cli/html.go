package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

// htmlFlag is the file that --html names, or "".
type htmlFlag string

func (f *htmlFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "html", "", "also write a page with charts to this `file`")
}

// write renders a document to the flag's file, if one was named. An earlier
// page stays whole until the new one is.
func (f htmlFlag) write(view *doc.Doc) error {
	if f == "" {
		return nil
	}
	if err := textfile.WriteReport(string(f), view.WriteHTML); err != nil {
		return fmt.Errorf("--html: cannot write %s: %w", f, err)
	}
	return nil
}
