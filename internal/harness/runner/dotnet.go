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

var dotnetChatter = regexp.MustCompile(`^ +(Determining projects|Restored |All projects are|\d+ of \d+ projects|\S+ -> )|: warning [A-Z]+\d+: |^Results File: `)

var assembly = regexp.MustCompile(`(?i)^[^-].*\.(dll|exe)$`)

// dotnet is "dotnet test" with VSTest, which runs tests in a test host.
type dotnet struct{}

func isDotnetTest(args []string) bool {
	return named("dotnet")(args) && len(args) > 1 && args[1] == "test"
}

func openDotnet(_ context.Context, command trial.Command) Runner {
	// The newer platform takes other options, and refuses these.
	if p := (project{command: command}); testingPlatform.MatchString(p.read(dotnetSettings(p))) {
		return passive{Info{Builds: true}}
	}
	return dotnet{}
}

var testingPlatform = regexp.MustCompile(`(?i)(runner"\s*:|name\s*=)\s*"Microsoft\.Testing\.Platform"|<TestingPlatformDotnetTestSupport[^>]*>\s*true`)

// dotnetSettings returns the files that may choose the platform: projects, and what they inherit from folders above.
func dotnetSettings(p project) []string {
	files := p.find("*.??proj", "Directory.Build.props")
	for dir, below := p.command.Resolve("."), ""; dir != below; dir, below = filepath.Dir(dir), dir {
		files = append(files, prefixed(dir+string(filepath.Separator), []string{"global.json", "dotnet.config", "Directory.Build.props"})...)
	}
	return files
}

// The results are the runner's own, but the build's obj and bin folders are not.
func (dotnet) Info() Info {
	return Info{Narrows: true, Builds: true, OwnReports: []string{"reports/*.trx"}, Chatter: []*regexp.Regexp{dotnetChatter}}
}

func (dotnet) Prepare(run Run, launch engine.Launch) (engine.Launch, error) {
	added := []string{"--logger", "trx", "--results-directory", filepath.Join(run.Dir, "reports")}
	own := withoutOptions(launch.Args, "--results-directory")
	if len(run.Tests) > 0 {
		own = withoutOptions(own, "--filter")
		added = append(added, "--filter", vstestFilter(run.Tests))
	}
	if !slices.Contains(own, "--") {
		own = append(own, "--")
	}
	// A run setting reaches only the test host, where --environment reaches the compiler too.
	settings := prefixed("RunConfiguration.EnvironmentVariables.", launch.Env)
	// The settings of a project, unlike an assembly's, pass through a list of MSBuild's.
	if !slices.ContainsFunc(own, assembly.MatchString) {
		for i, setting := range settings {
			settings[i] = strings.NewReplacer("%", "%25", ";", "%3B").Replace(setting)
		}
	}
	launch.Args, launch.Env = append(inserted(own, slices.Index(own, "--"), added...), settings...), nil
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
