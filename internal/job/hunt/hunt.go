// Package hunt looks for miscompiles in generated kernels.
//
// It takes turns at two things. Searching runs batches of kernels, one for each round, and
// keeps those that fail as suspects. Triage reduces suspects, names the bug that each shows,
// and makes a finding of the first with each name. A finding is a standalone program
// that was seen to fail by its plain command, and to pass with the optimiser off.
package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jitstress/jitstress/internal/kernel"
	"github.com/jitstress/jitstress/internal/known"
	"github.com/jitstress/jitstress/internal/program/host"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	// Kind is the job's name in its journal.
	Kind = "hunt"
	// longestTurn is how long searching goes on before its suspects are looked at.
	longestTurn = 30 * time.Second
	// shortestTurn is not worth starting.
	shortestTurn = 2 * time.Second
)

// A Job is a hunt on one runtime. It ends with its budget or its kernels, whichever are set.
type Job struct {
	// Command is the runtime and its flags. Against, if set, is another on which findings are tried.
	Command trial.Command
	Against string
	Known   known.List

	Templates []*kernel.Template
	Seed      uint64
	// Kernels counts those of all shards. Only, if set, is the one kernel to run.
	Kernels uint64
	Only    *kernel.Name
	Budget  time.Duration
	Shard   store.Shard

	Store store.Folder
	Jobs  int
	// Progress is told the result so far, and Found each new finding.
	Progress func(kernels, suspects, findings int)
	Found    func(Finding)
}

// plan is the first line of the journal.
type plan struct {
	store.Shard
	Facts store.Identity `json:"facts"`
}

func (p plan) Identity() store.Identity { return p.Facts }

// An entry is a line of the journal, with one of its fields set.
type entry struct {
	Round   *round   `json:"round,omitempty"`
	Reach   []Reach  `json:"reach,omitempty"`
	Verdict *verdict `json:"verdict,omitempty"`
}

// hunter is a hunt that is under way.
type hunter struct {
	Job
	host    *host.Host
	journal *store.Journal[plan, entry]
	// places are the kernels of round 0, mixed so that the first few are of all templates.
	places []place

	mu       sync.Mutex
	next     uint64 // the round to search
	rounds   map[uint64]round
	reach    []Reach
	verdicts []verdict
	waiting  []suspect

	delivering sync.Mutex
}

// Run hunts, or goes on with the hunt that the folder has.
func (job Job) Run(ctx context.Context) (Result, error) {
	end := time.Now().Add(job.Budget)
	h := &hunter{Job: job, places: mix(job.Templates), rounds: map[uint64]round{}}
	var err error
	if h.host, err = host.Open(ctx, job.Command, job.Jobs); err != nil {
		return Result{}, err
	}
	defer h.host.Close()
	var against *host.Host
	if job.Against != "" {
		if against, err = h.host.Elsewhere(ctx, job.Against); err != nil {
			return Result{}, fmt.Errorf("--against: %w", err)
		}
		defer against.Close()
	}
	job.Store.Evidence = []string{findingsFolder, doubtsFolder}
	if h.journal, err = store.Open[plan, entry](job.Store, Kind, plan{job.Shard, h.identity()}, nil); err != nil {
		return Result{}, err
	}
	for _, stored := range h.journal.Stored {
		h.take(stored)
	}
	err = errors.Join(h.hunt(ctx, end), h.journal.Close())
	if err != nil {
		return Result{}, err
	}
	return h.result(ctx, against)
}

func (h *hunter) identity() store.Identity {
	id := store.Identity{
		"seed": strconv.FormatUint(h.Seed, 10), "runtime": h.Command.Runtime + " " + h.host.Version,
		"flags": store.Digest(slices.Concat(h.Command.Env, h.Command.Args[1:])...), "built-in templates": kernel.Edition(),
	}
	for _, t := range h.Templates {
		id["template "+t.Name] = store.Digest(t.Text)
	}
	if h.Only != nil {
		id["kernel"] = h.Only.String()
	}
	return id
}

func (h *hunter) hunt(whole context.Context, end time.Time) error {
	ctx, left := whole, func() time.Duration { return 2 * longestTurn }
	if h.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(whole, end)
		defer cancel()
		left = func() time.Duration { return time.Until(end) }
	}
	for first := true; first || left() > shortestTurn; first = false {
		turn := min(longestTurn, left()/2)
		exhausted, err := h.inParallel(ctx, turn, h.searchOne)
		if err == nil {
			_, err = h.inParallel(ctx, turn, h.triageSome)
		}
		switch {
		case ctx.Err() != nil:
			return whole.Err()
		case err != nil || exhausted && len(h.waiting) == 0:
			return err
		}
	}
	return nil
}

// inParallel repeats a step on every core for some time, or until it has no more to do, and reports which.
func (h *hunter) inParallel(ctx context.Context, turn time.Duration, step func(context.Context) (more bool, err error)) (exhausted bool, err error) {
	group, ctx := errgroup.WithContext(ctx)
	var once sync.Once
	end := time.Now().Add(turn)
	for range h.Jobs {
		group.Go(func() error {
			for {
				more, err := step(ctx)
				if !more {
					once.Do(func() { exhausted = true })
				}
				if err != nil || !more || time.Now().After(end) {
					return err
				}
			}
		})
	}
	err = group.Wait()
	return exhausted, err
}

// record stores an entry, and takes it in.
func (h *hunter) record(e entry) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.take(e)
	if h.Progress != nil {
		result := h.tally()
		h.Progress(result.Kernels, result.Failing, len(result.Findings))
	}
	return h.journal.Append(e)
}

func (h *hunter) take(e entry) {
	switch {
	case e.Round != nil:
		earlier := h.rounds[e.Round.Number].Suspects
		h.rounds[e.Round.Number] = *e.Round
		for _, s := range e.Round.Suspects {
			if !slices.ContainsFunc(earlier, func(other suspect) bool { return other.Kernel == s.Kernel }) {
				h.waiting = append(h.waiting, s)
			}
		}
	case e.Verdict != nil:
		h.verdicts = append(h.verdicts, *e.Verdict)
		h.waiting = slices.DeleteFunc(h.waiting, func(s suspect) bool { return s.Kernel == e.Verdict.Kernel })
	default:
		h.reach = e.Reach
	}
}

func (h *hunter) generate(name kernel.Name) (*kernel.Kernel, error) {
	i := slices.IndexFunc(h.Templates, func(t *kernel.Template) bool { return t.Name == name.Template })
	if i < 0 {
		return nil, fmt.Errorf("there is no template %s; give its file with --template", name.Template)
	}
	return h.Templates[i].Generate(h.host.Dialect, name.Seed, name.Number)
}

// A place is the nth kernel of a template in any round.
type place struct {
	template *kernel.Template
	n        int
}

func mix(templates []*kernel.Template) (places []place) {
	for _, t := range templates {
		for n := range t.Batch {
			places = append(places, place{t, n})
		}
	}
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(a.n*b.template.Batch-b.n*a.template.Batch, strings.Compare(a.template.Name, b.template.Name))
	})
	return places
}
