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
		Long:  `Run a target once, and print its methods as a corpus. Forcing a mode such as Xbatch may show more.`,
		Example: `  jitstress methods -- java -cp classes App > methods.txt
  jitstress methods --force Xbatch --runtime hotspot -- mvn -q test`,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.noStress = true
			s, err := a.openSubject(cmd.Context(), &flags, args)
			if err != nil {
				return err
			}
			defer s.Close()
			seen, err := s.ListMethods(cmd.Context(), s.Request)
			if err != nil {
				return err
			}
			if seen.Outcome != trial.Pass {
				a.note("the target did not pass (%s), so the list may be short", seen.Signature())
			}
			methods := slices.Sorted(slices.Values(seen.Methods))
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
	flags.registerModes(cmd)
	flags.registerRuntime(cmd)
	flags.registerLaunch(cmd)
	cmd.Flags().SetInterspersed(false)
	return cmd
}
