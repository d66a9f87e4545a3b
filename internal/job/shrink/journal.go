package shrink

import (
	"encoding/json"
	"slices"

	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/store"
)

const journalKind = "shrink"

type journal = store.Journal[origin, entry]

// origin is what a job started from.
type origin struct {
	Repro string `json:"repro"`
	Build string `json:"build,omitempty"`
	// Files has a digest of each source file.
	Files map[string]string `json:"files"`
}

func (o origin) Identity() store.Identity {
	identity := store.Identity{"the repro": o.Repro, "the build command": o.Build}
	for path, digest := range o.Files {
		identity["file "+path] = digest
	}
	return identity
}

// entry is one step of a job.
type entry struct {
	// Paths lists the files of a new best program, and Changed has those that differ from the last.
	Paths   []string       `json:"paths,omitempty"`
	Changed source.Program `json:"changed,omitempty"`
	// Question is there once the stress is narrowed, and lacks what a run tells.
	Question *Question `json:"question,omitempty"`
	Refused  []string  `json:"refused,omitempty"`
}

// openJournal restores the state of an earlier job in the same folder.
func (s *search) openJournal() error {
	repro, err := json.Marshal(s.job.Repro)
	if err != nil {
		return err
	}
	began := origin{Repro: store.Digest(string(repro)), Build: s.job.Build, Files: map[string]string{}}
	for _, file := range s.best {
		began.Files[file.Path] = store.Digest(file.Text)
	}
	folder := s.job.Store
	folder.Evidence = products
	s.journal, err = store.Open[origin, entry](folder, journalKind, began, nil)
	if err != nil {
		return err
	}
	for _, step := range s.journal.Stored {
		if step.Paths != nil {
			s.best = step.applyTo(s.best)
		}
		if step.Question != nil {
			s.question, s.focused = *step.Question, true
		}
		for _, digest := range step.Refused {
			s.refused[digest] = true
		}
	}
	return nil
}

func (e entry) applyTo(last source.Program) source.Program {
	texts := map[string]string{}
	for _, file := range slices.Concat(last, e.Changed) {
		texts[file.Path] = file.Text
	}
	program := make(source.Program, len(e.Paths))
	for i, path := range e.Paths {
		program[i] = source.File{Path: path, Text: texts[path]}
	}
	return program
}

// adopt makes a program the best so far.
func (s *search) adopt(program source.Program, question Question) error {
	var step entry
	if s.focused {
		stored := question
		stored.Expected = nil
		step.Question = &stored
	}
	known := map[source.File]bool{}
	for _, file := range s.best {
		known[file] = true
	}
	for _, file := range program {
		step.Paths = append(step.Paths, file.Path)
		if !known[file] {
			step.Changed = append(step.Changed, file)
		}
	}
	s.best, s.question, s.planned = program, question, nil
	s.show(s.stage)
	return s.journal.Append(step)
}

func (s *search) refuse(digests ...string) error {
	digests = slices.DeleteFunc(digests, func(digest string) bool { return s.refused[digest] })
	for _, digest := range digests {
		s.refused[digest] = true
	}
	if len(digests) == 0 {
		return nil
	}
	return s.journal.Append(entry{Refused: digests})
}
