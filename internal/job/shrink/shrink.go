// Package shrink cuts a failing program's sources down while the same bug remains.
//
// # The question
//
// A candidate is kept if it compiles, fails twice in the repro's way under the
// stress, and runs correctly on the reference, which is the same program with the
// optimiser off. A wrong answer is judged against the candidate's own reference
// output, which a second run must repeat. The failing side runs first, since most
// candidates end there. See [Question].
//
// # Before the first cut
//
// The stress is narrowed, and the optimiser is confined to the methods that the
// failure needs. That makes runs cheap, tells which methods must stay, and
// keeps the search from drifting to a bug in another method.
//
// # The search
//
// Passes go from large cuts to small, and start again from the top when a later
// one gains something. A pass tries its cuts in chunks, and halves a chunk that
// is refused. Package source sweeps away whatever a cut leaves unused, and rules
// out without a run the cuts that cannot work. When no pass gains, the search
// tries earlier compilation in place of warm-up, and then other stress seeds.
//
// After each round the best program is run again. If its failure has become
// rare, candidates get more tries; if it is gone, the round is undone.
package shrink

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jitstress/jitstress/internal/program/source"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// Job is one program to shrink.
type Job struct {
	Repro trial.Repro
	// Sources are files and folders, which are only read.
	Sources []string
	// Build is a shell command that builds them. With one, cuts go by file and line.
	Build string
	// Compiler is a javac, or the dotnet of an SDK, to try before the usual places.
	Compiler string
	// Modes names the catalog that has the reference. The default is the runtime's own.
	Modes string
	// Store is the folder for the results and for the journal that resumes the job.
	Store store.Folder
	// Budget, if set, is the time after which the best program so far is delivered.
	// The first check of the sources and the last of the result always finish.
	Budget time.Duration
	// Jobs is how many candidates are tried at once.
	Jobs int
	// Disposable says that nothing on this machine needs protecting, so candidates are not confined.
	Disposable bool
	// Progress and Note may be nil.
	Progress func(Progress)
	Note     func(string)
}

// Progress is the state of a job.
type Progress struct {
	Stage                    string
	Lines, Files, Candidates int
}

// Result is a shrunk program.
type Result struct {
	Sources     []string `json:"sources"`
	LinesBefore int      `json:"lines_before"`
	LinesAfter  int      `json:"lines_after"`
	Repro       string   `json:"repro"`
	Signature   string   `json:"signature"`
	// Complete says that no cut is left to try.
	Complete bool `json:"complete"`
	// Failures of Trials runs of the repro failed.
	Failures int `json:"failures"`
	Trials   int `json:"trials"`
	// Reference names the mode under which the program runs correctly.
	Reference string `json:"reference"`
	// Command shows the failure without jitstress, and was seen to.
	Command string `json:"command,omitempty"`
	// Test is a regression test in upstream's form. It was seen to fail, and to pass on the reference.
	Test string `json:"test,omitempty"`
	// TestCommand runs that test, where it can run outside upstream's tree.
	TestCommand string `json:"test_command,omitempty"`
	// Candidates and Runs count the programs built and the processes run, since the job was last resumed.
	Candidates int      `json:"candidates"`
	Runs       int      `json:"runs"`
	Notes      []string `json:"notes,omitempty"`

	// Program is the text of Sources.
	Program source.Program `json:"-"`
}

// Run shrinks a program, or goes on with that. After an interruption, the best
// sources so far are in the folder for results.
func Run(ctx context.Context, job Job) (Result, error) {
	start := time.Now()
	s, err := open(ctx, job)
	if err != nil {
		return Result{}, err
	}
	defer s.close()

	cutting := ctx
	if job.Budget > 0 {
		var cancel context.CancelFunc
		cutting, cancel = context.WithDeadline(ctx, start.Add(job.Budget-min(job.Budget/3, s.timeToDeliver())))
		defer cancel()
	}
	err = s.focus(cutting)
	if err == nil {
		err = s.shrink(cutting)
	}
	if ctx.Err() != nil || err != nil && cutting.Err() == nil {
		_, saveErr := s.writeSources()
		return Result{}, errors.Join(err, saveErr, ctx.Err())
	}
	return s.deliver(ctx, err == nil)
}

// checkOut refuses a folder for results in which a file of the user's would be replaced.
func checkOut(out string, sources []string) error {
	for _, path := range sources {
		if source.Within(textfile.Physical(out), textfile.Physical(path)) {
			return fmt.Errorf("the sources in %s lie in the folder for results, and are never written to; choose another folder", path)
		}
	}
	if kind, _ := store.Kind(out); kind == journalKind {
		return nil
	}
	for _, name := range products {
		if _, err := os.Lstat(filepath.Join(out, name)); err == nil {
			return fmt.Errorf("%s would be replaced, and is not from an earlier shrink; choose another folder for results", filepath.Join(out, name))
		}
	}
	return nil
}
