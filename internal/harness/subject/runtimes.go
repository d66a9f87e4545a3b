package subject

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/engine/coreclr"
	"github.com/jitstress/jitstress/internal/engine/generic"
	"github.com/jitstress/jitstress/internal/engine/hotspot"
	v8 "github.com/jitstress/jitstress/internal/engine/v8"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/harness/runner"
	"github.com/jitstress/jitstress/internal/trial"
)

// Generic names the runtime of any program that no adapter knows.
const Generic = "generic"

// registration ties a runtime's name to its programs and its probe. A built-in
// catalog of the same name is its default.
type registration struct {
	name     string
	programs []string
	probe    engine.Probe
}

var registered = []registration{
	{"hotspot", []string{"java"}, hotspot.Probe},
	{"coreclr", []string{"dotnet", "corerun"}, coreclr.Probe},
	{"v8", []string{"node", "nodejs"}, v8.Probe},
	{Generic, nil, generic.Probe},
}

// Runtimes lists the names that a command's runtime can have.
func Runtimes() []string {
	names := make([]string, len(registered))
	for i, runtime := range registered {
		names[i] = runtime.name
	}
	return names
}

// RuntimeOf names the runtime that a command line starts.
func RuntimeOf(args []string) string {
	program := strings.TrimSuffix(strings.ToLower(filepath.Base(args[0])), ".exe")
	for _, runtime := range registered {
		if slices.Contains(runtime.programs, program) {
			return runtime.name
		}
	}
	return cmp.Or(runner.RuntimeOf(args), Generic)
}

// OpenHarness probes a command with its runtime's adapter.
func OpenHarness(ctx context.Context, command trial.Command) (*harness.Harness, error) {
	for _, runtime := range registered {
		if strings.EqualFold(command.Runtime, runtime.name) {
			return harness.Open(ctx, command, runtime.probe)
		}
	}
	if command.Runtime == "" {
		command.Runtime = RuntimeOf(command.Args)
		return OpenHarness(ctx, command)
	}
	return nil, fmt.Errorf("unknown runtime %q; use one of %s", command.Runtime, strings.Join(Runtimes(), ", "))
}
