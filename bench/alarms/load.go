package main

import (
	"context"
	"math/rand/v2"
	"runtime"
	"time"
)

// work is a chain of steps that the compiler cannot shorten.
func work(steps int) uint64 {
	x := uint64(steps)
	for range steps {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return x
}

// loadMachine stands in for other jobs on a shared host. For each core, one
// worker is busy and idle in turns, for seeded spells of up to two seconds.
func loadMachine(ctx context.Context) {
	for core := range runtime.NumCPU() {
		go func() {
			rng := rand.New(rand.NewPCG(1, uint64(core)))
			spell := func() time.Duration { return time.Duration(rng.Int64N(int64(2 * time.Second))) }
			for ctx.Err() == nil {
				for end := time.Now().Add(spell()); time.Now().Before(end); {
					runtime.KeepAlive(work(100_000))
				}
				time.Sleep(spell())
			}
		}()
	}
}
