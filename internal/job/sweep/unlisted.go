package sweep

import (
	"fmt"
	"maps"
	"slices"
)

// addUnlisted says where shards disagreed. On a runtime that needs its methods
// listed, each shard makes its own list, and which methods a run compiles varies.
// A method that a shard did not list has no per-method mode in that shard's rounds.
func (t *TestSummary) addUnlisted(shards []shardHistory) {
	lists, all := map[int][]string{}, map[string]bool{}
	for _, shard := range shards {
		if slices.ContainsFunc(slices.Collect(maps.Values(shard.rounds)), func(run finished) bool { return run.OwnList }) {
			lists[shard.shard.Index] = shard.listedMethods()
			for _, method := range lists[shard.shard.Index] {
				all[method] = true
			}
		}
	}
	unlisted := map[string][]int{}
	for _, index := range slices.Sorted(maps.Keys(lists)) {
		for method := range all {
			if _, listed := slices.BinarySearch(lists[index], method); !listed {
				unlisted[method] = append(unlisted[method], index)
			}
		}
	}
	if len(unlisted) == 0 {
		return
	}
	first := slices.Min(slices.Collect(maps.Keys(unlisted)))
	t.Coverage.Unlisted = unlisted
	t.Notes = append(t.Notes, fmt.Sprintf("the shards disagreed on %d of %d methods, which had no per-method modes in a shard that did not list them, "+
		"such as %s in shard %d; --json has them all under coverage.unlisted, and one --corpus for all shards makes them agree",
		len(unlisted), len(all), first, unlisted[first][0]))
}
