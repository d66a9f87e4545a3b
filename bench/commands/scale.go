package main

import (
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/corpus"
	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/trial"
)

const scaleRepeats = 5

func (b *bench) scale() {
	header("Job", "Elapsed", "CPU", "Peak memory")
	var modes strings.Builder
	for i := range 64 {
		fmt.Fprintf(&modes, "[[mode]]\nname = 'STRESS_%d'\nweight = %d\n", i, []int{5, 10, 25, 50}[i%4])
	}
	b.write("modes.toml", modes.String())
	recorded := must(corpus.Embedded("csc"))
	for _, methods := range []int{40_000, 100_000, 1_000_000} {
		var names strings.Builder
		for i := range methods {
			fmt.Fprintf(&names, "N%d.%s\n", i/len(recorded), recorded[i%len(recorded)])
		}
		b.write("methods.txt", names.String())
		b.scaleRow(fmt.Sprintf("`coverage`, %d methods", methods), "coverage", "--corpus", "methods.txt", "--modes", "modes.toml")
	}
	b.write("bug.toml", "[[mode]]\nname = 'Bug'\nweight = 1\nenv = {BUG = '1'}\n")
	for _, rounds := range []string{"10000", "100000"} {
		b.run(b.jitstress, "sweep", "--out", "swept", "--rounds", rounds, "--modes", "bug.toml", "--", "sh", "-c", `test -z "$BUG"`)
		b.scaleRow("`report`, "+rounds+" runs", "report", "swept")
	}
}

func (b *bench) scaleRow(job string, args ...string) {
	var elapsed, cpu, memory []float64
	for range scaleRepeats {
		metrics := b.measure("generic", append([]string{b.jitstress}, args...)...)
		elapsed, cpu = append(elapsed, metrics[trial.ElapsedSeconds]), append(cpu, metrics[trial.CPUSeconds])
		if peak, measured := metrics[trial.MaxRSSBytes]; measured {
			memory = append(memory, peak)
		}
	}
	peak := "too small to measure"
	if len(memory) == scaleRepeats {
		peak = fmt.Sprintf("%.0f MB", stats.Median(memory)/1e6)
	}
	row(job, fmt.Sprintf("%.2f s", stats.Median(elapsed)), fmt.Sprintf("%.2f s", stats.Median(cpu)), peak)
}
