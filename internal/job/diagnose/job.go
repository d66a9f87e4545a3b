package diagnose

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/job/reduce"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// Files are what a diagnosis writes beside its journal.
var Files = []string{
	FileName, ReportName, trial.ReproName, confinedName, sweepFolder, othersFolder, differenceName,
	"bad-own.asm", "good-own.asm", "cures", "workaround", "bad.asm", "good.asm", "bad-compilation.xml", "directives.json",
}

// Job is a diagnosis to make or resume.
type Job struct {
	// Subject has no stress but what is forced, unless it is that of Repro.
	Subject *subject.Subject
	Repro   *trial.Repro
	Store   store.Folder
	Limits  lab.Limits
	// Also are other installations of the runtime.
	Also []string
	// ExitGiven says that the user chose the command's ExpectExit.
	ExitGiven bool
	// Progress is told what the job is doing, and Found each answer as it comes.
	Progress, Found func(string)
}

// session is one process's work on a job.
type session struct {
	job    Job
	search *reduce.Search
	result Diagnosis
	// swept counts the runs of the sweep, which has a journal of its own.
	swept store.Runs
	// judged holds the signatures of the failures that have a verdict.
	judged []string
	// chosen is the inquiry that the result is about, and current the one under way.
	chosen, current *inquiry
	// good is a run that shows what is expected.
	good *trial.Observation
	// code is the text of a small program, once it has been read.
	code []byte
}

// Run makes the diagnosis. One with a verdict is worth keeping even beside an error.
func (job Job) Run(ctx context.Context) (Diagnosis, error) {
	others, err := job.installations()
	if err != nil {
		return Diagnosis{}, err
	}
	dir, err := filepath.Abs(job.Store.Dir)
	if err != nil {
		return Diagnosis{}, err
	}
	job.Store.Evidence = filesOfEarlier(dir)
	runs, err := lab.Open(job.Store, Kind, job.asked(), job.Subject)
	if err != nil {
		return Diagnosis{}, err
	}
	runs.Limits = job.Limits
	s := &session{job: job, result: newDiagnosis(job.Store.Dir)}
	s.search, err = reduce.NewSearch(runs, job.Subject, dir)
	if err == nil {
		runs.Progress = func() { job.Progress(fmt.Sprintf("%s, run %d", s.search.Stage, total(s.count()))) }
		err = s.run(ctx, others)
	}
	return s.finish(errors.Join(err, runs.Close()))
}

// asked keeps the evidence of two failures out of one folder.
func (job Job) asked() store.Identity {
	options := job.Subject.Options
	asked := store.Identity{"forced modes": store.Digest(options.Force...), "forbidden modes": store.Digest(options.Forbid...)}
	if job.Repro != nil {
		stress, _ := json.Marshal(job.Repro.Stress) // which was read from JSON
		asked["repro"] = store.Digest(job.Repro.Signature, string(stress))
	}
	return asked
}

func filesOfEarlier(dir string) []string {
	logs, _ := fs.Glob(os.DirFS(dir), reduce.LogsPrefix+"*")
	return slices.Concat(Files, logs)
}

func (s *session) count() store.Runs {
	own := s.search.Lab.Runs()
	return store.Runs{FromJournal: own.FromJournal + s.swept.FromJournal, Made: own.Made + s.swept.Made}
}

func (s *session) run(ctx context.Context, others []installation) error {
	h := s.job.Subject.Harness
	s.result.Program = reduce.Line(h.Command)
	s.result.Host = Host{h.Command.Runtime, h.Runtime.Info().Version, thisSystem(), thisCPU(), s.search.Advice.Tracker}
	if err := s.findAndJudge(ctx); err != nil || s.chosen == nil {
		return err
	}
	if err := s.gatherEvidence(ctx); err != nil || s.chosen.Verdict == NotTheJIT {
		return err
	}
	if err := s.checkVersions(ctx, others); err != nil {
		return err
	}
	return s.findWorkaround(ctx)
}

// finish turns an early stop into a part of the result.
func (s *session) finish(err error) (Diagnosis, error) {
	if s.search == nil {
		return Diagnosis{}, err
	}
	if s.chosen == nil && s.current != nil {
		s.chosen = s.current
	}
	if s.chosen != nil {
		err = errors.Join(err, s.describe(s.chosen))
	}
	d := s.result
	d.Runs = s.count()
	d.Count = total(d.Runs)
	if len(d.Failures) < 2 {
		d.Failures = nil
	}
	d.Stopped = reduce.StoppedEarly(err)
	switch {
	case d.Stopped != "" && d.Verdict == "":
		d.Judgement = Judgement{Unknown, "The job stopped before it had a verdict: " + d.Stopped + ".", "Repeat the command to go on."}
		return d, nil
	case d.Stopped != "":
		return d, nil
	case err != nil && d.Signature != "" && d.Verdict == "":
		d.Judgement = Judgement{Verdict: Unknown, Reason: "The job could not be finished."}
	}
	if err != nil {
		d.Stopped = err.Error()
	}
	return d, err
}

// describe puts into the result what an inquiry has found so far.
func (s *session) describe(q *inquiry) error {
	d, p := &s.result, q.pinned
	d.Judgement, d.Signature, d.TestCase, d.Tests = q.Judgement, q.failing.Signature, q.failing.TestCase, q.failing.Command.Tests
	d.Rate, d.CuresTried = q.failing.Tally, q.curesTried
	if q.triggered {
		d.Trigger, d.Settings = append(d.Trigger, q.trigger()...), reduce.SettingsOf(q.failing.Stress)
	}
	d.Notes = slices.Concat(d.Notes, q.notes, p.Notes)
	if q.Verdict != NotTheJIT {
		d.Methods, d.Inlined, d.Cures = append(d.Methods, p.Methods...), append(d.Inlined, p.Inlined...), append(d.Cures, p.Cures...)
		d.Tiers, d.MethodBasis = p.Tiers, q.methodBasis()
	}
	if p.Plain != nil {
		d.Command = reduce.Line(p.Plain.Command)
	}
	d.Repro = filepath.Join(s.job.Store.Dir, trial.ReproName)
	if err := s.search.Write(q.failing, d.Repro); err != nil {
		d.Repro = ""
		return err
	}
	confined := filepath.Join(s.search.Dir, confinedName)
	if p.Confined == nil || q.Verdict == NotTheJIT {
		_ = textfile.Remove(confined) // of an earlier diagnosis
		return nil
	}
	s.addEvidence(confined, "the failure with only the faulty methods compiled, for jitstress replay")
	return s.search.Write(*p.Confined, confined)
}

func total(runs store.Runs) int { return runs.FromJournal + runs.Made }
