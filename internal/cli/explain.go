package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/explain"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

type explainFlags struct {
	selectionFlags
	schemeFlags
	log, shell string
	on, off    []string
}

func (a *app) explainCommand() *cobra.Command {
	var flags explainFlags
	cmd := &cobra.Command{
		Use:   "explain [flags] (METHOD [-- CMD...] | --log FILE)",
		Short: "Say which modes a method gets and why, or read that from a RyuJIT failure log",
		Long: `Say which modes a method gets, why, and how to reproduce that. CMD picks the catalog.
Under name-xor and enum-xor, METHOD may be a hash.`,
		Example: `  jitstress explain 'java.lang.String::indexOf(II)I' --round 3 -- java App
  jitstress explain 46637ab3 --scheme name-xor --env DOTNET_JitStress=22c
  jitstress explain 'Program:Main():int' --scheme name-xor --on LCL_FLDS --off MIN_OPTS
  jitstress explain --log console.log --modes runtime/src/coreclr/jit --shell powershell`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var target []string
			if dash := cmd.ArgsLenAtDash(); dash > 0 {
				args, target = args[:dash], args[dash:]
			}
			dialect, err := flags.dialect()
			switch {
			case err != nil:
				return err
			case flags.log != "" && len(args)+len(flags.on)+len(flags.off) > 0:
				return errors.New("--log takes no METHOD, --on or --off; explain the log first, and then ask about its method's hash")
			case flags.log != "" || len(args) == 0 && !isTerminal(a.stdin) && len(flags.on)+len(flags.off) == 0:
				return a.explainLog(&flags, dialect)
			case len(args) != 1 || args[0] == "":
				return errors.New("give one method, in quotes, or --log FILE; see: jitstress explain --help")
			}
			return a.explainMethod(cmd.Context(), &flags, args[0], target, dialect)
		},
	}
	flags.selectionFlags.register(cmd)
	flags.registerDrawingRound(cmd)
	flags.schemeFlags.register(cmd)
	cmd.Flags().StringVar(&flags.log, "log", "", "`file` with a RyuJIT failure log or bug report; - is standard input")
	cmd.Flags().StringVar(&flags.shell, "shell", "", "`shell` for the environment to paste: sh, cmd or powershell (default that of the log's machine, or sh)")
	cmd.Flags().StringArrayVar(&flags.on, "on", nil, "find rounds or levels with these `modes` on; MODE=WEIGHT means RyuJIT's call sites of that weight")
	cmd.Flags().StringArrayVar(&flags.off, "off", nil, "find rounds or levels with these `modes` off")
	return cmd
}

func (f *explainFlags) dialect() (shell.Dialect, error) {
	if f.shell == "" {
		return "", nil
	}
	dialect, err := shell.ParseDialect(f.shell)
	if err != nil {
		return "", fmt.Errorf("--shell: %w", err)
	}
	return dialect, nil
}

func (a *app) explainMethod(ctx context.Context, f *explainFlags, method string, target []string, dialect shell.Dialect) error {
	var runtime string
	if len(target) > 0 {
		runtime = subject.RuntimeOf(target)
	}
	// Under an xor scheme, a generic command is only a wrapper of RyuJIT.
	source := f.modes
	if runtime == subject.Generic && f.scheme != "" && !strings.EqualFold(f.scheme, string(catalog.XXHash)) {
		source = cmp.Or(source, catalog.RyuJIT)
	}
	setup := explain.Setup{Seed: uint64(f.seed), Round: uint64(f.round)}
	var err error
	setup.Catalog, err = catalogOf(ctx, source, target)
	if err != nil {
		return err
	}
	setup.Scheme, setup.Settings, err = f.resolve(setup.Catalog)
	if err != nil {
		return err
	}
	warnings := f.warnings(setup)
	if len(f.on)+len(f.off) > 0 {
		result, err := setup.Search(method, f.on, f.off)
		if err != nil {
			return err
		}
		result.Warnings = append(result.Warnings, warnings...)
		return a.show(result, report.Search(result))
	}
	if f.firstDrawing() && setup.Scheme == catalog.XXHash {
		setup.Round = trial.FirstDrawingRound(setup.Catalog, setup.Seed)
	}
	result, err := setup.Method(method)
	if err != nil {
		return err
	}
	result.Warnings = append(result.Warnings, warnings...)
	result.Reproduce = explain.Exports(result, dialect)
	if setup.Scheme == catalog.XXHash {
		result.Reproduce = runCommandFor(setup, runtime, target)
	}
	return a.show(result, report.Explanation(result))
}

// warnings names the flags that do less than they seem to under the scheme.
func (f *explainFlags) warnings(setup explain.Setup) []string {
	if setup.Scheme == catalog.XXHash {
		if len(f.env) > 0 {
			return []string{"xxhash ignores --env; for what RyuJIT does with it, add --scheme name-xor"}
		}
		return nil
	}
	var warnings []string
	if f.seed != 1 {
		warnings = append(warnings, "the xor schemes ignore --seed; their seed is --env DOTNET_JitStress=…")
	}
	if setup.Scheme == catalog.EnumXor && f.modes == "" {
		warnings = append(warnings, "enum-xor depends on the order of the list, and this one is newer than any JIT that used it; give that JIT's compiler.h, or "+catalog.RyuJIT2023+", with --modes")
	}
	for _, setting := range setup.Settings {
		if !setting.Decides() {
			warnings = append(warnings, setting.Name+" takes no part in the selection of modes")
		}
	}
	return warnings
}

// runCommandFor writes the run that has these decisions.
func runCommandFor(setup explain.Setup, runtime string, target []string) string {
	words := []string{"jitstress", "run"}
	if !setup.Catalog.Declared {
		words = append(words, "--modes", setup.Catalog.Source)
	}
	words = append(words, "--seed", fmt.Sprint(setup.Seed), "--round", fmt.Sprint(setup.Round))
	if needed := setup.Catalog.Runtime; needed != "" && needed != runtime {
		words = append(words, "--runtime", needed)
	}
	if len(target) == 0 {
		target = []string{"CMD..."}
	}
	return shell.Join(slices.Concat(words, []string{"--"}, target)...)
}
