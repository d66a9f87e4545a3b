package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jitstress/jitstress/internal/text/shell"
)

// The annotation of a command whose first operand is its own file, and not the start of a target.
const firstOperand, aFile = "first operand", "file"

// commandLine writes the running command out again, to paste. Its target
// goes after --.
func commandLine(cmd *cobra.Command, args []string) string {
	words := append(strings.Fields(cmd.CommandPath()), flagWords(cmd)...)
	own := max(0, cmd.ArgsLenAtDash())
	if cmd.ArgsLenAtDash() < 0 && cmd.Annotations[firstOperand] == aFile {
		own = min(1, len(args))
	}
	words = append(words, args[:own]...)
	if own < len(args) {
		words = append(append(words, "--"), args[own:]...)
	}
	return shell.Join(words...)
}

// flagWords returns the flags that were given, but for --json and those to skip.
func flagWords(cmd *cobra.Command, skip ...string) []string {
	var words []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch {
			case flag.Name == "json" || slices.Contains(skip, flag.Name):
			case flag.NoOptDefVal == "":
				words = append(words, "--"+flag.Name, value)
			case value == flag.NoOptDefVal:
				words = append(words, "--"+flag.Name)
			}
		}
	})
	return words
}
