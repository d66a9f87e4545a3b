package sweep

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/store"
)

func TestShardsThatListedOtherMethodsAreNamed(t *testing.T) {
	shard := func(index int, ownList bool, methods ...string) shardHistory {
		h := &history{baselines: make([]finished, firstBaselines), rounds: map[uint64]finished{0: {OwnList: ownList}}}
		h.baselines[0].Methods = methods
		return shardHistory{history: h, shard: store.Shard{Index: index, Count: 3}}
	}
	var differing, agreeing TestSummary
	differing.addUnlisted([]shardHistory{shard(0, true, "a", "b"), shard(1, true, "a", "c"), shard(2, true, "a", "c")})
	if diff := cmp.Diff(map[string][]int{"b": {1, 2}, "c": {0}}, differing.Coverage.Unlisted); diff != "" {
		t.Error(diff)
	}
	if len(differing.Notes) != 1 || !strings.Contains(differing.Notes[0], "2 of 3 methods") {
		t.Errorf("notes %q", differing.Notes)
	}
	agreeing.addUnlisted([]shardHistory{shard(0, true, "a"), shard(1, true, "a"), shard(2, false, "b")})
	if agreeing.Notes != nil || agreeing.Coverage.Unlisted != nil {
		t.Errorf("a list that no round used counted: %+v", agreeing)
	}
}
