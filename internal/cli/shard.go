package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/store"
)

// shardFlag is --shard I/N. The count is 0 where the flag was not given.
type shardFlag store.Shard

// orWhole is the shard, or else the one that has all the work.
func (s *shardFlag) orWhole() store.Shard {
	return store.Shard{Index: s.Index, Count: max(s.Count, 1)}
}

func (*shardFlag) Type() string { return "I/N" }

func (s *shardFlag) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

func (s *shardFlag) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(before)
	count, badCount := strconv.Atoi(after)
	if badIndex != nil || badCount != nil || index < 0 || index >= count || count > store.MaxShards {
		return fmt.Errorf("write I/N, where shards count from 0 to N-1 and N is at most %d, as in 0/4", store.MaxShards)
	}
	*s = shardFlag{Index: index, Count: count}
	return nil
}
