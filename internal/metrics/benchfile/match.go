package benchfile

import (
	"cmp"
	"slices"
)

// A Pair is one benchmark as two files give it.
type Pair struct{ Old, New Benchmark }

// Match pairs the benchmarks of two files, in the old file's order, and names
// those left over. Equal names pair first. The rest pair where no doubt is
// left after ignoring a class that only one file states, and then the job.
func Match(before, after File) (pairs []Pair, onlyOld, onlyNew []string) {
	hasScope := func(b Benchmark) bool { return b.id.scope != "" }
	scoped := slices.ContainsFunc(before.Benchmarks, hasScope) && slices.ContainsFunc(after.Benchmarks, hasScope)
	withJob := func(b Benchmark) identity {
		id := b.id
		id.base = cmp.Or(id.base, b.Name)
		if !scoped {
			id.scope = ""
		}
		return id
	}
	withoutJob := func(b Benchmark) identity {
		id := withJob(b)
		id.variant = ""
		return id
	}
	byName := func(b Benchmark) identity { return identity{base: b.Name} }

	partner := map[int]int{}
	taken := map[int]bool{}
	for _, key := range []func(Benchmark) identity{byName, withJob, withoutJob} {
		candidates := groupBy(after.Benchmarks, key)
		for id, olds := range groupBy(before.Benchmarks, key) {
			news := candidates[id]
			if _, paired := partner[olds[0]]; len(olds) == 1 && len(news) == 1 && !paired && !taken[news[0]] {
				partner[olds[0]], taken[news[0]] = news[0], true
			}
		}
	}
	for i, benchmark := range before.Benchmarks {
		if j, ok := partner[i]; ok {
			pairs = append(pairs, Pair{benchmark, after.Benchmarks[j]})
		} else {
			onlyOld = append(onlyOld, benchmark.Name)
		}
	}
	for j, benchmark := range after.Benchmarks {
		if !taken[j] {
			onlyNew = append(onlyNew, benchmark.Name)
		}
	}
	return pairs, onlyOld, onlyNew
}

func groupBy(benchmarks []Benchmark, key func(Benchmark) identity) map[identity][]int {
	groups := map[identity][]int{}
	for i, benchmark := range benchmarks {
		id := key(benchmark)
		groups[id] = append(groups[id], i)
	}
	return groups
}
