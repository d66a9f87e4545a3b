package shrink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/program/regression"
	"github.com/jitstress/jitstress/internal/trial"
)

// writeTest writes the result as a regression test, if that fails under the
// plain command's settings and passes on the reference. Otherwise it notes why not.
func (s *search) writeTest(ctx context.Context, final *workbench, plain trial.Command, result *Result) error {
	dir := filepath.Join(s.job.Store.Dir, testFolder)
	if s.project.Language == nil {
		return nil
	}
	draft, err := s.draftTest(ctx, final, plain, result.Signature)
	if err == nil {
		err = s.tryTest(ctx, draft, final.product.Command, plain)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		s.notes = append(s.notes, "there is no regression test, because "+refused.why)
		return nil
	}
	if err != nil {
		return err
	}
	paths, err := draft.Files.Write(dir)
	if err != nil {
		return err
	}
	result.Test = paths[0]
	if draft.Command != nil {
		result.TestCommand = draft.Command(paths[0])
	}
	return nil
}

func (s *search) draftTest(ctx context.Context, final *workbench, plain trial.Command, signature string) (regression.Draft, error) {
	q := &s.question
	c := regression.Case{
		Summary:   fmt.Sprintf("Fails on %s (%s)", final.harness.Runtime.Info().Version, signature),
		Arguments: final.product.Arguments, ExitCode: plain.ExpectExit, Runs: s.triesToShow(), ChecksOutput: q.isWrongAnswer(),
	}
	if c.ChecksOutput {
		seen, err := final.run(ctx, q.Reference, s.firstTimeout())
		if err != nil {
			return regression.Draft{}, err
		}
		if seen.Stdout.Tail != "" {
			return regression.Draft{}, &refusal{why: "the right output is too long to quote"}
		}
		c.Output = strings.ReplaceAll(seen.Stdout.Head, "\r\n", "\n")
	}
	built := regression.Built{
		Language: s.project.Language, Program: s.best, Product: final.product, Failing: plain,
		Dir: final.dir, OptionsDir: filepath.Join(s.spec.Out, optionsFolder),
	}
	draft, err := built.Draft(ctx, c)
	if errors.Is(err, regression.ErrNeedsOtherCode) {
		err = &refusal{why: err.Error()}
	}
	return draft, err
}

func (s *search) tryTest(ctx context.Context, draft regression.Draft, unstressed, plain trial.Command) error {
	dir := filepath.Join(s.scratch.Dir, testFolder)
	_, err := s.project.Build(ctx, draft.Runnable, dir)
	if broken, ok := errors.AsType[*compiler.RejectedError](err); ok {
		return &refusal{why: "it did not compile: " + broken.Said}
	}
	if err != nil {
		return err
	}
	// A test says by its exit code alone whether it passed.
	bare := func(command trial.Command) trial.Command {
		return draft.Start(trial.Command{Args: command.Args, Env: command.Env, Dir: command.Dir, Stdin: command.Stdin, Runtime: command.Runtime, Profile: command.Profile}, dir)
	}
	passed, err := s.shows(ctx, bare(unstressed), s.question.Reference, 1, func(seen trial.Observation) bool { return seen.Outcome == trial.Pass })
	if err != nil || !passed {
		return cmp.Or(err, error(&refusal{why: "it did not pass on the reference"}))
	}
	failed, err := s.shows(ctx, bare(plain), trial.Stress{}, s.triesToShow(), func(seen trial.Observation) bool { return seen.Outcome != trial.Pass })
	if err != nil || !failed {
		return cmp.Or(err, error(&refusal{why: "the failure did not show in that form"}))
	}
	return nil
}
