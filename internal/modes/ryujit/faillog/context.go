package faillog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/text/shell"
)

// Context is what a log tells of the run in which a failure happened.
type Context struct {
	Settings     ryujit.Settings
	Alternatives []ryujit.Setting // other values under which the text says that it fails
	Scenarios    []Scenario       // those that the log names
	Scenario     Scenario         // the one that the settings come from, if they do
	Shell        shell.Dialect    // in which the log sets variables, if it does
	Age          Age
	Notes        []string // what was taken on trust
}

// stressed reports whether the log gives any kind of stress.
func (c Context) stressed() bool { return c.Scenario.Name != "" || c.Settings.HasStress() }

func (c Context) noted(note string) Context {
	c.Notes = append(slices.Clip(c.Notes), note)
	return c
}

// context weighs the sources of settings. Commands and listings are believed
// first; sentences and then a scenario's name speak only if those give no stress.
func (e *environment) context() Context {
	c := Context{Settings: slices.Concat(e.variables, e.options), Scenarios: slices.Clone(e.scenarios), Shell: shellOf[e.form]}
	if carried := without(e.variables, e.restated); len(e.restated) > 0 && carried.HasStress() {
		c = c.noted("set before an earlier failure, and taken to hold still: " + spell(carried))
	}
	certain := c.Settings.HasStress()
	mentioned := without(e.prose, c.Settings)
	if !mentioned.HasStress() {
		// The runtime's messages name its other variables, and say nothing of the run by that.
		mentioned = slices.DeleteFunc(mentioned, func(s ryujit.Setting) bool { return !isKnob(s.Name) })
	}
	if certain && mentioned.HasStress() {
		c = c.noted("mentioned in the text, and not applied: " + spell(mentioned))
	} else if !certain && len(mentioned) > 0 {
		c.Settings = append(c.Settings, mentioned...)
		c.Alternatives = slices.Clone(e.alternatives)
		c = c.noted("only mentioned in the text: " + spell(mentioned))
	}
	if !certain && len(e.scenarios) > 0 {
		// The first with a level of its own has the most to explain.
		first := slices.IndexFunc(e.scenarios, func(s Scenario) bool { return s.Settings.Value(ryujit.Stress) != "" })
		c.Scenario = e.scenarios[max(first, 0)]
		c.Settings = append(c.Settings, without(c.Scenario.Settings, c.Settings)...)
		c = c.noted("settings were taken from the name of the scenario " + c.Scenario.Name)
		if c.Scenario.Unknown != "" {
			c = c.noted(fmt.Sprintf("what %q adds to that scenario is not known; see src/tests/Common/testenvironment.proj", c.Scenario.Unknown))
		}
	}
	c.Age = e.age.age(c.Settings)
	return c
}

// without drops the settings whose names the others have.
func without(settings, others ryujit.Settings) ryujit.Settings {
	return slices.DeleteFunc(slices.Clone(settings), func(s ryujit.Setting) bool { return others.Value(s.Name) != "" })
}

func spell(settings ryujit.Settings) string {
	var words []string
	for _, setting := range settings.InForce() {
		words = append(words, setting.Name+"="+setting.Value)
	}
	return strings.Join(words, " ")
}
