package engine

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/tomlfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// A Profile is what the jobs know of a kind of runtime. The modes that it names
// are those of the runtime's catalog, and one that is absent there is not used.
type Profile struct {
	Version int `toml:"version"`
	// Tracker is where the runtime's bugs are reported.
	Tracker string `toml:"tracker"`
	// Modes is the path of a user's catalog, from the profile's folder.
	Modes string `toml:"modes"`
	// Driver describes a runtime that has no Go of its own. With neither, a
	// target is asked to load a plan, as an embedded JIT does.
	Driver *Driver `toml:"driver"`
	// Chatter matches the lines that the runtime prints of its own accord, which
	// are left out when outputs are compared.
	Chatter []Pattern `toml:"chatter"`
	// Logs says what a file that a run leaves is, by how its name starts.
	Logs map[string]string `toml:"logs"`
	// TestSuccess is the exit code with which the runtime's own tests pass, if that is not 0.
	TestSuccess int `toml:"test_success"`

	// Interprets says that a program can run with every compiler off, and
	// AlwaysCompiles that the suspect JIT makes even the reference's code.
	Interprets     bool `toml:"interprets"`
	AlwaysCompiles bool `toml:"always_compiles"`
	// Optimizer and Lower name the two kinds of compiler, where there is one of each.
	Optimizer string `toml:"optimizer"`
	Lower     string `toml:"lower"`

	Roles        Roles        `toml:"roles"`
	Cures        Cures        `toml:"cures"`
	Settings     Settings     `toml:"settings"`
	Installation Installation `toml:"installation"`
	Variations   []Variation  `toml:"variation"`
	Hazards      []Hazard     `toml:"hazard"`
}

// Roles name the modes that a search uses as tools.
type Roles struct {
	// Steady makes compilation independent of the clock.
	Steady string `toml:"steady"`
	// Early compiles a method before its first call, so that it needs no warm-up.
	Early string `toml:"early"`
	// KeepOut keeps one method from being inlined.
	KeepOut string `toml:"keep_out"`
	// OtherTiering each bring a method to its compiler in another way.
	OtherTiering []string `toml:"other_tiering"`
	// OptimizerOnly each leave the lower compilers out.
	OptimizerOnly []string `toml:"optimizer_only"`
}

// Cures says how much the catalog's cures tell.
type Cures struct {
	// Blunt take so much away that they point at no one optimisation.
	Blunt []string `toml:"blunt"`
	// Broad turn off a whole family or reshape most methods. The narrowest is first.
	Broad []string `toml:"broad"`
	// Wholesale turn off at once what a record's switches turn off one by one.
	Wholesale []string `toml:"wholesale"`
	// Switches are cures that are of no use as stress, and so are in no catalog.
	Switches []catalog.Mode `toml:"switch"`
}

// Settings are patterns for the runtime's arguments and NAME=value variables.
type Settings struct {
	// JIT matches those that configure the compilers.
	JIT Pattern `toml:"jit"`
	// Steady matches those that do what [Roles.Steady] does, and Foreground those
	// under which a method does not run on while it is compiled.
	Steady     Pattern `toml:"steady"`
	Foreground Pattern `toml:"foreground"`
	// Random matches those that draw numbers, and Seed starts the argument that seeds them.
	Random Pattern `toml:"random"`
	Seed   string  `toml:"seed"`
}

// Installation says how a runtime is laid out, and how wrappers find it.
type Installation struct {
	// Launchers are the paths, from an installation's folder, at which its program may be.
	Launchers []string `toml:"launchers"`
	// HomeVariable is set for wrappers to the folder that is HomeDepth above that program's.
	HomeVariable string `toml:"home_variable"`
	HomeDepth    int    `toml:"home_depth"`
	// Env lets a program run on a version other than the one that it was built for.
	Env []string `toml:"env"`
}

//go:embed profiles/*.toml
var profiles embed.FS

// Profiles lists the names of the built-in profiles.
func Profiles() (names []string) {
	entries, _ := profiles.ReadDir("profiles")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	return names
}

// ProfileOf returns the profile that a command carries, or else the built-in one
// of its runtime, which is empty if there is none.
func ProfileOf(command trial.Command) (Profile, error) {
	if command.Profile != nil {
		return ParseProfile(command.Runtime, []byte(command.Profile.Text))
	}
	if text, err := profiles.ReadFile("profiles/" + command.Runtime + ".toml"); err == nil {
		return ParseProfile(command.Runtime, text)
	}
	return Profile{}, nil
}

// NamedModes lists the modes that the roles and the cures refer to.
func (p Profile) NamedModes() []string {
	roles, cures := p.Roles, p.Cures
	names := slices.Concat([]string{roles.Steady, roles.Early, roles.KeepOut}, roles.OtherTiering, roles.OptimizerOnly, cures.Blunt, cures.Broad, cures.Wholesale)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// ParseProfile reads a profile. Its errors start with the source.
func ParseProfile(source string, text []byte) (Profile, error) {
	p, err := tomlfile.Decode[Profile](source, format.Profile.Name, format.Profile.Version, text)
	if err != nil {
		return p, err
	}
	if p.Version < 1 {
		return p, fmt.Errorf("%s has no version; start a profile with: version = %d", source, format.Profile.Version)
	}
	if slices.ContainsFunc(p.Chatter, func(line Pattern) bool { return line.regexp == nil || line.Matches("\x00") }) {
		return p, fmt.Errorf("%s: a pattern of chatter is empty or matches every line, so no output would be compared", source)
	}
	if p.Driver != nil {
		if err := p.Driver.check(p.Interprets); err != nil {
			return p, fmt.Errorf("%s: %w", source, err)
		}
	}
	for i := range p.Cures.Switches {
		p.Cures.Switches[i].Scope, p.Cures.Switches[i].Cure = catalog.ProcessWide, true
	}
	for _, variation := range p.Variations {
		for i := range variation.Modes {
			variation.Modes[i].Scope = catalog.ProcessWide
		}
	}
	for _, hazard := range p.Hazards {
		if hazard.Guard != nil {
			hazard.Guard.Scope = catalog.ProcessWide
		}
	}
	return p, nil
}
