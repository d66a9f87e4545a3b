// Package buglist reads the lists of programs in examples/bugs and
// examples/harmless, and builds those programs for benchmarks to run.
//
//	bugs, err := buglist.Bugs()
//	...
//	command, err := bugs[0].Build()
//	...
//	failing := command.With(bugs[0].Trigger...)
package buglist

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/jitstress/jitstress/internal/testenv"
)

// Program is one source file, and the runtime to run it on.
type Program struct {
	// File is absolute. In a list it is written relative to the list.
	File string `toml:"file"`
	// Runtime is a folder that .ci/install makes, such as jdk17.
	Runtime string `toml:"runtime"`
	// Trigger holds the flags or DOTNET_X=Y settings that change the program's
	// result. It is empty for a bug that shows with none.
	Trigger []string `toml:"trigger"`
}

// Name is the file's name without its extension, which is also the main class.
func (p Program) Name() string {
	return strings.TrimSuffix(filepath.Base(p.File), filepath.Ext(p.File))
}

// Bug is a program that hits a real JIT bug.
type Bug struct {
	Program
	Upstream string `toml:"upstream"`
	// Output is the line that a correct run prints.
	Output  string `toml:"output"`
	Symptom string `toml:"symptom"`
	// Method is the faulty compilation, as Class::name or Class:Name.
	Method string `toml:"method"`
	// Cures are settings of which each turns the faulty optimisation off.
	Cures []string `toml:"cures"`
	// FixedIn is a runtime on which the trigger does no harm, if one is known.
	FixedIn string `toml:"fixed_in"`
	// Aside marks a bug that is kept for measuring, and never used for tuning.
	Aside bool `toml:"-"`
}

// Harmless is a program whose result a correct runtime may change.
type Harmless struct {
	Program
	// Cause is the word that a diagnosis should give, and Why the same in a sentence.
	Cause string `toml:"cause"`
	Why   string `toml:"why"`
	// Aside marks a program that is kept for measuring, and never used for tuning.
	Aside bool `toml:"-"`
}

// Bugs returns the tuning set, and then the bugs that are set aside.
func Bugs() ([]Bug, error) {
	var bugs []Bug
	for _, set := range []struct {
		folder string
		aside  bool
	}{{"examples/bugs", false}, {"examples/bugs/aside", true}} {
		folder := testenv.Checkout(set.folder)
		var list struct {
			Bugs []Bug `toml:"bug"`
		}
		if err := read(filepath.Join(folder, "bugs.toml"), &list); err != nil {
			return nil, err
		}
		for _, bug := range list.Bugs {
			bug.File, bug.Aside = filepath.Join(folder, bug.File), set.aside
			bugs = append(bugs, bug)
		}
	}
	return bugs, nil
}

// HarmlessPrograms returns the tuning set of examples/harmless, and then the programs that are set aside.
func HarmlessPrograms() (programs []Harmless, err error) {
	for _, folder := range []string{"examples/harmless", "examples/harmless/aside"} {
		folder := testenv.Checkout(folder)
		var list struct {
			Programs []Harmless `toml:"program"`
		}
		if err := read(filepath.Join(folder, "harmless.toml"), &list); err != nil {
			return nil, err
		}
		for _, program := range list.Programs {
			program.File, program.Aside = filepath.Join(folder, program.File), filepath.Base(folder) == "aside"
			programs = append(programs, program)
		}
	}
	return programs, nil
}

func read(path string, list any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(list); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
