package gocheck

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/jitstress/jitstress/corpus"
	"github.com/jitstress/jitstress/stress"
)

// This tests the recipe and is no part of it: dropping a key must fail the
// check, with the counts that package stress itself gives.
func TestTheCheckSeesWhatTheSelectorSees(t *testing.T) {
	drifted := stress.Config{Seed: Config.Seed, Modes: slices.Clone(Config.Modes)}
	drifted.Modes[2].Key = ""
	before, _ := stress.New(Config)
	after, _ := stress.New(drifted)
	methods, _ := corpus.Embedded("csc")
	gained, lost := 0, 0
	for _, method := range methods {
		if was, is := before.Enabled(method, "ShuffleBlocks"), after.Enabled(method, "ShuffleBlocks"); is && !was {
			gained++
		} else if was && !is {
			lost++
		}
	}
	want := regexp.MustCompile(fmt.Sprintf(`ShuffleBlocks +%d +%d +key changed`, gained, lost))
	if output, err := check(drifted, false); err == nil || !want.Match(output) {
		t.Errorf("%v\n%s\nwant a failure that matches %s", err, output, want)
	}
}
