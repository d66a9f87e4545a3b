package sweep

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jitstress/jitstress/internal/lab"
)

// fairShare is how many rounds a shard needs before it can be expected to have
// met the optimiser by itself.
const fairShare = 10

// Gap says why the rounds that ran are no pass even if none failed, or is nil.
func (s Summary) Gap() error {
	for _, missing := range s.Missing {
		if missing.Unchecked {
			return errors.New(missing.String())
		}
	}
	return nil
}

func (s *Summary) addGap(shard int, test, reason string) {
	s.Missing = append(s.Missing, Missing{Shard: shard, Test: test, Reason: reason, Unchecked: true})
}

// addGaps lists what ran and proves nothing. The shards of each test are
// judged together, and each as its own sweep was, so that a sound one hides no other.
func (s *Summary) addGaps(tests []Test, byTest [][]shardHistory, whole bool) {
	first := byTest[0][0].shard.Index
	for _, t := range s.Tests {
		if t.Problem != "" {
			s.addGap(first, "", fmt.Sprintf("%s could not be swept: %s", t.Name, t.Problem))
		}
	}
	for _, f := range s.Unconfirmed {
		if f.verdict == lab.Open {
			s.addGap(int(f.Rounds[0]%uint64(s.Shards)), f.Test,
				fmt.Sprintf("round %d failed (%s), and the sweep ended before that was checked; repeat the command to go on", f.Rounds[0], f.Signature))
		}
	}
	for _, f := range s.Failures {
		if round, untold := f.untold(); untold && f.Known {
			s.addGap(int(round%uint64(s.Shards)), f.Test,
				fmt.Sprintf("round %d failed (%s), and was not shown to have the known bug %s; repeat the command to go on", round, f.Signature, f.ID))
		}
	}
	if len(s.Failures) > 0 {
		return
	}
	for i, t := range s.Tests {
		if gap := t.gap(); gap != "" && (whole || len(t.Rounds) >= fairShare) {
			s.addGap(first, t.Name, gap)
			continue
		}
		for _, shard := range byTest[i] {
			if len(byTest[i]) == 1 || len(shard.rounds) < fairShare {
				continue
			}
			alone := Summary{Shards: s.Shards}
			alone.addTest(tests[i], []shardHistory{shard})
			if gap := alone.Tests[0].gap(); gap != "" {
				s.addGap(shard.shard.Index, t.Name, fmt.Sprintf("in %v, %s", shard.shard, gap))
			}
		}
	}
}

func (t TestSummary) gap() string {
	own := t.Coverage.Own
	switch {
	case len(t.Rounds) == 0:
		return ""
	case t.wrongUnstressed:
		return "a run with no stress printed something else than runs with the optimiser off, though no round did; follow that up with jitstress diagnose"
	case !slices.ContainsFunc(t.Rounds, func(r Round) bool { return r.Pairs+len(r.Process) > 0 }):
		return "no round applied any stress, so the sweep proves nothing; raise --rounds, or see which modes this target can have with: jitstress modes -- CMD"
	case own == nil || own.Optimized > 0:
		return ""
	case own.Ran == 0:
		return "no method of the program's own was seen to run, so the sweep proves nothing; name those that you mean with --only PATTERN"
	}
	return fmt.Sprintf("none of the program's %d methods reached the optimising compiler, so the sweep proves nothing; %s", own.Ran, t.unoptimized)
}
