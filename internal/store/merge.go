package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxShards bounds the journals over which one campaign is spread.
const MaxShards = 100_000

// Shard is one host's share of a campaign: every Count-th piece of work,
// starting from Index. A plan that can be spread embeds it.
type Shard struct {
	Index int `json:"shard"`
	Count int `json:"shards"`
}

// Owns reports whether the nth piece of work is this shard's.
func (s Shard) Owns(n uint64) bool { return n%uint64(s.Count) == uint64(s.Index) }

func (s Shard) String() string { return fmt.Sprintf("shard %d/%d", s.Index, s.Count) }

// LeftOut is a folder that a report does not count, or counts only in part.
type LeftOut struct {
	Dir    string `json:"dir"`
	Reason string `json:"reason"`
}

// Merged is a list of folders, sorted by whether they belong to one campaign.
type Merged[P Plan, E any] struct {
	// Parts are the campaign's journals in the order given, copies included.
	Parts []*Part[P, E]
	// Missing and Repeated are the shards that have no folder, and several.
	Missing, Repeated  []Shard
	Duplicate, Foreign []LeftOut
	// Differences names the settings in which the shards' hosts differed.
	Differences []string
}

// Merge reads the journals in some folders. The campaign is the one that most
// of them belong to, or on a tie the first given. It is an error only if no
// folder can be read.
func Merge[P Plan, E any](kind string, dirs []string) (Merged[P, E], error) {
	merged := Merged[P, E]{Duplicate: []LeftOut{}, Foreign: []LeftOut{}}
	var campaigns []*gathering[P, E]
	var unreadable []error
	for _, dir := range dirs {
		part, err := Read[P, E](dir, kind)
		if err != nil {
			unreadable = append(unreadable, err)
			merged.Foreign = append(merged.Foreign, LeftOut{dir, err.Error()})
			continue
		}
		at := slices.IndexFunc(campaigns, func(g *gathering[P, E]) bool { return len(g.changes(part)) == 0 })
		if at < 0 {
			at = len(campaigns)
			campaigns = append(campaigns, &gathering[P, E]{identity: part.identity(), pins: map[string]Identity{}})
		}
		campaigns[at].add(part)
	}
	if len(campaigns) == 0 {
		return merged, errors.Join(unreadable...)
	}
	slices.SortStableFunc(campaigns, func(a, b *gathering[P, E]) int { return len(b.parts) - len(a.parts) })
	own := campaigns[0]
	for _, other := range campaigns[1:] {
		for _, part := range other.parts {
			merged.Foreign = append(merged.Foreign, LeftOut{part.Dir, anotherCampaign(own.changes(part))})
		}
	}
	slices.Sort(own.differences)
	merged.Parts, merged.Differences = own.parts, slices.Compact(own.differences)
	merged.countShards()
	return merged, nil
}

func (m *Merged[P, E]) countShards() {
	firstDir := map[int]string{}
	for _, part := range m.Parts {
		first, taken := firstDir[part.Shard.Index]
		if !taken {
			firstDir[part.Shard.Index] = part.Dir
			continue
		}
		m.Duplicate = append(m.Duplicate, LeftOut{part.Dir, fmt.Sprintf("%v is also in %s; each round counts once", part.Shard, first)})
		if !slices.Contains(m.Repeated, part.Shard) {
			m.Repeated = append(m.Repeated, part.Shard)
		}
	}
	count := m.Parts[0].Shard.Count
	for index := range count {
		if _, given := firstDir[index]; !given {
			m.Missing = append(m.Missing, Shard{index, count})
		}
	}
}

// gathering is the journals of one campaign.
type gathering[P Plan, E any] struct {
	identity    Identity
	pins        map[string]Identity
	parts       []*Part[P, E]
	differences []string
}

// changes names what keeps a journal out: another plan, or another build of a
// program. Hosts may differ in the rest, such as the runtime's version.
func (g *gathering[P, E]) changes(part *Part[P, E]) []string {
	changes := g.identity.Changes(part.identity())
	for name, pinned := range part.pins {
		for fact, value := range pinned {
			known := g.pins[name][fact]
			if strings.HasPrefix(fact, filePrefix) && known != "" && known != value {
				changes = append(changes, fact)
			}
		}
	}
	slices.Sort(changes)
	return slices.Compact(changes)
}

func (g *gathering[P, E]) add(part *Part[P, E]) {
	g.parts = append(g.parts, part)
	for name, pinned := range part.pins {
		if first, known := g.pins[name]; !known {
			g.pins[name] = pinned
		} else if !isLoaded(name) {
			g.differences = append(g.differences, first.Changes(pinned)...)
		}
	}
}
