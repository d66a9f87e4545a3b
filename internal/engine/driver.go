package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The marks that stand for a run's files in the arguments of a [Driver].
const (
	LogMark    = "{log}"
	ConfigMark = "{config}"
	ListMark   = "{list}"
)

// Driver says how to run a runtime that has no Go of its own. Every part is optional.
type Driver struct {
	// Version finds the runtime's version, and Options the name of each option that it has.
	Version Query `toml:"version"`
	Options Query `toml:"options"`
	// Argument finds the option's name in an argument.
	Argument Pattern `toml:"argument"`
	// Refused matches what the runtime says on standard error of an option that it will not take.
	Refused Pattern `toml:"refused"`
	// Crashes find the cause in the runtime's last words. The first that matches counts.
	Crashes []Pattern `toml:"crashes"`
	// Inherited are the starts of the names of the variables that bear on the runtime.
	Inherited []string `toml:"inherited"`
	// Libraries and Unoptimized are those of [Info].
	Libraries   []string `toml:"libraries"`
	Unoptimized string   `toml:"unoptimized"`

	Log     CompileLog  `toml:"log"`
	Confine Confinement `toml:"confine"`
}

// A Query is a run of the runtime by itself. The answers are the pattern's first group.
type Query struct {
	Args    []string `toml:"args"`
	Pattern Pattern  `toml:"pattern"`
}

// CompileLog says how to make a run list its compilations, and how to read them.
type CompileLog struct {
	// Args turn the log on. It is on standard error unless they or Config have a [LogMark].
	Args []string `toml:"args"`
	// Config is the text of the file that [ConfigMark] stands for.
	Config string `toml:"config"`
	// Compiled and Inlined have groups named method and tier.
	Compiled []Pattern `toml:"compiled"`
	Inlined  []Pattern `toml:"inlined"`
	// Optimizing are the tiers that a reference turns off.
	Optimizing []string `toml:"optimizing"`
}

// Confinement holds the arguments that keep compilers to the methods in the file
// that [ListMark] stands for, one to a line.
type Confinement struct {
	Optimizer []string `toml:"optimizer"`
	// AllTiers is added for the lower compilers.
	AllTiers []string `toml:"all_tiers"`
}

// Mentions reports whether any of some texts has a mark.
func Mentions(mark string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, mark) })
}

// check refuses a driver that would quietly do less than it says.
func (d *Driver) check(interprets bool) error {
	for key, query := range map[string]Query{"version": d.Version, "options": d.Options} {
		if len(query.Args) > 0 != query.Pattern.hasGroup() {
			return fmt.Errorf("driver.%s needs both args and a pattern with a group in ( ) around the answer", key)
		}
	}
	unnamed := func(p Pattern) bool {
		return !p.hasGroup() || p.regexp.SubexpIndex("method") < 0 || p.regexp.SubexpIndex("tier") < 0
	}
	log, confine := d.Log, d.Confine
	switch {
	case (len(d.Options.Args) > 0 || d.Argument.regexp != nil) && !d.Argument.hasGroup():
		return errors.New("driver.argument needs a pattern with a group in ( ) around the option's name")
	case slices.ContainsFunc(d.Crashes, func(p Pattern) bool { return !p.hasGroup() }):
		return errors.New("each of driver.crashes needs a group in ( ) around the cause")
	case slices.ContainsFunc(slices.Concat(log.Compiled, log.Inlined), unnamed):
		return errors.New("each pattern of driver.log needs the groups (?P<method>…) and (?P<tier>…)")
	case len(log.Args)+len(log.Compiled) > 0 && min(len(log.Args), len(log.Compiled), len(log.Optimizing)) == 0:
		return errors.New("driver.log needs args, compiled and optimizing")
	case log.Config != "" != Mentions(ConfigMark, log.Args...):
		return errors.New("driver.log.config and a " + ConfigMark + " in driver.log.args need each other")
	case len(confine.Optimizer)+len(confine.AllTiers) == 0:
		return nil
	case len(log.Args) == 0:
		return errors.New("driver.confine needs driver.log, which names the methods")
	case !Mentions(ListMark, confine.Optimizer...):
		return errors.New("driver.confine.optimizer needs " + ListMark + " for the file of methods")
	case interprets != Mentions(ListMark, confine.AllTiers...):
		return errors.New("interprets = true and a " + ListMark + " in driver.confine.all_tiers need each other")
	}
	return nil
}
