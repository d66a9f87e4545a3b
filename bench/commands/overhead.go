package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

// sideBySide measures two things in pairs, taking turns to go first.
func sideBySide(pairs int, base, ours func() cost) (bases, tested []cost) {
	base() // warms the caches
	ours()
	for pair := range pairs {
		if pair%2 == 0 {
			bases, tested = append(bases, base()), append(tested, ours())
		} else {
			tested, bases = append(tested, ours()), append(bases, base())
		}
	}
	return bases, tested
}

func elapsedOf(c cost) float64 { return c.elapsed }
func cpuOf(c cost) float64     { return c.cpu }

func samplesOf(costs []cost, field func(cost) float64) []float64 {
	samples := make([]float64, len(costs))
	for i, c := range costs {
		samples[i] = field(c)
	}
	return samples
}

func medianOf(costs []cost, field func(cost) float64) string {
	return fmt.Sprintf("%.0f ms", stats.Median(samplesOf(costs, field))*1000)
}

// ratioOf gives the pairs' ratio and its 95% interval.
func ratioOf(bases, tested []cost, field func(cost) float64) string {
	change := stats.Paired(samplesOf(bases, field), samplesOf(tested, field), 1)
	return fmt.Sprintf("%.2f× (%.2f–%.2f)", change.Ratio, change.Interval.Low, change.Interval.High)
}

func (b *bench) launch() {
	hyperfine, ours := sideBySide(40,
		func() cost {
			return b.run(pinned("tools/bin/hyperfine"), "-N", "--runs", "1000", "--style", "none", "true")
		},
		func() cost { return b.run(b.jitstress, "variance", "--runs", "1000", "--", "true") })
	header("1,000 runs of `true`", "`hyperfine -N`", "`jitstress variance`", "Ratio")
	row("Elapsed", medianOf(hyperfine, elapsedOf), medianOf(ours, elapsedOf), ratioOf(hyperfine, ours, elapsedOf))
}

// observed is a program whose metrics are collected.
type observed struct {
	name, runtime string
	pairs         int
	args          []string
}

// metrics sets each runtime's adapter against the generic one, which adds
// nothing to the process that it times.
func (b *bench) metrics() {
	b.compileBugs()
	sdk := filepath.Dir(dotnet("dotnet10"))
	csc := []string{dotnet("dotnet10"), must(filepath.Glob(sdk + "/sdk/*/Roslyn/bincore/csc.dll"))[0], "-nologo", "-optimize", "-out:compiled.dll"}
	for _, reference := range must(filepath.Glob(sdk + "/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")) {
		csc = append(csc, "-reference:"+reference)
	}
	targets := []observed{
		{"`Shares`, JDK 25", "hotspot", 300, []string{pinned("jdk25/bin/java"), "Shares"}},
		{"javac on three files, JDK 25", "hotspot", 80, append([]string{pinned("jdk25/bin/javac"), "-d", "compiled"}, slices.Concat(sources("examples/bugs/GapBuffer.java"), sources("examples/bugs/Shares.java"), sources("examples/bugs/Unpack.java"))...)},
		{"`Codec`, .NET 10", "coreclr", 300, []string{dotnet("dotnet10"), "Codec.dll"}},
		{"C# compiler on one file, .NET 10", "coreclr", 80, slices.Concat(csc, sources("examples/bugs/Codec.cs"))},
	}
	if b.csharp != "" {
		targets = append(targets, observed{"C# compiler on a project, .NET 10", "coreclr", 40, append(csc, "@"+b.csharp)})
	}
	header("Target", "Bare", "Elapsed with metrics", "CPU with metrics")
	for _, target := range targets {
		under := func(runtime string) func() cost {
			return func() cost {
				metrics := b.measure(runtime, target.args...)
				return cost{elapsed: metrics[trial.ElapsedSeconds], cpu: metrics[trial.CPUSeconds]}
			}
		}
		bare, ours := sideBySide(target.pairs, under("generic"), under(target.runtime))
		row(target.name, medianOf(bare, elapsedOf), ratioOf(bare, ours, elapsedOf), ratioOf(bare, ours, cpuOf))
	}
}
