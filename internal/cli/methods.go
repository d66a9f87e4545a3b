package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/trial"
)

func (a *app) methodsCommand() *cobra.Command {
	var flags targetFlags
	cmd := &cobra.Command{
		Use:   "methods [flags] -- CMD...",
		Short: "List the methods that a target compiles",
		Long: `Run a target once with no stress, and print the names of its methods as they are hashed,
sorted, one a line. That is a corpus, for --corpus.`,
		Example: `  jitstress methods -- java -cp classes App > methods.txt`,
		RunE: func(cmd *cobra.Command, args []string) error {
			command, err := flags.command(args)
			if err != nil {
				return err
			}
			flags.noStress = true
			s, err := a.probeSubject(cmd.Context(), &flags, command)
			if err != nil {
				return err
			}
			defer s.Close()
			methods, seen, err := s.listMethods(cmd.Context())
			if err != nil {
				return err
			}
			if seen.Outcome != trial.Pass {
				a.note("the target did not pass (%s), so the list may be short", seen.Signature())
			}
			slices.Sort(methods)
			err = a.print(struct {
				Methods []string `json:"methods"`
			}{methods}, func(w io.Writer) {
				for _, method := range methods {
					fmt.Fprintln(w, method)
				}
			})
			if err != nil {
				return err
			}
			return finding(seen.Outcome != trial.Pass)
		},
	}
	flags.register(cmd)
	cmd.Flags().SetInterspersed(false)
	return cmd
}
