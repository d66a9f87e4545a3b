package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/target"
	"github.com/jitstress/jitstress/internal/target/coreclr"
	"github.com/jitstress/jitstress/internal/target/generic"
	"github.com/jitstress/jitstress/internal/target/hotspot"
	v8 "github.com/jitstress/jitstress/internal/target/v8"
)

// adapter ties a runtime's name to its programs and its probe. A built-in
// catalog of the same name is its default.
type adapter struct {
	name     string
	programs []string
	probe    target.Probe
}

var adapters = []adapter{
	{"hotspot", []string{"java"}, hotspot.Probe},
	{"coreclr", []string{"dotnet", "corerun"}, coreclr.Probe},
	{"v8", []string{"node", "nodejs"}, v8.Probe},
	{"generic", nil, generic.Probe},
}

func adapterNames() []string {
	names := make([]string, len(adapters))
	for i, adapter := range adapters {
		names[i] = adapter.name
	}
	return names
}

// findAdapter takes the named adapter, or else the one for a program.
func findAdapter(name, program string) (adapter, error) {
	program = strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe")
	for _, adapter := range adapters {
		if strings.EqualFold(name, adapter.name) || name == "" && slices.Contains(adapter.programs, program) {
			return adapter, nil
		}
	}
	if name == "" {
		return findAdapter("generic", program)
	}
	return adapter{}, fmt.Errorf("--runtime %s: use one of %s", name, strings.Join(adapterNames(), ", "))
}
