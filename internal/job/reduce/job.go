// Package reduce cuts a repro down to the pairs that its failure needs, or finds what
// cures a program that fails with no stress. The searches are those of package isolate.
package reduce

import (
	"context"
	"errors"
	"os"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/isolate"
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
	Dir     string
	Restart bool
	Lab     lab.Options
}

// Run makes the reduction. A finding with a signature is worth keeping even beside an error.
func (job Job) Run(ctx context.Context) (found Finding, err error) {
	_, absent := os.Stat(job.Dir)
	request, h := job.Subject.Request, job.Subject.Harness
	folder := store.Folder{
		Dir:     lab.FolderFor(job.Dir, job.Repro, h.Command, h.Runtime.Info().Settings, request.Stress.Rules, request.Stress.Seed, request.Timeout),
		Restart: job.Restart,
	}
	journal, err := lab.OpenJournal(folder, Kind, nil, job.Subject)
	if err != nil {
		return Finding{}, err
	}
	oracle := lab.New(job.Subject, job.Lab, journal)
	s, err := isolate.New(oracle, job.Dir)
	switch {
	case err != nil:
	case job.Repro == nil:
		found, err = cure(ctx, s)
	default:
		found, err = reduce(ctx, s, *job.Repro)
	}
	found.Runs = oracle.Runs()
	found.Count, err = found.Total(), errors.Join(err, oracle.Close())
	if isDeadEnd(err) || found.Count == 0 {
		lab.Discard(folder)
		if absent != nil {
			_ = os.Remove(job.Dir)
		}
	}
	return found, err
}

// isDeadEnd reports a search that ran to its end and has no culprit.
func isDeadEnd(err error) bool {
	_, gone := errors.AsType[*isolate.NotRecurringError](err)
	_, anyway := errors.AsType[*isolate.FailsAnywayError](err)
	_, incurable := errors.AsType[*isolate.NoCureError](err)
	return gone || anyway || incurable || errors.Is(err, isolate.ErrPasses)
}
