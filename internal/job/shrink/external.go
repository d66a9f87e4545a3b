package shrink

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/harness/proc"
	"github.com/jitstress/jitstress/internal/program/build"
	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial/stdin"
)

const (
	questionFile    = "question.json"
	copyFolder      = "copy"
	scriptFile      = "interesting.sh"
	maxQuestionSize = 256 << 20
)

// storedQuestion is all that Ask needs.
type storedQuestion struct {
	Version  int         `json:"jitstress_question"`
	Spec     build.Spec  `json:"spec"`
	Setup    build.Setup `json:"setup"`
	Question Question    `json:"question"`
	// Files are the sources, of which a candidate may lack any.
	Files []flatFile  `json:"files"`
	Stdin *stdin.Kept `json:"stdin,omitempty"`
	// Footprint is where the original writes, if it was run confined.
	Footprint *harness.Footprint `json:"footprint,omitempty"`
}

// flatFile is a source file in a folder that has no others, since C-Vise takes none.
type flatFile struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// flatten gives each file a name of its own, with no folder.
func flatten(program source.Program) (flat source.Program, files []flatFile) {
	taken := map[string]bool{}
	for _, file := range program {
		name := path.Base(file.Path)
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%d-%s", n, path.Base(file.Path))
		}
		taken[strings.ToLower(name)] = true
		flat, files = append(flat, source.File{Path: name, Text: file.Text}), append(files, flatFile{name, file.Path})
	}
	return flat, files
}

// Handover is a program made ready for another reducer.
type Handover struct {
	// Folder has a copy of the sources to work on, and Files names them from there.
	Folder string   `json:"folder"`
	Files  []string `json:"files"`
	// Script exits with 0 if the sources in the current folder still have the bug.
	Script string `json:"script"`
}

// HandOver writes a copy of the sources, and a script that puts the question to
// a candidate by running "PROGRAM interesting".
func HandOver(ctx context.Context, job Job, program string) (Handover, error) {
	s, err := open(ctx, job)
	if err != nil {
		return Handover{}, err
	}
	defer s.close()
	if err := s.focus(ctx); err != nil {
		return Handover{}, err
	}
	flat, files := flatten(s.best)
	handover := Handover{Folder: filepath.Join(s.spec.Out, copyFolder), Script: filepath.Join(s.spec.Out, scriptFile)}
	for _, file := range flat {
		handover.Files = append(handover.Files, file.Path)
	}
	err = textfile.Refill(handover.Folder, func() error {
		_, err := flat.Write(handover.Folder)
		return err
	})
	if err != nil {
		return Handover{}, err
	}
	if err := s.project.KeepLibraries(s.spec.Out); err != nil {
		return Handover{}, err
	}
	stored := storedQuestion{Version: format.Question.Version, Spec: s.spec, Setup: s.project.Setup(), Question: s.question, Files: files}
	stored.Stdin, stored.Footprint = s.spec.Command.Stdin.Kept(), s.spec.Sandbox.Footprint()
	err = textfile.Write(filepath.Join(s.spec.Out, questionFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(stored) })
	if err != nil {
		return Handover{}, err
	}
	words := []string{program, "interesting", s.spec.Out}
	if job.Disposable {
		words = append(words, "--disposable")
	}
	return handover, textfile.Refill(handover.Script, func() error {
		return os.WriteFile(handover.Script, []byte("#!/bin/sh\nexec "+shell.Sh.Join(words...)+"\n"), 0o777)
	})
}

// Verdict is the answer to the question for one candidate.
type Verdict struct {
	Interesting bool `json:"interesting"`
	// Reason says why not.
	Reason string `json:"reason,omitempty"`
}

// Ask puts the question that HandOver stored in a folder to the sources in another.
func Ask(ctx context.Context, stored, candidate string, disposable bool) (Verdict, error) {
	question := filepath.Join(stored, questionFile)
	text, err := textfile.Read(question, maxQuestionSize)
	if err != nil {
		return Verdict{}, err
	}
	asked, err := parseQuestion(text)
	if err != nil {
		return Verdict{}, fmt.Errorf("%s: %w", question, err)
	}
	var program source.Program
	for _, file := range asked.Files {
		read, err := source.Read(candidate, []string{filepath.Join(candidate, file.Name)})
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return Verdict{}, err
		}
		program = append(program, source.File{Path: file.Path, Text: read[0].Text})
	}
	scratch, err := proc.NewSupervisor()
	if err != nil {
		return Verdict{}, err
	}
	defer func() { _ = scratch.Close() }()
	if !disposable {
		if asked.Spec.Sandbox, err = harness.NewSandbox(*cmp.Or(asked.Footprint, &harness.Footprint{})); err != nil {
			return Verdict{}, err
		}
	}
	// With no original to go by, a candidate is confined but may try to write anywhere.
	asked.Spec.Trusted = asked.Footprint == nil
	builder, err := build.Reopen(ctx, asked.Spec, asked.Setup)
	if err != nil {
		return Verdict{}, err
	}
	defer builder.Close()
	w := &workbench{dir: filepath.Join(scratch.Dir, programFolder), builder: builder, counts: &counts{}, sandbox: asked.Spec.Sandbox}
	if asked.Spec.Trusted {
		w.original = program.Digest()
	}
	defer w.close()
	// Another reducer may run many candidates at once, and cannot try one again.
	const slack = 2
	asked.Question.StressedSeconds *= slack
	asked.Question.ReferenceSeconds *= slack
	said, err := asked.Question.ask(ctx, w, program, 1)
	return Verdict{Interesting: said.next != nil, Reason: said.why}, err
}

func parseQuestion(text []byte) (stored storedQuestion, err error) {
	err = json.Unmarshal(text, &stored)
	if err := cmp.Or(format.Question.Check(stored.Version), err); err != nil {
		return stored, err
	}
	if stored.Version < 1 || len(stored.Spec.Command.Args) == 0 || stored.Question.Failure.Outcome == "" {
		return stored, errors.New("not a question that shrink wrote; write it again")
	}
	stored.Spec.Command.Stdin = stored.Stdin.Input()
	return stored, nil
}
