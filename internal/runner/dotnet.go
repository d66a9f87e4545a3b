package runner

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/trial"
)

// dotnet is "dotnet test" with VSTest, which runs tests in a test host.
type dotnet struct{}

func isDotnetTest(args []string) bool {
	return named("dotnet")(args) && len(args) > 1 && args[1] == "test"
}

func openDotnet(_ context.Context, command trial.Command) Runner {
	// The newer platform takes other options, and refuses these.
	if p := (project{command: command}); strings.Contains(p.read([]string{"global.json", "dotnet.config"}), "Microsoft.Testing.Platform") {
		return passive{}
	}
	return dotnet{}
}

// The results are the runner's own, but the build's obj and bin folders are not.
func (dotnet) Info() Info {
	return Info{Narrows: true, Builds: true, OwnReports: []string{"reports/*.trx"}}
}

func (dotnet) Prepare(run Run, launch adapter.Launch) (adapter.Launch, error) {
	added := []string{"--logger", "trx", "--results-directory", filepath.Join(run.Dir, "reports")}
	// These reach the test host, and neither MSBuild nor the compiler.
	for _, setting := range launch.Env {
		added = append(added, "--environment", setting)
	}
	own := withoutOptions(launch.Args, "--results-directory")
	if len(run.Tests) > 0 {
		own = withoutOptions(own, "--filter")
		added = append(added, "--filter", vstestFilter(run.Tests))
	}
	end := slices.Index(own, "--")
	if end < 0 {
		end = len(own)
	}
	launch.Args, launch.Env = inserted(own, end, added...), nil
	return launch, nil
}

// vstestFilter selects methods. Frameworks disagree on whether a case's arguments
// are part of its name, so one that has any is matched by its start.
func vstestFilter(tests []string) string {
	escape := strings.NewReplacer(`\`, `\\`, "&", `\&`, "|", `\|`, "=", `\=`, "!", `\!`, "~", `\~`, ")", `\)`)
	var terms []string
	for _, test := range tests {
		if method, _, hasArguments := strings.Cut(test, "("); hasArguments {
			terms = append(terms, "FullyQualifiedName~"+escape.Replace(strings.TrimSpace(method)))
		} else {
			terms = append(terms, "FullyQualifiedName="+escape.Replace(test))
		}
	}
	return strings.Join(distinct(terms), "|")
}
