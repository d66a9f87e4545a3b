package reduce

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

// Job is a reduction to make or resume.
type Job struct {
	Subject *subject.Subject
	// Repro is the failure to reduce. With none, the job looks for a cure.
	Repro *trial.Repro
	// Dir takes the journal, in a folder of its own, and any file that the result names.
	Dir           string
	Restart       bool
	Limits        lab.Limits
	Deterministic bool
	Progress      func(stage string, runs int) // may be nil
}

// Run makes the reduction. A finding with a signature is worth keeping even beside an error.
func (job Job) Run(ctx context.Context) (Finding, error) {
	dir, err := filepath.Abs(job.Dir)
	if err != nil {
		return Finding{}, err
	}
	_, absent := os.Stat(dir)
	folder := store.Folder{Dir: filepath.Join(job.Dir, job.journalFolder()), Restart: job.Restart}
	runs, err := lab.Open(folder, Kind, nil, job.Subject)
	if err != nil {
		return Finding{}, err
	}
	runs.Limits = job.Limits
	found, err := job.search(ctx, runs, dir)
	found.Count, found.Runs = runs.Count(), runs.Runs()
	err = errors.Join(err, runs.Close())
	if isDeadEnd(err) || found.Count == 0 {
		// What the user mends next may be nothing that an identity holds, such as an input file.
		_ = os.Remove(filepath.Join(folder.Dir, store.FileName))
		_ = os.Remove(folder.Dir)
		if absent != nil {
			_ = os.Remove(dir)
		}
	}
	return found, err
}

func (job Job) search(ctx context.Context, runs *lab.Lab, dir string) (Finding, error) {
	s, err := NewSearch(runs, job.Subject, dir)
	if err != nil {
		return Finding{}, err
	}
	s.Deterministic = job.Deterministic
	if job.Progress != nil {
		runs.Progress = func() { job.Progress(s.Stage, runs.Count()) }
	}
	if job.Repro == nil {
		return s.Cure(ctx)
	}
	return s.Reduce(ctx, *job.Repro)
}

// journalFolder is named after what is asked, so that reductions can share a folder.
func (job Job) journalFolder() string {
	request, h := job.Subject.Request, job.Subject.Harness
	return "journal-" + shortDigest([]any{job.Repro, h.Command, h.Runtime.Info().Settings, request.Stress.Rules, request.Stress.Seed, request.Timeout})
}

// shortDigest stands for plain data in the name of a file.
func shortDigest[T any](value T) string {
	encoded, _ := json.Marshal(value)
	return strings.TrimLeft(store.Digest(string(encoded)), "#")[:8]
}

// isDeadEnd reports a search that ran to its end and has no culprit.
func isDeadEnd(err error) bool {
	_, gone := errors.AsType[*NotRecurringError](err)
	_, anyway := errors.AsType[*FailsAnywayError](err)
	_, incurable := errors.AsType[*NoCureError](err)
	return gone || anyway || incurable || errors.Is(err, ErrPasses)
}
