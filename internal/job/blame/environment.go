package blame

import (
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

// SettingsOf reads the settings that bear on compilation from NAME=value
// variables, of which the last of a name wins.
func SettingsOf(env []string) ryujit.Settings {
	var settings ryujit.Settings
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		setting := ryujit.NewSetting(name, value)
		isTiering := slices.ContainsFunc([]string{"Tiered", "TC_", "OSR_", "ReadyToRun", "GCStress"}, func(start string) bool {
			return strings.HasPrefix(setting.Name, start)
		})
		if setting.Origin != ryujit.Bare && (isTiering || ryujit.IsJITSetting(setting.Name)) {
			settings = settings.With(setting)
		}
	}
	return settings
}

// variables spells settings as the given ones were spelt. It empties each given
// variable that they lack, since a run inherits the environment.
func variables(settings, given ryujit.Settings) []string {
	prefixes := map[ryujit.Origin]string{ryujit.DOTNET: "DOTNET_", ryujit.COMPlus: "COMPlus_", ryujit.Bare: "COMPlus_"}
	if slices.ContainsFunc(given, func(s ryujit.Setting) bool { return s.Decides() && s.Origin == ryujit.DOTNET }) {
		prefixes[ryujit.Bare] = "DOTNET_"
	}
	values := map[string]string{}
	for _, setting := range given {
		values[prefixes[setting.Origin]+setting.Name] = ""
	}
	for _, setting := range settings {
		values[prefixes[setting.Origin]+setting.Name] = setting.Value
	}
	var env []string
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	slices.Sort(env)
	return env
}

// overlay replaces the variables of the same names.
func overlay(env, newer []string) []string {
	kept := slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.ContainsFunc(newer, func(other string) bool { return strings.HasPrefix(other, name+"=") })
	})
	return append(kept, newer...)
}
