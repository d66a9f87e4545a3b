package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/jitstress/jitstress/bench/buglist"
	"github.com/jitstress/jitstress/internal/metrics/stats"
)

// findTotals adds up the rows of one set.
type findTotals struct {
	sweeps, bugs, byHand            tally
	failureCPU, commandCPU, handCPU float64
	onlyByHand                      []string
}

func (b *bench) find() error {
	fmt.Println("CPU counts all that comes before the first failure, plain runs too, or everything where there is none. A sweep's is the median over the seeds.")
	for _, set := range b.sets {
		table(set.title, "Program", "Runtime", "Found", "First failing round", "CPU to the failure", "With its confirmation", "By hand", "CPU by hand")
		var totals findTotals
		var unprovoked []string
		for _, bug := range set.bugs {
			if len(bug.Trigger) == 0 {
				unprovoked = append(unprovoked, bug.Name())
				continue
			}
			if err := b.findOne(bug, &totals); err != nil {
				return err
			}
		}
		row("**Total**", "", totals.sweeps.String(), "", seconds(totals.failureCPU), seconds(totals.commandCPU), totals.byHand.String(), seconds(totals.handCPU))
		fmt.Printf("\n- Bugs found by more than half of the seeds: %v.\n", totals.bugs)
		fmt.Printf("- Other bugs that the runs by hand found: %s.\n", names(totals.onlyByHand))
		fmt.Printf("- Not counted, as they fail with no flags: %s.\n", names(unprovoked))
	}
	return nil
}

func names(list []string) string {
	if len(list) == 0 {
		return "none"
	}
	return strings.Join(list, ", ")
}

// findOne prints a bug's row, and adds it to the totals.
func (b *bench) findOne(bug buglist.Bug, totals *findTotals) error {
	command, err := bug.Build()
	if err != nil {
		return err
	}
	var found tally
	var rounds, failureCPU, commandCPU []float64
	for seed := 1; seed <= b.seeds; seed++ {
		swept, took, err := b.sweep(command, seed)
		if refused, ok := errors.AsType[*refusal](err); ok {
			log.Printf("%s, seed %d: %v", bug.Name(), seed, refused)
		} else if err != nil {
			return err
		}
		round, failed := swept.firstFailure()
		found.count(failed)
		totals.sweeps.count(failed)
		toFailure := took.cpu
		if failed {
			rounds, toFailure = append(rounds, float64(round)), cmp.Or(took.cpuAtFailure[round], took.cpu)
		}
		failureCPU, commandCPU = append(failureCPU, toFailure), append(commandCPU, took.cpu)
	}
	hand, err := searchByHand(bug.Program, command)
	if err != nil {
		return err
	}

	mostly := 2*found.held > found.of
	totals.bugs.count(mostly)
	totals.failureCPU += stats.Median(failureCPU)
	totals.commandCPU += stats.Median(commandCPU)
	totals.handCPU += hand.cpu
	round, byHand := "", totals.byHand.count(hand.failing > 0)
	if len(rounds) > 0 {
		round = fmt.Sprint(stats.Median(rounds))
	}
	if hand.failing > 0 {
		byHand = fmt.Sprint("run ", hand.failing)
	}
	if hand.failing > 0 && !mostly {
		totals.onlyByHand = append(totals.onlyByHand, bug.Name())
	}
	row(bug.Name(), bug.Runtime, found.String(), round, seconds(stats.Median(failureCPU)), seconds(stats.Median(commandCPU)), byHand, seconds(hand.cpu))
	return nil
}
