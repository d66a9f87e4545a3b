package isolate

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/trial"
)

// A Check runs a case as often as it needs, and says whether it behaves as wanted.
type Check func(context.Context, lab.Case) (bool, error)

// Standalone returns a case that applies the same stress with no help from jitstress,
// and that passed the check. Any file that it needs goes into a folder of Dir.
func (s *Search) Standalone(ctx context.Context, c lab.Case, folder string, accepts Check) (lab.Case, bool, error) {
	candidates, err := s.exports(ctx, c, folder)
	if err != nil {
		return c, false, err
	}
	for _, plain := range candidates {
		accepted, err := accepts(ctx, plain)
		if err != nil && !lab.Refused(err) {
			return c, false, err
		}
		if accepted {
			return plain, true, nil
		}
	}
	return c, false, nil
}

func (s *Search) exports(ctx context.Context, c lab.Case, folder string) ([]lab.Case, error) {
	if !c.Stress.Active() && len(c.Command.Tests) == 0 {
		return []lab.Case{c}, nil
	}
	h, err := s.Harness(ctx, c.Command)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(s.Dir, folder)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	launches, err := h.Export(c.Stress, dir)
	// Most commands need no file, and only an empty folder can be removed.
	if dir != s.Dir {
		_ = os.Remove(dir)
	}
	var cases []lab.Case
	for _, launch := range launches {
		plain := c.Unstressed()
		plain.Command.Args, plain.Command.Env = launch.Args, slices.Concat(c.Command.Env, launch.Env)
		if len(c.Command.Tests) > 0 {
			// The command selects the tests if its runner can, and otherwise runs them all.
			plain.Command.Tests, plain.Baseline = nil, nil
		}
		cases = append(cases, plain)
	}
	return cases, err
}

// Stored is a case as a repro file holds it, to run from any folder and any shell.
func (s *Search) Stored(c lab.Case) trial.Repro {
	repro := c.Repro
	settings := s.Subject.Harness.Runtime.Info().Settings
	inherited := slices.DeleteFunc(slices.Clone(settings), func(setting string) bool { return slices.Contains(repro.Command.Env, setting) })
	repro.Command.Env = slices.Concat(inherited, repro.Command.Env)
	if dir, err := filepath.Abs(repro.Command.Dir); err == nil {
		repro.Command.Dir = dir
	}
	return repro
}

var unsafeInName = regexp.MustCompile(`[^\w-]`)

// fileName makes a mode's name safe in a path.
func fileName(mode string) string { return unsafeInName.ReplaceAllString(mode, "_") }
