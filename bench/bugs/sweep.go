package main

import (
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/bench/buglist"
)

// sweepAnswer is the part of sweep's JSON that the benchmark reads.
type sweepAnswer struct {
	Failures []struct{ Rounds []int }
}

func (b *bench) sweep(target buglist.Command, seed int) (sweepAnswer, result, error) {
	args := []string{"sweep", "--jobs", "1", "--seed", fmt.Sprint(seed)}
	if !b.plain {
		args = append(args, "--fail-fast")
	}
	var answer sweepAnswer
	took, err := b.ask(&answer, target, args...)
	return answer, took, err
}

func (s sweepAnswer) firstFailure() (round int, failed bool) {
	var rounds []int
	for _, failure := range s.Failures {
		rounds = append(rounds, failure.Rounds...)
	}
	if len(rounds) == 0 {
		return 0, false
	}
	return slices.Min(rounds), true
}
