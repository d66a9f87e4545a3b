package measure

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/jitstress/jitstress/internal/metrics/stats"
	"github.com/jitstress/jitstress/internal/store"
)

// The kinds of journal.
const (
	varianceKind = "variance"
	CompareKind  = "compare"
)

var (
	// undeciding matches what a command line may spell out to no effect, and the
	// flags whose values a plan or a pin holds in a field of its own.
	undeciding = regexp.MustCompile(` --(seed 1|round 0|expect-exit 0|timeout 0|(warmup|runs|band|judge|runtime) \S+)\b`)
	// namesFile matches the flags of which a pin holds the contents.
	namesFile = regexp.MustCompile(` --(modes|corpus) ('[^']*'|\S+)`)
)

// optionsIn stands for the options of a command that measures the same again.
func optionsIn(reproduce string) string {
	return store.Digest(namesFile.ReplaceAllString(undeciding.ReplaceAllString(reproduce, ""), ""))
}

// unpinnedIdentity is what little a journal of release 1 says in place of a pin.
func unpinnedIdentity(runtime, reproduce string) store.Identity {
	return store.Identity{"runtime": store.Digest(runtime), "catalog or corpus": store.Digest(namesFile.FindAllString(reproduce, -1)...)}
}

func (p Plan) validate(path string) error {
	if p.Pairs < 1 || p.Pairs > MaxPairs || p.Count < 1 {
		return fmt.Errorf("%s: the journal's first line is damaged: its budget or shard is out of range", path)
	}
	return nil
}

// MergeShards builds one report from the --out folders of a compare campaign's
// shards. It names the shards that are missing or given twice, and the folders
// that it leaves out.
func MergeShards(dirs ...string) (Comparison, error) {
	merged, err := store.Merge[Plan, Entry](CompareKind, dirs)
	if err != nil {
		return Comparison{}, err
	}
	plan := merged.Parts[0].Plan
	if err := plan.validate(merged.Parts[0].Dir); err != nil {
		return Comparison{}, err
	}
	kept := make([][]Entry, plan.Count)
	for _, part := range merged.Parts {
		// Pairs from two hosts must not mix, so the fuller copy stands alone.
		if len(part.Entries) > len(kept[part.Shard.Index]) {
			kept[part.Shard.Index] = part.Entries
		}
	}
	entries := slices.Concat(kept...)
	c := plan.report(entries, func(int) bool { return true })
	runs := byBenchmark(entries, false)
	for _, result := range c.Results {
		if result.Verdict == stats.Inconclusive && !result.Failed() && !plan.finished(runs[result.Name]) {
			c.Missing = append(c.Missing, result.Name)
		}
	}
	for _, shard := range merged.Missing {
		c.MissingShards = append(c.MissingShards, shard.Index)
	}
	for _, shard := range merged.Repeated {
		c.DuplicateShards = append(c.DuplicateShards, shard.Index)
	}
	for _, foreign := range merged.Foreign {
		c.Foreign = append(c.Foreign, foreign.Dir)
		c.Warnings = append(c.Warnings, fmt.Sprintf("Left out: %s: %s.", foreign.Dir, foreign.Reason))
	}
	return c, nil
}
