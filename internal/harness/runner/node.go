package runner

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

// node is "node --test", which passes its own flags on to the process of each test file.
type node struct{}

func isNodeTest(args []string) bool {
	return named("node", "nodejs")(args) && slices.Contains(args, "--test") && !slices.ContainsFunc(args[1:slices.Index(args, "--test")], script.MatchString)
}

var script = regexp.MustCompile(`^[^-].*\.[cm]?[jt]s$`)

func openNode(context.Context, trial.Command) Runner { return node{} }

func (node) Info() Info { return Info{Narrows: true, OwnReports: []string{"junit.xml"}} }

func (node) Prepare(run Run, launch engine.Launch) (engine.Launch, error) {
	// Reporters and destinations pair by position, so with ours each needs one.
	_, reporters := cutOptions(launch.Args, "--test-reporter")
	_, destinations := cutOptions(launch.Args, "--test-reporter-destination")
	added := []string{"--test-reporter=junit", "--test-reporter-destination=" + filepath.Join(run.Dir, "junit.xml")}
	if len(reporters) == 0 {
		added = append(added, "--test-reporter=spec")
	}
	if len(destinations) == 0 {
		added = append(added, "--test-reporter-destination=stdout")
	}
	if len(run.Tests) > 0 {
		launch.Args = withoutOptions(launch.Args, "--test-name-pattern")
	}
	for _, test := range run.Tests {
		// A subtest runs only if the test around it does, and then so do its siblings.
		for name := range strings.SplitSeq(strings.Replace(test, "#", nestedSeparator, 1), nestedSeparator) {
			added = append(added, "--test-name-pattern=^"+regexp.QuoteMeta(name)+"$")
		}
	}
	launch.Args = inserted(launch.Args, 1, added...)
	return launch, nil
}
