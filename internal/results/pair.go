package results

// A Pair is one benchmark as two files give it.
type Pair struct{ Old, New Benchmark }

// Match pairs the benchmarks of two files, in the old file's order, and names
// those left over. Equal names pair first. The rest pair under shorter names,
// such as without the job or the class, where that leaves no doubt.
func Match(before, after File) (pairs []Pair, onlyOld, onlyNew []string) {
	partner := map[int]int{}
	taken := map[int]int{}
	for level := range 1 + maxAliases {
		candidates := unmatched(after, level, taken)
		for key, i := range unmatched(before, level, partner) {
			if j, ok := candidates[key]; ok && i != ambiguous && j != ambiguous {
				partner[i], taken[j] = j, i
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
		if _, ok := taken[j]; !ok {
			onlyNew = append(onlyNew, benchmark.Name)
		}
	}
	return pairs, onlyOld, onlyNew
}

const (
	maxAliases = 4
	ambiguous  = -1
)

// unmatched indexes the benchmarks that have no partner by their name (level
// 0) or by one of their aliases.
func unmatched(file File, level int, matched map[int]int) map[string]int {
	index := map[string]int{}
	for i, benchmark := range file.Benchmarks {
		if _, ok := matched[i]; ok {
			continue
		}
		key := benchmark.Name
		if level > 0 && level <= len(benchmark.aliases) {
			key = benchmark.aliases[level-1]
		}
		if _, seen := index[key]; seen {
			index[key] = ambiguous
		} else {
			index[key] = i
		}
	}
	return index
}
