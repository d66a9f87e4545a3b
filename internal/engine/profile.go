package engine

import (
	"embed"
	"regexp"
	"slices"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/tomlfile"
)

// A Profile is what the jobs know of a kind of runtime. The modes that it names
// are those of the runtime's catalog, and one that is absent there is not used.
type Profile struct {
	Version int `toml:"version"`
	// Tracker is where the runtime's bugs are reported.
	Tracker string `toml:"tracker"`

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

// A Pattern is a regular expression. An absent one matches nothing.
type Pattern struct{ regexp *regexp.Regexp }

// UnmarshalText compiles the pattern.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	p.regexp, err = regexp.Compile(string(text))
	return err
}

// Matches reports whether any of the settings matches.
func (p Pattern) Matches(settings ...string) bool {
	return p.regexp != nil && slices.ContainsFunc(settings, p.regexp.MatchString)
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

const profileVersion = 1

//go:embed profiles/*.toml
var profiles embed.FS

// ProfileOf returns the built-in profile of a runtime, which is empty if it has none.
func ProfileOf(name string) (Profile, error) {
	text, err := profiles.ReadFile("profiles/" + name + ".toml")
	if err != nil {
		return Profile{}, nil //nolint:nilerr // a generic target has only its catalog
	}
	p, err := tomlfile.Decode[Profile](name, "profile", profileVersion, text)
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
	return p, err
}
