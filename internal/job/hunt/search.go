package hunt

import (
	"context"
	"maps"
	"slices"

	"github.com/jitstress/jitstress/internal/kernel"
	"github.com/jitstress/jitstress/internal/program/host"
	"github.com/jitstress/jitstress/internal/trial"
)

// A round is one batch that has been run.
type round struct {
	Number uint64 `json:"number"`
	// Kernels counts them by template.
	Kernels  map[string]int `json:"kernels"`
	Suspects []suspect      `json:"suspects,omitempty"`
	Rejected []Doubt        `json:"rejected,omitempty"`
}

func (r round) size() (kernels int) {
	for _, count := range r.Kernels {
		kernels += count
	}
	return kernels
}

// A suspect is a kernel that failed in its batch.
type suspect struct {
	Kernel   kernel.Name   `json:"kernel"`
	Round    uint64        `json:"round"`
	Stage    string        `json:"stage"`
	Outcome  trial.Outcome `json:"outcome"`
	Features []string      `json:"features"`
	Size     int           `json:"size"`
}

// Reach counts a sample of a template's kernels, and those whose code changed
// in size when one of the optimisations that it is meant for was turned off.
type Reach struct {
	Template string `json:"template"`
	Sample   int    `json:"sample"`
	Reached  int    `json:"reached"`
}

// namesIn lists this shard's kernels of a round. Shards take whole rounds, unless there are too few for that.
func (h *hunter) namesIn(number uint64) (names []kernel.Name) {
	size := uint64(len(h.places))
	split := h.Kernels > 0 && h.Kernels < size*uint64(h.Shard.Count)
	for i, p := range h.places {
		name := kernel.Name{Template: p.template.Name, Seed: h.Seed, Number: number*uint64(p.template.Batch) + uint64(p.n)}
		ordinal, piece := number*size+uint64(i), number
		if split {
			piece = ordinal
		}
		if h.Only != nil && name == *h.Only || h.Only == nil && h.Shard.Owns(piece) && (h.Kernels == 0 || ordinal < h.Kernels) {
			names = append(names, name)
		}
	}
	return names
}

// claimRound returns the next round that has kernels left to run, or none.
func (h *hunter) claimRound() (number uint64, names []kernel.Name, first bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	last := (h.Kernels - 1) / uint64(len(h.places))
	if h.Only != nil {
		last = h.Only.Number / uint64(h.Templates[0].Batch)
		h.next = max(h.next, last)
	}
	for ; h.next <= last; h.next++ {
		if names = h.namesIn(h.next); len(names) > h.rounds[h.next].size() {
			number, first = h.next, h.reach == nil && h.Only == nil
			if h.next++; first {
				h.reach = []Reach{}
			}
			return number, names, first
		}
	}
	return 0, nil, false
}

// searchOne runs a round. A kernel that fails in one stage is left out of the later ones.
func (h *hunter) searchOne(ctx context.Context) (more bool, err error) {
	number, names, first := h.claimRound()
	if names == nil {
		return false, nil
	}
	r, kernels := round{Number: number, Kernels: map[string]int{}}, make([]*kernel.Kernel, len(names))
	for i, name := range names {
		if kernels[i], err = h.generate(name); err != nil {
			return false, err
		}
		r.Kernels[name.Template]++
	}
	batch, err := h.host.Compile(ctx, kernels)
	if err != nil {
		return false, err
	}
	defer batch.Close()
	for _, i := range slices.Sorted(maps.Keys(batch.Rejected)) {
		r.Rejected = append(r.Rejected, Doubt{Kernel: names[i], Reason: "the source compiler rejects it: " + batch.Rejected[i].Error()})
	}
	passing := batch.All()
	for _, setup := range h.host.Setups(h.Seed, number) {
		failures, err := batch.Run(ctx, setup, passing)
		if err != nil {
			return false, err
		}
		for _, i := range slices.Sorted(maps.Keys(failures)) {
			r.Suspects = append(r.Suspects, suspect{names[i], number, setup.Stage.Name, failures[i].Outcome, kernels[i].Features(), kernels[i].Size()})
			passing = slices.DeleteFunc(passing, func(other int) bool { return other == i })
		}
	}
	if err := h.record(entry{Round: &r}); err != nil || !first {
		return true, err
	}
	return true, h.measureReach(ctx, batch, names, passing)
}

func (h *hunter) measureReach(ctx context.Context, batch *host.Batch, names []kernel.Name, passing []int) error {
	const mostSampled = 30
	var all []Reach
	plain := host.Setup{Stage: h.host.Stages[0]}
	for _, t := range h.Templates {
		sample := slices.DeleteFunc(slices.Clone(passing), func(i int) bool { return names[i].Template != t.Name })
		sample = sample[:min(len(sample), mostSampled)]
		switches := h.host.Named(t.Reaches...)
		if len(switches) == 0 || len(sample) == 0 {
			continue
		}
		// A runtime that cannot list its code leaves reach unmeasured, and the hunt goes on.
		on, _ := batch.CodeSizes(ctx, plain, sample)
		off, _ := batch.CodeSizes(ctx, plain.With(switches...), sample)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		reach := Reach{Template: t.Name}
		for _, i := range sample {
			if on[i] > 0 && off[i] > 0 {
				reach.Sample++
				if on[i] != off[i] {
					reach.Reached++
				}
			}
		}
		if reach.Sample > 0 {
			all = append(all, reach)
		}
	}
	if all == nil {
		return nil
	}
	return h.record(entry{Reach: all})
}
