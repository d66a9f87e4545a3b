package coreclr

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

// tieringSwitch, at 0, makes every other setting of tiering void.
const tieringSwitch = "TieredCompilation"

var tieringDetail = regexp.MustCompile(`^(DOTNET|COMPlus)_(TC_|OSR_|TieredPGO)`)

func onlyTunesTiering(variables []string) bool {
	return !slices.ContainsFunc(variables, func(variable string) bool { return !tieringDetail.MatchString(variable) })
}

// spellings lists the variables that can hold what this one does, the winner first.
func spellings(variable string) []string {
	name, isSetting := settingName(variable)
	if !isSetting {
		return []string{variable}
	}
	return []string{prefixes[0] + name, prefixes[1] + name}
}

// watched lists the variables that show whether NAME=value settings took effect.
func watched(env []string) []string {
	variables := spellings(prefixes[0] + tieringSwitch)
	for _, setting := range env {
		variable, _, _ := strings.Cut(setting, "=")
		variables = append(variables, spellings(variable)...)
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

// heard returns the value that a process took for a variable, and from which spelling.
func (p *process) heard(variable string) (value, spelling string) {
	for _, spelling := range spellings(variable) {
		if value := p.variables[spelling]; value != "" {
			return value, spelling
		}
	}
	return "", variable
}

// override says how a process departs from a mode's variables, or "" if it does
// not. given holds them as the run was launched.
func (p *process) override(variables []string, given map[string]string) string {
	if p.variables == nil {
		return p.contradiction(variables, given)
	}
	for _, variable := range variables {
		value, spelling := p.heard(variable)
		switch value {
		case given[variable]:
		case "":
			return "unsets " + variable
		default:
			return "sets " + spelling + "=" + value
		}
	}
	tiering, spelling := p.heard(prefixes[0] + tieringSwitch)
	if isZero(tiering) && given[spelling] == "" && onlyTunesTiering(variables) {
		return "sets " + spelling + "=" + tiering
	}
	return ""
}

// contradiction is override for a process that is known only by its effects.
func (p *process) contradiction(variables []string, given map[string]string) string {
	for _, variable := range variables {
		name, _ := settingName(variable)
		if on, shown := p.effects[name]; shown && on == isZero(given[variable]) {
			return "changes " + variable
		}
	}
	if tiered, shown := p.effects[tieringSwitch]; shown && !tiered && given[prefixes[0]+tieringSwitch] == "" && onlyTunesTiering(variables) {
		return "turns tiering off"
	}
	return ""
}

// dropNonConcurrent is for a run that collected in the background. Behind a wrapper,
// that is the only sign that runtimeconfig.json has beaten the variable.
func dropNonConcurrent(stress trial.Stress, seen *trial.Observation) {
	for _, mode := range stress.Modes {
		if i := slices.Index(seen.Applied, selection.Pair{Mode: mode.Name}); i >= 0 && isZero(settingsOf(mode)["gcConcurrent"]) {
			seen.Applied = slices.Delete(seen.Applied, i, i+1)
			seen.Notes = append(seen.Notes, "skipped "+mode.Name+": the runtime collected in the background, as it does if runtimeconfig.json sets System.GC.Concurrent")
		}
	}
}

// checkOverrides compares each process-wide mode with what the processes say
// they ran with, since a script between us and them may set the same variables.
func (d *dotnet) checkOverrides(stress trial.Stress, processes []*process, seen *trial.Observation) error {
	launched, err := stress.Process()
	if err != nil {
		return err
	}
	given := map[string]string{}
	for _, setting := range launched.Env {
		variable, value, _ := strings.Cut(setting, "=")
		given[variable] = value
	}
	if len(given) > 0 && len(processes) > 1 {
		processes = d.ofTheProgram(processes)
	}
	for _, mode := range stress.Modes {
		if len(mode.Env) == 0 || !slices.Contains(launched.Applied, selection.Pair{Mode: mode.Name}) {
			continue
		}
		how, missed := "", 0
		for _, p := range processes {
			if override := p.override(slices.Sorted(maps.Keys(mode.Env)), given); override != "" {
				how, missed = cmp.Or(how, override), missed+1
			}
		}
		switch {
		case missed == len(processes):
			return fmt.Errorf("%s was overridden, so the run proves nothing: the command %s before .NET starts; "+
				"take that out of the script, or give it to jitstress with --env, which then skips the modes that it clashes with", mode.Name, how)
		case missed > 0:
			seen.Notes = append(seen.Notes, fmt.Sprintf("%s missed %d of %d processes, for which the command %s", mode.Name, missed, len(processes), how))
		}
	}
	return nil
}

// ofTheProgram leaves out the processes that ran only the SDK and other tools,
// unless that is all of them.
func (d *dotnet) ofTheProgram(processes []*process) []*process {
	ownership := engine.Ownership{Only: d.command.Only, Libraries: d.libraryPatterns()}
	own := slices.DeleteFunc(slices.Clone(processes), func(p *process) bool {
		return !slices.ContainsFunc(p.tiers.done, func(c trial.Compilation) bool { return c.Method != "" && ownership.Owns(c.Method) })
	})
	if len(own) == 0 {
		return processes
	}
	return own
}
