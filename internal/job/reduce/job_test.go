package reduce_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/job/reduce"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

// A program is a shell script whose modes are variables, and which counts its runs.
type program struct {
	*testing.T
	dir string
}

const modes = `
[[mode]]
name = "A"
weight = 50
env = { A = "1" }
[[mode]]
name = "B"
weight = 50
env = { B = "1" }
[[mode]]
name = "C"
weight = 50
env = { C = "1" }
[[mode]]
name = "NoEarlyPass"
weight = 0
cure = true
enables = ["NoLatePass"]
env = { NO_EARLY = "1" }
[[mode]]
name = "NoOtherPass"
weight = 0
cure = true
enables = ["A", "C"]
env = { NO_OTHER = "1" }
[[mode]]
name = "NoLatePass"
weight = 0
cure = true
env = { NO_LATE = "1" }
`

func newProgram(t *testing.T, script string) program {
	testenv.Program(t, "sh")
	p := program{t, t.TempDir()}
	p.write("modes.toml", strings.ReplaceAll(modes, "[[mode]]", "[[mode]]\nscope = \"process\""))
	p.rewrite(script)
	return p
}

func (p program) write(name, text string) {
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666); err != nil {
		p.Fatal(err)
	}
}

func (p program) rewrite(script string) { p.write("app.sh", "echo >> runs\n"+script+"\n") }

func (p program) runs() int {
	counted, _ := os.ReadFile(filepath.Join(p.dir, "runs"))
	return len(counted)
}

// job reduces a failure under A, B and C, or with cure looks for a cure.
func (p program) job(cure bool) reduce.Job {
	command := trial.Command{Args: []string{"sh", "app.sh"}, Dir: p.dir, Runtime: subject.Generic}
	options := subject.Options{Modes: filepath.Join(p.dir, "modes.toml"), NoStress: true}
	job := reduce.Job{Dir: filepath.Join(p.dir, "out")}
	listed, err := options.Catalog(trial.Command{Runtime: subject.Generic})
	if err != nil {
		p.Fatal(err)
	}
	if cure {
		job.Subject, err = subject.Open(p.Context(), command, options)
	} else {
		stress := trial.Stress{Modes: listed.Modes}.Only([]selection.Pair{{Mode: "A"}, {Mode: "B"}, {Mode: "C"}})
		job.Repro = &trial.Repro{Failure: trial.Failure{Outcome: trial.Fail, Cause: "exit code 1"}, Command: command, Stress: stress}
		job.Subject, err = subject.OpenRepro(p.Context(), *job.Repro, options)
	}
	if err != nil {
		p.Fatal(err)
	}
	p.Cleanup(job.Subject.Close)
	return job
}

const failsUnderB = `[ -z "$B" ]`

func TestAReductionRepeatsNoRunWhereverItIsStopped(t *testing.T) {
	whole, err := newProgram(t, failsUnderB).job(false).Run(t.Context())
	if want := []selection.Pair{{Mode: "B"}}; err != nil || !whole.Minimal || !slices.Equal(whole.Culprits, want) || whole.Control.Trials < 3 {
		t.Fatalf("got %+v and %v", whole, err)
	}
	p := newProgram(t, failsUnderB)
	job := p.job(false)
	for stop := 1; stop < whole.Count; stop++ {
		ctx, cancel := context.WithCancel(t.Context())
		job.Lab.Progress = func(_ string, runs int) {
			if runs == stop {
				cancel()
			}
		}
		found, err := job.Run(ctx)
		cancel()
		if err != nil || found.Runs != (store.Runs{FromJournal: stop - 1, Made: 1}) || p.runs() != stop {
			t.Fatalf("stopped at %d: %+v after %d runs in all, and %v", stop, found.Runs, p.runs(), err)
		}
	}
	job.Lab.Progress = nil
	for range 2 {
		found, err := job.Run(t.Context())
		if err != nil || !slices.Equal(found.Culprits, whole.Culprits) || !found.Minimal || p.runs() != whole.Count {
			t.Errorf("resumed: %+v after %d runs in all, and %v; want %d runs", found, p.runs(), err, whole.Count)
		}
	}
}

