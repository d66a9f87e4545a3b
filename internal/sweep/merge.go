package sweep

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/campaign"
)

// shard is one folder's journal.
type shard struct {
	dir      string
	identity Identity
	ledgers  []*ledger
}

// LeftOut is a folder that a summary does not count, or counts only in part.
type LeftOut struct {
	Dir    string `json:"dir"`
	Reason string `json:"reason"`
}

func readShard(dir string) (*shard, error) {
	s := &shard{dir: dir}
	err := campaign.Read(dir, Kind, func(identity Identity) error {
		if identity.Shard < 0 || identity.Shard >= identity.Shards || identity.Shards > campaign.MaxShards || len(identity.Tests) == 0 {
			return fmt.Errorf("%s: the journal's first line has no valid shard or no tests", dir)
		}
		s.identity, s.ledgers = identity, newLedgers(len(identity.Tests))
		return nil
	}, func(e entry) error { return addEntry(s.ledgers, e) })
	return s, err
}

// Summarize merges the journals in some folders. The campaign is the one that
// most of them belong to; the others are named as foreign.
func Summarize(dirs []string) (Summary, error) {
	summary := Summary{Failures: []Failure{}, Missing: []Missing{}, Duplicate: []LeftOut{}, Foreign: []LeftOut{}}
	var shards []*shard
	var unreadable []error
	for _, dir := range dirs {
		s, err := readShard(dir)
		if err != nil {
			unreadable = append(unreadable, err)
			summary.Foreign = append(summary.Foreign, LeftOut{dir, err.Error()})
			continue
		}
		shards = append(shards, s)
	}
	if len(shards) == 0 {
		return summary, errors.Join(unreadable...)
	}
	identity := commonest(shards)
	var own []*shard
	firstDir := map[int]string{}
	for _, s := range shards {
		if differing := campaign.Differences(identity, s.identity.whole()); len(differing) > 0 {
			summary.Foreign = append(summary.Foreign, LeftOut{s.dir, "another campaign, which differs in " + strings.Join(differing, ", ")})
			continue
		}
		if first, taken := firstDir[s.identity.Shard]; taken {
			reason := fmt.Sprintf("shard %d/%d is also in %s; each round counts once", s.identity.Shard, identity.Shards, first)
			summary.Duplicate = append(summary.Duplicate, LeftOut{s.dir, reason})
		} else {
			firstDir[s.identity.Shard] = s.dir
		}
		own = append(own, s)
	}
	summary.Seed, summary.Shards = identity.Seed, identity.Shards
	for test := range identity.Tests {
		summary.addTest(identity, own, test)
	}
	for index := range identity.Shards {
		if firstDir[index] == "" {
			summary.Missing = append(summary.Missing, Missing{Shard: index, Reason: fmt.Sprintf("shard %d/%d is missing", index, identity.Shards)})
		}
	}
	return summary, nil
}

// whole is the identity that all shards of a campaign share.
func (i Identity) whole() Identity {
	i.Shard = 0
	return i
}

// commonest returns the identity of the most shards, or on a tie the first given.
func commonest(shards []*shard) Identity {
	votes := map[string]int{}
	keys := make([]string, len(shards))
	for i, s := range shards {
		keys[i] = fmt.Sprintf("%#v", s.identity.whole())
		votes[keys[i]]++
	}
	best := 0
	for i, key := range keys {
		if votes[key] > votes[keys[best]] {
			best = i
		}
	}
	return shards[best].identity.whole()
}
