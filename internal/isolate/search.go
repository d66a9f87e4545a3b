// Package isolate finds what a failure needs. Each step takes a [lab.Case], which is
// a failure and a way to bring it about, and asks the oracle:
//
//   - [Search.FirstFailure] makes a case of a program that fails with no stress.
//   - [Search.Explain] looks for a cause that needs no optimised code.
//   - [Search.NarrowTests] and [Search.Trigger] drop the tests and the stress that it does not need.
//   - [Search.FindMethods] finds the compilations that it needs.
//   - [Search.FindCures] finds the optimisations that it needs.
//
// The steps report facts. Package verdict says what those mean, and the jobs put them in order.
//
// # What an answer may get wrong
//
// Two pairs that cancel each other may both stay, and at a low or shifting failure rate
// about 2% of answers keep a needless pair. The signature of a crash in compiled code names
// the frame, so if inlining moves the crash to a caller, the mode that prevents that stays
// among the culprits. A mode such as Xbatch stays, with a note, if it makes a flaky failure
// steady. If a program also fails by itself, only the strongest cure may be found.
package isolate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// Search looks for the causes of a subject's failures.
type Search struct {
	*lab.Oracle
	// Modes are those of the catalog that this runtime can apply.
	Modes   []catalog.Mode
	Profile engine.Profile
	// Dir takes the evidence, and any file that a printed command needs. It is absolute.
	Dir string
}

// New readies a search.
func New(o *lab.Oracle, dir string) (*Search, error) {
	h, options := o.Subject.Harness, o.Subject.Options
	options.Note = nil // the subject has said it all
	listed, err := options.Catalog(h.Command)
	if err != nil {
		return nil, err
	}
	s := &Search{Oracle: o, Profile: h.Profile}
	for _, mode := range o.Subject.Modes(listed) {
		if s.applies(mode) && !forbids(options.Forbid, mode) {
			s.Modes = append(s.Modes, mode)
		}
	}
	s.Dir, err = filepath.Abs(dir)
	return s, err
}

func (s *Search) applies(mode catalog.Mode) bool { return s.Subject.Harness.Runtime.Lacks(mode) == "" }

// forbids reports whether a value of --forbid rules a mode out for every method.
func forbids(typed []string, mode catalog.Mode) bool {
	return slices.ContainsFunc(typed, func(rule string) bool { return strings.EqualFold(strings.TrimSuffix(rule, "=*"), mode.Name) })
}

// Mode looks up a mode that this runtime can apply.
func (s *Search) Mode(name string) (catalog.Mode, bool) {
	i := slices.IndexFunc(s.Modes, func(mode catalog.Mode) bool { return mode.Name == name })
	if i < 0 {
		return catalog.Mode{}, false
	}
	return s.Modes[i], true
}

// References are the modes under which a program can be trusted, the fastest first.
func (s *Search) References() []catalog.Mode {
	modes := slices.DeleteFunc(slices.Clone(s.Modes), func(mode catalog.Mode) bool { return mode.Reference == 0 })
	slices.SortFunc(modes, func(a, b catalog.Mode) int { return cmp.Or(a.Reference-b.Reference, cmp.Compare(a.Name, b.Name)) })
	return modes
}

// Trusted is a case's program with no stress and, where the runtime has a reference, no optimiser.
func (s *Search) Trusted(c lab.Case) lab.Case {
	if references := s.References(); len(references) > 0 {
		return c.Unstressed().With(references[0])
	}
	return c.Unstressed()
}

// Confinable reports whether the compilers can be kept to some methods.
func (s *Search) Confinable() bool { return s.Subject.Harness.Runtime.Info().Confinable }

// Listing is a run of a case that lists its methods.
func (s *Search) Listing(c lab.Case) lab.Experiment {
	// An embedded JIT asks only about the modes that it is given, though they be off.
	for _, mode := range s.Modes {
		given := slices.ContainsFunc(c.Stress.Modes, func(other catalog.Mode) bool { return other.Name == mode.Name })
		if !given && !s.Confinable() {
			c.Stress.Modes = append(slices.Clip(c.Stress.Modes), mode)
		}
	}
	return lab.Experiment{Case: c, ListMethods: true}
}
