package shrink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/program/regression"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// draftTest is a regression test that has yet to be tried.
type draftTest struct {
	regression.Test
	// runnable is the test as a program, and start makes a command of the result's into one that runs it.
	runnable source.Program
	start    func(command trial.Command, dir string) trial.Command
	// command runs it in upstream's harness, given its path.
	command func(path string) string
}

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
	if draft.command != nil {
		result.TestCommand = draft.command(paths[0])
	}
	return nil
}

func (s *search) draftTest(ctx context.Context, final *workbench, plain trial.Command, signature string) (draftTest, error) {
	q := &s.question
	c := regression.Case{
		Summary:   fmt.Sprintf("Fails on %s (%s)", final.harness.Runtime.Info().Version, signature),
		Arguments: final.product.Arguments, ExitCode: plain.ExpectExit, Runs: s.triesToShow(), ChecksOutput: q.isWrongAnswer(),
	}
	if c.ChecksOutput {
		seen, err := final.run(ctx, q.Reference, s.firstTimeout())
		if err != nil {
			return draftTest{}, err
		}
		if seen.Stdout.Tail != "" {
			return draftTest{}, &refusal{why: "the right output is too long to quote"}
		}
		c.Output = strings.ReplaceAll(seen.Stdout.Head, "\r\n", "\n")
	}
	if s.project.Language.Extension == ".java" {
		return s.draftJTReg(final, plain, c)
	}
	c.Env = plain.Env
	library, err := s.project.Language.Compiler.AsLibrary(ctx, s.best)
	if err != nil {
		return draftTest{}, err
	}
	test := regression.XUnit(s.best, library, c)
	return draftTest{
		Test: test, runnable: append(slices.Clone(test.Files[:len(s.best)]), regression.XUnitRunner(test)),
		start: func(command trial.Command, dir string) trial.Command {
			command.Args = moved(command.Args, final.dir, dir)
			return command
		},
	}, nil
}

func (s *search) draftJTReg(final *workbench, plain trial.Command, c regression.Case) (draftTest, error) {
	if final.product.Main == "" || len(s.project.Language.Compiler.Libraries) > 0 {
		return draftTest{}, &refusal{why: "the result does not run without other code"}
	}
	// The builder ends a command with -cp, its folder, the main class and the arguments.
	tail := 3 + len(c.Arguments)
	options := filepath.Join(s.spec.Out, optionsFolder)
	c.Options = moved(plain.Args[1:len(plain.Args)-tail], options, "${test.src}")
	test := regression.JTReg(s.best, final.product.Main, c)
	draft := draftTest{Test: test, runnable: test.Files}
	written, _ := filepath.Glob(filepath.Join(options, "*"))
	files, err := source.Read(options, written)
	if err != nil {
		return draftTest{}, err
	}
	draft.Files = slices.Concat(test.Files, files, source.Program{regression.JTRegRoot})
	draft.start = func(command trial.Command, dir string) trial.Command {
		command.Args = slices.Concat(command.Args[:len(command.Args)-tail], []string{"-cp", dir, test.Name})
		return command
	}
	java, err := engine.LookPath(plain)
	draft.command = func(path string) string {
		return shell.Join("jtreg", "-jdk:"+filepath.Dir(filepath.Dir(resolved(java))), path)
	}
	return draft, err
}

// moved points the words that name one folder to another.
func moved(words []string, from, to string) []string {
	changed := make([]string, len(words))
	for i, word := range words {
		changed[i] = strings.ReplaceAll(word, from, to)
	}
	return changed
}

func (s *search) tryTest(ctx context.Context, draft draftTest, unstressed, plain trial.Command) error {
	dir := filepath.Join(s.scratch.Dir, testFolder)
	_, err := s.project.Build(ctx, draft.runnable, dir)
	if broken, ok := errors.AsType[*compiler.RejectedError](err); ok {
		return &refusal{why: "it did not compile: " + broken.Said}
	}
	if err != nil {
		return err
	}
	// A test says by its exit code alone whether it passed.
	bare := func(command trial.Command) trial.Command {
		return draft.start(trial.Command{Args: command.Args, Env: command.Env, Dir: command.Dir, Stdin: command.Stdin, Runtime: command.Runtime}, dir)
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
