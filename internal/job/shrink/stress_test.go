package shrink

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestStressFollowsAMethodWhoseSignatureChanges(t *testing.T) {
	stress := trial.Stress{
		Pairs:     []selection.Pair{{Mode: "Xbatch"}, {Method: "app.List::add(IJ)V", Mode: "Vectorize"}, {Method: "java.util.List::add(I)Z", Mode: "Inline"}},
		Optimized: []string{"app.List::add(IJ)V"},
	}
	got := retarget(stress, []string{"List::add(I)V", "List::size()I"}, engine.Ownership{Libraries: []string{"java.*"}})
	want := trial.Stress{
		Pairs:     []selection.Pair{{Mode: "Xbatch"}, {Method: "List::add(I)V", Mode: "Vectorize"}, {Method: "java.util.List::add(I)Z", Mode: "Inline"}},
		Optimized: []string{"List::add(I)V"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestACommandsOwnSeedCanBeVaried(t *testing.T) {
	given := trial.Command{Args: []string{"java", "-Xcomp", "-Xmx1g", "-XX:StressSeed=2", "Main", "-Xbatch"}}
	profile, _ := engine.ProfileOf(trial.Command{Runtime: "hotspot"})
	command, stress := liftSettings(given, trial.Stress{}, 5, profile.Settings)
	if want := []string{"java", "-Xmx1g", "Main", "-Xbatch"}; !slices.Equal(command.Args, want) {
		t.Errorf("the command is %q, want %q", command.Args, want)
	}
	var seeds []string
	for n := range 3 {
		process, err := stress.Reseeded(n).Process()
		if err != nil || len(process.Args) != 2 || slices.Contains(seeds, process.Args[1]) {
			t.Fatalf("seed %d gives %q, %v", n, process.Args, err)
		}
		seeds = append(seeds, process.Args[1])
	}
	if seeds[0] != "-XX:StressSeed=2" {
		t.Errorf("the first seed is %s", seeds[0])
	}
}

func FuzzParseQuestion(f *testing.F) {
	f.Add([]byte(`{"jitstress_question":1,"spec":{"command":{"args":["java"]}},"question":{"signature":"timeout"}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if stored, err := parseQuestion(text); err == nil && len(stored.Spec.Command.Args) == 0 {
			t.Error("a question with no command is accepted")
		}
	})
}
