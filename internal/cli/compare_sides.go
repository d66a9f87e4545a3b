package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/jitstress/jitstress/internal/measure"
	"github.com/jitstress/jitstress/internal/subject"
	"github.com/jitstress/jitstress/internal/trial"
)

// benchRunner keeps the targets of one benchmark open at a time.
type benchRunner struct {
	*app
	flags *compareFlags
	// setupAll is the set-up of a whole suite, until it has run.
	setupAll string
	subjects []*subject.Subject
}

func (b *benchRunner) close() {
	for _, s := range b.subjects {
		s.Close()
	}
	b.subjects = nil
}

func (b *benchRunner) open(ctx context.Context, c measure.Case) (map[measure.Side]measure.Target, error) {
	b.close()
	for _, line := range []string{b.setupAll, c.Setup} {
		setup, err := b.chore(ctx, line)
		if err == nil {
			err = setup(ctx)
		}
		if err != nil {
			return nil, fmt.Errorf("--setup: %w", err)
		}
	}
	b.setupAll = ""
	prepare, err := b.chore(ctx, c.Prepare)
	if err != nil {
		return nil, fmt.Errorf("--prepare: %w", err)
	}
	// Opening a side may run it, to list its methods.
	prepared := func(ctx context.Context) error {
		if err := prepare(ctx); err != nil {
			return fmt.Errorf("--prepare: %w", err)
		}
		return nil
	}
	targets := map[measure.Side]measure.Target{}
	for _, side := range []measure.Side{measure.A, measure.B} {
		if b.flags.stressAsked() {
			if err := prepared(ctx); err != nil {
				return nil, err
			}
		}
		s, err := b.openSide(ctx, c, side)
		if err != nil {
			return nil, fmt.Errorf("side %s: %w", side.Label(), err)
		}
		targets[side] = func(ctx context.Context) (trial.Observation, error) {
			if err := prepared(ctx); err != nil {
				return trial.Observation{}, err
			}
			return s.Run(ctx)
		}
	}
	return targets, nil
}

func (b *benchRunner) openSide(ctx context.Context, c measure.Case, side measure.Side) (*subject.Subject, error) {
	flags, line := b.flags.targetFlags, c.B
	flags.noStress = !b.flags.stress
	stressed := b.flags.stressAsked()
	if side == measure.A {
		line, stressed = c.A, stressed && !b.flags.stressesOnlyB(c)
	}
	if !stressed {
		flags.noStress, flags.force = true, nil
	}
	words, throughShell, err := splitLine(line)
	if err != nil {
		return nil, err
	}
	if throughShell && flags.runtime == "" {
		b.note("side %s has shell syntax, so it runs under sh; for JIT and GC metrics, name the runtime with --runtime", side.Label())
	}
	s, err := b.openWords(ctx, &flags, words)
	if err == nil && stressed && !s.Request.Stress.Active() {
		err = errors.New("--stress has no modes for this target; give a catalog with --modes, or name its runtime with --runtime")
	}
	return s, err
}

func (b *benchRunner) openWords(ctx context.Context, flags *targetFlags, words []string) (*subject.Subject, error) {
	s, err := b.openSubject(ctx, flags, words)
	if err == nil {
		b.subjects = append(b.subjects, s)
	}
	return s, err
}

// chore returns a function that runs an untimed command, which must pass. An
// empty line does nothing.
func (b *benchRunner) chore(ctx context.Context, line string) (func(context.Context) error, error) {
	if line == "" {
		return func(context.Context) error { return nil }, nil
	}
	words, _, err := splitLine(line)
	if err != nil {
		return nil, err
	}
	s, err := b.openWords(ctx, &targetFlags{runtime: "generic", env: b.flags.env, noStress: true}, words)
	return func(ctx context.Context) error {
		seen, err := s.Run(ctx)
		if err == nil && seen.Outcome != trial.Pass {
			err = errors.New(strings.TrimSpace(fmt.Sprintf("%s did not pass (%s)\n%s", line, seen.Signature(), seen.Stderr.Last(5))))
		}
		return err
	}, err
}

// splitLine turns a command line into words. A shell would add its own start-up
// to every timing and hide the runtime, so one is used only where the line needs it.
func splitLine(line string) (words []string, throughShell bool, err error) {
	if words, err = shellquote.Split(line); err != nil {
		return nil, false, fmt.Errorf("cannot read the command %q: %w", line, err)
	}
	if len(words) == 0 {
		return nil, false, errors.New("a command is empty")
	}
	if needsShell(line) {
		return []string{"sh", "-c", line}, true, nil
	}
	return words, false, nil
}

var (
	quotedText  = regexp.MustCompile(`(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"`)
	shellSyntax = regexp.MustCompile("[|&;<>()$`*?\n]|(^|[ =])~")
)

func needsShell(line string) bool {
	return shellSyntax.MatchString(quotedText.ReplaceAllStringFunc(strings.TrimSpace(line), func(quoted string) string {
		if quoted[0] == '"' && strings.ContainsAny(quoted, "$`") {
			return quoted // double quotes do not stop these
		}
		return "literal"
	}))
}
