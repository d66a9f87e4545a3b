package main

import (
	"math/rand/v2"
	"slices"
)

// items is the number of changes that a simulated target has.
const items = 10_000

// A bug makes a target fail at some rate when all its culprits are enabled. It
// is saved between runs, since bisect starts a process for each.
type bug struct {
	Seed     uint64
	Culprits []int // ascending
	Rate     float64
	Runs     int
}

func newBug(seed uint64, culprits int, rate float64) bug {
	chosen := rand.New(rand.NewPCG(seed, 0)).Perm(items)[:culprits]
	slices.Sort(chosen)
	return bug{Seed: seed, Culprits: chosen, Rate: rate}
}

// run counts one run with these ascending items enabled, and says if it failed.
func (b *bug) run(enabled []int) bool {
	b.Runs++
	for _, culprit := range b.Culprits {
		if _, on := slices.BinarySearch(enabled, culprit); !on {
			return false
		}
	}
	return rand.New(rand.NewPCG(b.Seed, uint64(b.Runs))).Float64() < b.Rate
}
