package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// fairShare is how many rounds a shard needs before it can be expected to have
// met the optimiser by itself.
const fairShare = 10

// Doubt says why a sweep that found no failure is still no pass, or is nil if it is one.
func (s Summary) Doubt() error {
	for _, t := range s.Tests {
		if t.Problem != "" {
			return fmt.Errorf("%s could not be swept: %s", t.Name, t.Problem)
		}
	}
	for _, f := range s.Unconfirmed {
		if f.verdict == stillOpen {
			return fmt.Errorf("round %d failed (%s), and the sweep ended before that was checked; repeat the command to go on", f.Rounds[0], f.Signature)
		}
	}
	for _, t := range s.Tests {
		if len(t.Rounds) == 0 || s.Shards > 1 && len(t.Rounds) < fairShare {
			continue
		}
		if doubt := t.doubt(); doubt != "" {
			return errors.New(strings.TrimPrefix(t.Name+": "+doubt, ": "))
		}
	}
	return nil
}

func (t TestSummary) doubt() string {
	own := t.Coverage.Own
	switch {
	case !slices.ContainsFunc(t.Rounds, func(r Round) bool { return r.Pairs+len(r.Process) > 0 }):
		return "no round applied any stress, so the sweep proves nothing; raise --rounds, or see which modes this target can have with: jitstress modes -- CMD"
	case own == nil || own.Optimized > 0:
		return ""
	case own.Ran == 0:
		return "no method of the program's own was seen to run, so the sweep proves nothing; name those that you mean with --only PATTERN"
	}
	return fmt.Sprintf("none of the program's %d methods reached the optimising compiler, so the sweep proves nothing; %s", own.Ran, t.unoptimized)
}
