package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/modes/ryujit/faillog"
	"github.com/jitstress/jitstress/internal/text/shell"
)

// Variant is another set of settings under which the log says that a failure happens.
type Variant struct {
	Settings  map[string]string `json:"settings"`
	ModesOn   []string          `json:"modes_on,omitempty"`
	Reproduce string            `json:"reproduce"`
}

// Exports writes an explanation's environment for a shell, one variable a line.
func Exports(e Explanation, dialect shell.Dialect) string {
	return exports(e.Environment, e.Scheme, dialect)
}

func exports(environment map[string]string, scheme catalog.Scheme, dialect shell.Dialect) string {
	prefix := "DOTNET_"
	if scheme == catalog.EnumXor {
		prefix = "COMPlus_" // which every JIT of that age reads
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(environment)) {
		lines = append(lines, dialect.Export(prefix+name, environment[name]))
	}
	return strings.Join(lines, "\n")
}

// reproduce says how to make the failure happen again, and how to go on from there.
func (r reading) reproduce(f *Failure, method ryujit.Method) {
	settings := r.setup.settingsOfRound()
	f.Environment = r.narrowed(settings, method)
	f.Reproduce = r.commands(f.Environment)
	f.Advice = settings.Advice(method)
	if method.Name != "" && !settings.SelectsModes() && (r.logged.Scenario.Random || !settings.HasStress() && r.logged.Scenario.Name == "") {
		f.Advice = append(f.Advice, fmt.Sprintf("with the run's own %s, add DOTNET_%s=%08x to stress this method alone", ryujit.Stress, ryujit.StressRange, method.Hash))
	}
	if f.Context != "" && method.Name == "" {
		f.Advice = []string{"the replay of this context prints the whole assert, with its method and hash"}
	}
	isCompiler := f.Tool == faillog.Crossgen2 || f.Tool == faillog.ILC
	inEnvironment := slices.DeleteFunc(slices.Clone(r.logged.Settings), func(s ryujit.Setting) bool { return s.Origin != ryujit.DOTNET && s.Origin != ryujit.COMPlus })
	if isCompiler && inEnvironment.HasStress() {
		f.Warnings = append(f.Warnings, string(f.Tool)+" takes the JIT's settings from --codegenopt and ignores the environment, so the failure may need none of the log's variables")
	}
	seen := []map[string]string{settings.Map()}
	for _, other := range r.otherSettings() {
		variant := Variant{Settings: other.Map(), Reproduce: r.commands(r.narrowed(other, method))}
		if slices.ContainsFunc(seen, func(m map[string]string) bool { return maps.Equal(m, variant.Settings) }) {
			continue
		}
		if method.Name != "" {
			variant.ModesOn = r.modesOn(r.setup.Catalog, other, method)
		}
		seen, f.Variants = append(seen, variant.Settings), append(f.Variants, variant)
	}
}

// otherSettings are the text's other values, and the other scenarios that it names.
func (r reading) otherSettings() []ryujit.Settings {
	var others []ryujit.Settings
	for _, alternative := range r.logged.Alternatives {
		others = append(others, r.overridden(r.logged.Settings.Override(alternative)))
	}
	for _, scenario := range r.logged.Scenarios {
		if chosen := r.logged.Scenario.Name; chosen != "" && scenario.Name != chosen && !scenario.Random {
			others = append(others, r.overridden(scenario.Settings))
		}
	}
	return others
}

// narrowed confines the settings to the method, where that is known.
func (r reading) narrowed(settings ryujit.Settings, method ryujit.Method) map[string]string {
	if method.Name == "" {
		return settings.Map()
	}
	return ryujit.Narrow(settings, method, r.anyModes(), r.setup.Scheme).Map()
}

// commands gives the settings to whatever ran the JIT.
func (r reading) commands(environment map[string]string) string {
	host := r.logged.Host
	names := slices.Sorted(maps.Keys(environment))
	switch host.Tool {
	case faillog.SuperPMI:
		words := []string{"superpmi"}
		if host.Context != "" {
			words = append(words, "-c", host.Context)
			// One context is one method, and a range would only add a hash that could be wrong.
			names = slices.DeleteFunc(names, func(name string) bool { return name == ryujit.StressRange || name == ryujit.StressRegsRange })
		}
		for _, name := range names {
			words = append(words, "-jitoption", "force", name+"="+environment[name])
		}
		library := "libclrjit.so"
		if r.dialect == shell.Cmd || r.dialect == shell.PowerShell {
			library = "clrjit.dll"
		}
		return r.dialect.Join(append(words, cmp.Or(host.JIT, library), cmp.Or(host.Collection, "COLLECTION.mch"))...)
	case faillog.Crossgen2, faillog.ILC:
		words := slices.Clone(host.Command)
		if words == nil {
			words = []string{string(host.Tool), "@ARGUMENTS.rsp"}
		}
		for _, name := range names {
			if ryujit.IsJITSetting(name) {
				words = append(words, "--codegenopt", name+"="+environment[name])
			}
		}
		return r.dialect.Join(words...)
	}
	return exports(environment, r.setup.Scheme, r.dialect)
}
