package coreclr

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// actions are what the agent can do to a method without a knob, each with the
// variable that does the same to a whole process.
var actions = map[string]string{
	"min-opts":           "DOTNET_JITMinOpts=1",
	"optimize":           "DOTNET_TieredCompilation=0",
	"inline-nothing":     "DOTNET_JitNoInline=1",
	"dont-inline":        "DOTNET_JitNoInline=1",
	"reject-precompiled": "DOTNET_ReadyToRun=0",
}

// modeNamesKnob lists the stress modes that a Checked JIT turns on.
const modeNamesKnob = "JitStressModeNames"

const needsChecked = "RyuJIT's own stress needs a Checked build of the runtime, and a retail one would ignore it"

// knobsOf returns a per-method mode's JIT settings. A mode that has only the
// name of one of RyuJIT's own turns that on.
func knobsOf(mode catalog.Mode) map[string]string {
	if len(mode.Knobs) == 0 && mode.Action == "" && strings.HasPrefix(mode.Name, "STRESS_") {
		return map[string]string{modeNamesKnob: mode.Name}
	}
	return mode.Knobs
}

// settingsOf returns the runtime's settings that a mode makes, without prefixes.
func settingsOf(mode catalog.Mode) map[string]string {
	if mode.Scope == catalog.PerMethod {
		return knobsOf(mode)
	}
	made := map[string]string{}
	for variable, value := range mode.Env {
		if name, ok := settingName(variable); ok {
			made[name] = value
		}
	}
	return made
}

// Widen makes a mode's knobs variables where there is no agent. Of the actions it widens
// only the one for which the built-in catalog has no process-wide mode already.
func (d *dotnet) Widen(mode catalog.Mode) catalog.Mode {
	if d.noAgent == "" || mode.Scope != catalog.PerMethod || d.malformed(mode) != "" || mode.Action != "" && mode.Action != "inline-nothing" {
		return mode
	}
	mode.Env = map[string]string{}
	for name, value := range knobsOf(mode) {
		mode.Env[prefixes[0]+name] = value
	}
	if variable, value, acts := strings.Cut(actions[mode.Action], "="); acts {
		mode.Env[variable] = value
	}
	mode.Scope, mode.CoreCLR = catalog.ProcessWide, catalog.CoreCLR{Widened: true}
	return mode
}

// Lacks says why no runtime that the command may use can apply a mode.
func (d *dotnet) Lacks(mode catalog.Mode) string {
	if reason := d.malformed(mode); reason != "" {
		return reason
	}
	if mode.Scope == catalog.PerMethod && d.noAgent != "" {
		return "per-method stress is off: " + d.noAgent
	}
	made := settingsOf(mode)
	for _, name := range slices.Sorted(maps.Keys(made)) {
		if value, variable := d.user.get(name); value != "" && value != made[name] {
			return fmt.Sprintf("you set %s=%s", variable, value)
		}
	}
	tunesTiering := len(mode.Env) > 0 && onlyTunesTiering(slices.Collect(maps.Keys(mode.Env)))
	if _, variable := d.user.get(tieringSwitch); d.user.isOff(tieringSwitch) && tunesTiering {
		return fmt.Sprintf("you set %s=0", variable)
	}
	return cmp.Or(d.voidedByConfig(made, tunesTiering), lackedByAll(d.builds, mode))
}

func (d *dotnet) malformed(mode catalog.Mode) string {
	knobs := knobsOf(mode)
	switch {
	case len(mode.Args) > 0 && !d.place.isHost:
		return "only dotnet and corerun take a mode's arguments; use env"
	case mode.Scope == catalog.ProcessWide && len(mode.Args)+len(mode.Env) == 0:
		return "it has no env or args"
	case mode.Scope == catalog.PerMethod && len(knobs) == 0 && mode.Action == "":
		return "it has no knobs or action for the .NET agent"
	case mode.Action != "" && actions[mode.Action] == "":
		return fmt.Sprintf("its action %q is not one of %s", mode.Action, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	}
	for name, value := range knobs {
		if name == "" || strings.Contains(name, "=") || strings.ContainsFunc(name+value, unicode.IsControl) {
			return "a knob needs a name without =, and a value on one line"
		}
	}
	return ""
}

// lackedByAll is empty if any of the builds can apply a mode, or none is known.
func lackedByAll(builds []*build, mode catalog.Mode) (reason string) {
	for _, b := range builds {
		reason = b.lacks(mode)
		if reason == "" {
			break
		}
	}
	return reason
}

// lacks lets a mode pass if the build reads any of its settings, so that one
// mode can name a setting as each release spells it.
func (b *build) lacks(mode catalog.Mode) string {
	reads := b.reads
	if mode.Scope == catalog.PerMethod {
		if b.noAgent != "" {
			return "per-method stress is off: " + b.noAgent
		}
		reads = b.readsKnob
	}
	names := slices.Collect(maps.Keys(settingsOf(mode)))
	actsOtherwise := mode.Action != "" || len(mode.Args) > 0 || len(mode.Env) > len(names)
	collector := ownCollector(settingsOf(mode)["GCName"]) // without whose file the runtime would not start
	switch {
	case slices.ContainsFunc(names, isRyuJITStress) && !b.isChecked():
		return needsChecked
	case collector != "" && len(b.libraries) > 0 && !exists(filepath.Join(filepath.Dir(b.libraries[0]), collector)):
		return fmt.Sprintf("%s has no %s", b, collector)
	case actsOtherwise || slices.ContainsFunc(names, reads):
		return ""
	}
	return fmt.Sprintf("%s reads no such setting", b)
}
