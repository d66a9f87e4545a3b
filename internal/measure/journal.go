package measure

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/campaign"
)

// The kinds of journal.
const (
	varianceKind = "variance"
	CompareKind  = "compare"
)

// A log holds a campaign's finished runs, and journals them if it has a folder.
type log[E any] struct {
	entries []E
	journal *campaign.Journal[E]
}

func openLog[C, E any](dir, kind string, plan C) (l *log[E], err error) {
	l = &log[E]{}
	if dir != "" {
		l.journal, l.entries, err = campaign.Open[C, E](dir, kind, plan)
	}
	return l, err
}

func (l *log[E]) add(entry E) error {
	l.entries = append(l.entries, entry)
	if l.journal == nil {
		return nil
	}
	return l.journal.Append(entry)
}

// close returns every finished run, with the error that stopped the campaign.
func (l *log[E]) close(stopped error) ([]E, error) {
	if l.journal == nil {
		return l.entries, stopped
	}
	return l.entries, errors.Join(stopped, l.journal.Close())
}

func readLog[C, E any](path, kind string) (plan C, entries []E, err error) {
	err = campaign.Read(path, kind,
		func(stored C) error { plan = stored; return nil },
		func(entry E) error { entries = append(entries, entry); return nil })
	return plan, entries, err
}

// A shard is one folder of a compare campaign.
type shard struct {
	path    string
	plan    Plan
	entries []Entry
}

func readShard(path string) (shard, error) {
	plan, entries, err := readLog[Plan, Entry](path, CompareKind)
	if err == nil && (plan.Pairs < 1 || plan.Pairs > MaxPairs || plan.Shard < 0 || plan.Shard >= plan.Shards || plan.Shards > campaign.MaxShards) {
		err = fmt.Errorf("%s: the journal's first line is damaged: its budget or shard is out of range", path)
	}
	return shard{path, plan, entries}, err
}

func (s shard) sameCampaign(other shard) bool {
	other.plan.Shard = s.plan.Shard
	return len(campaign.Differences(s.plan, other.plan)) == 0
}

// MergeShards builds one report from the --out folders of a compare campaign's
// shards, of which there must be at least one. It names the shards that are
// missing or given twice, and leaves out the folders of any other campaign than
// the commonest.
func MergeShards(paths ...string) (Comparison, error) {
	var campaigns [][]shard
	for _, path := range paths {
		s, err := readShard(path)
		if err != nil {
			return Comparison{}, err
		}
		i := slices.IndexFunc(campaigns, func(c []shard) bool { return c[0].sameCampaign(s) })
		if i < 0 {
			i, campaigns = len(campaigns), append(campaigns, nil)
		}
		campaigns[i] = append(campaigns[i], s)
	}
	slices.SortStableFunc(campaigns, func(a, b []shard) int { return len(b) - len(a) })

	plan := campaigns[0][0].plan
	given, kept := make([]int, plan.Shards), make([][]Entry, plan.Shards)
	for _, s := range campaigns[0] {
		// Pairs from two hosts must not mix, so the fuller copy stands alone.
		if given[s.plan.Shard]++; len(s.entries) > len(kept[s.plan.Shard]) {
			kept[s.plan.Shard] = s.entries
		}
	}
	c := plan.report(slices.Concat(kept...), func(int) bool { return true })
	for i, copies := range given {
		if copies == 0 {
			c.MissingShards = append(c.MissingShards, i)
		} else if copies > 1 {
			c.DuplicateShards = append(c.DuplicateShards, i)
		}
	}
	for _, s := range slices.Concat(campaigns[1:]...) {
		c.Foreign = append(c.Foreign, s.path)
	}
	return c, nil
}
