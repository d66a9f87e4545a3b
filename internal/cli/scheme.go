package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

// schemeFlags choose between jitstress's selection and RyuJIT's.
type schemeFlags struct {
	scheme string
	env    []string
}

func (f *schemeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.scheme, "scheme", "", "`scheme`: xxhash, name-xor or enum-xor (default xxhash, or what a compiler.h's JIT does)")
	cmd.Flags().StringArrayVar(&f.env, "env", nil, "RyuJIT setting for the xor schemes, as `NAME=value` (default DOTNET_JitStress=1)")
	schemes := []string{string(catalog.XXHash), string(catalog.NameXor), string(catalog.EnumXor)}
	_ = cmd.RegisterFlagCompletionFunc("scheme", cobra.FixedCompletions(schemes, cobra.ShellCompDirectiveNoFileComp))
}

// resolve gives the scheme for a catalog, and the settings of the xor schemes,
// in which JitStress is 1 unless it was given.
func (f *schemeFlags) resolve(modes *catalog.Catalog) (catalog.Scheme, ryujit.Settings, error) {
	scheme, settings, err := f.given()
	if settings.Value(ryujit.Stress) == "" {
		settings = settings.With(ryujit.Setting{Name: ryujit.Stress, Value: "1"})
	}
	return cmp.Or(scheme, modes.Scheme, catalog.XXHash), settings, err
}

// given reads the flags with no defaults.
func (f *schemeFlags) given() (scheme catalog.Scheme, settings ryujit.Settings, err error) {
	if f.scheme != "" {
		scheme, err = catalog.ParseScheme(f.scheme)
		if err != nil {
			return "", nil, fmt.Errorf("--scheme: %w", err)
		}
	}
	settings, err = ryujit.ParseEnv(f.env)
	if err != nil {
		return "", nil, fmt.Errorf("--env %w", err)
	}
	return scheme, settings, nil
}

// noteCaveat warns of a JIT whose code the xor schemes do not model.
func (a *app) noteCaveat(modes *catalog.Catalog) {
	if modes.Caveat != "" {
		a.note("%s", modes.Caveat)
	}
}
