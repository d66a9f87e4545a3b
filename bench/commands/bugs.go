package main

import (
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/selection"
	"github.com/jitstress/jitstress/internal/stats"
)

const bugTrials = 10

func (b *bench) bugs() {
	b.compileBugs()
	java := pinned("jdk17/bin/java")
	header("Program", "Commands", "Found", "Pinned", "Median time", "Slowest", "Median runs of `reduce`")
	for _, bug := range []struct {
		name    string
		cure    bool
		args    []string
		culprit selection.Pair
	}{
		{"Unpack.java", false, []string{java, "Unpack"}, selection.Pair{Method: "Unpack::repeatPair([I)V", Mode: "Vectorize"}},
		{"Shares.java", false, []string{java, "Shares"}, selection.Pair{Method: "Shares::split()V", Mode: "StressGCM"}},
		{"GapBuffer.java", true, []string{java, "GapBuffer"}, selection.Pair{Method: "GapBuffer::slide([JI[JIZ)V", Mode: "SkipC2"}},
		{"Codec.cs", true, []string{"DOTNET_TieredCompilation=0", dotnet("dotnet10.0.0"), "Codec.dll"}, selection.Pair{Method: "Codec:Pick", Mode: "NoHeadTailMerge"}},
	} {
		var seconds, runs []float64
		exact, commands := 0, "`reduce --cure`"
		for seed := 1; seed <= bugTrials; seed++ {
			reduce, spent := append([]string{"reduce", "--cure", "--"}, bug.args...), 0.0
			if !bug.cure {
				commands = "`sweep`, `reduce`"
				swept, took := ask[struct{ Failures []struct{ Repro string } }](b,
					append([]string{"sweep", "--seed", fmt.Sprint(seed), "--out", fmt.Sprint(bug.name, seed), "--"}, bug.args...)...)
				if len(swept.Failures) == 0 {
					continue
				}
				reduce, spent = []string{"reduce", swept.Failures[0].Repro}, took.elapsed
			}
			found, took := ask[struct {
				Culprits []selection.Pair
				Runs     float64
			}](b, reduce...)
			seconds, runs = append(seconds, spent+took.elapsed), append(runs, found.Runs)
			otherMethod := func(pair selection.Pair) bool { return pair.Method != "" && pair.Method != bug.culprit.Method }
			if slices.Contains(found.Culprits, bug.culprit) && !slices.ContainsFunc(found.Culprits, otherMethod) {
				exact++
			}
		}
		row(bug.name, commands, fmt.Sprintf("%d of %d", len(seconds), bugTrials), fmt.Sprint(exact),
			fmt.Sprintf("%.1f s", stats.Median(seconds)), fmt.Sprintf("%.1f s", slices.Max(seconds)), fmt.Sprintf("%.0f", stats.Median(runs)))
	}
}