func TestOnlyAChangedProgramIsRefused(t *testing.T) {
	p := newProgram(t, failsUnderB)
	job := p.job(false)
	for _, job.Lab.Deterministic = range []bool{false, true} {
		if _, err := job.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	p.rewrite(`[ -z "$C" ]`)
	_, err := job.Run(t.Context())
	if changed, ok := errors.AsType[*store.ChangedError](err); !ok || !slices.Equal(changed.Changes, []string{"file app.sh"}) {
		t.Fatalf("got %v", err)
	}
	job.Restart = true
	if found, err := job.Run(t.Context()); err != nil || found.Culprits[0].Mode != "C" || found.FromJournal != 0 {
		t.Errorf("after a restart: %+v and %v", found, err)
	}
}

func TestADeadEndIsNotKept(t *testing.T) {
	p := newProgram(t, `[ -z "$B" ] || [ ! -f input ]`)
	job := p.job(false)
	job.Lab.Deterministic = true
	if _, err := job.Run(t.Context()); !errors.As(err, new(*isolate.NotRecurringError)) {
		t.Fatalf("got %v", err)
	}
	p.write("input", "")
	if found, err := job.Run(t.Context()); err != nil || !found.Minimal {
		t.Errorf("with its input: %+v and %v", found, err)
	}
}

func TestAFailureThatIgnoresItsStressHasNoCulprit(t *testing.T) {
	// The last fails too seldom for the search to see it, and then with no stress.
	for _, script := range []string{"false", `[ $(($(wc -l < runs) % 3)) != 0 ]`, `[ $(wc -l < runs) != 60 ]`} {
		found, err := newProgram(t, script).job(false).Run(t.Context())
		if !errors.As(err, new(*isolate.FailsAnywayError)) || len(found.Culprits) > 0 {
			t.Errorf("%s: got %v and %v", script, found.Culprits, err)
		}
	}
}

func TestABudgetEndsTheRunUnderWay(t *testing.T) {
	job := newProgram(t, "sleep 3600").job(false)
	job.Lab = lab.Options{Deadline: time.Now().Add(100 * time.Millisecond)}
	found, err := job.Run(t.Context())
	if err != nil || found.Minimal || len(found.Notes) != 1 || !strings.Contains(found.Notes[0], "time budget") {
		t.Errorf("got %+v and %v", found, err)
	}
}

func TestAPassComesBeforeOneThatEnablesIt(t *testing.T) {
	found, err := newProgram(t, `[ -n "$NO_EARLY$NO_LATE" ]`).job(true).Run(t.Context())
	if diff := cmp.Diff([]selection.Pair{{Mode: "NoLatePass"}, {Mode: "NoEarlyPass"}}, found.Culprits); diff != "" || err != nil {
		t.Errorf("%v; culprits (-want +got):\n%s", err, diff)
	}
	if !strings.HasSuffix(found.Command, "NO_LATE=1 sh app.sh") || !found.Minimal {
		t.Errorf("the workaround is %q, and minimal is %v", found.Command, found.Minimal)
	}
}

func TestALuckyPassDoesNotMoveTheRealCures(t *testing.T) {
	p := newProgram(t, `[ -n "$NO_EARLY$NO_OTHER" ] || { [ -n "$NO_LATE" ] && mkdir lucky; }`)
	found, err := p.job(true).Run(t.Context())
	if diff := cmp.Diff([]selection.Pair{{Mode: "NoEarlyPass"}, {Mode: "NoOtherPass"}}, found.Culprits); diff != "" || err != nil {
		t.Errorf("%v; culprits (-want +got):\n%s", err, diff)
	}
}

func TestAFlakyTargetHasNoCure(t *testing.T) {
	found, err := newProgram(t, `[ $(($(wc -l < runs) % 3)) != 0 ]`).job(true).Run(t.Context())
	if !errors.As(err, new(*isolate.NoCureError)) {
		t.Errorf("got %v and %v", found.Culprits, err)
	}
}
