package runner

import (
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

// jsTool is a test runner for Node that needs only some options.
type jsTool struct {
	// options have it write its results to the file named last, and lift the time
	// limits that a slow mode would pass. The run's own limit still finds a hang.
	options string
	// replaced are other names for those options, or ones that they cannot stand beside.
	replaced []string
	// selects are the names of the option that takes a pattern for tests' full names.
	selects []string
	// separated is set behind npm, which passes on only what follows --.
	separated bool
}

const jestReport, junitReport = "results.json", "junit.xml"

var jsTools = map[string]jsTool{
	"vitest": {
		options:  "--testTimeout=0 --hookTimeout=0 --reporter=default --reporter=json --outputFile.json=" + jestReport,
		replaced: []string{"--testTimeout", "--test-timeout", "--hookTimeout", "--hook-timeout", "--outputFile", "--outputFile.json"},
		selects:  []string{"--testNamePattern", "-t"},
	},
	"jest": {
		options:  "--testTimeout=86400000 --json --outputFile=" + jestReport,
		replaced: []string{"--testTimeout", "--test-timeout", "--outputFile"},
		selects:  []string{"--testNamePattern", "-t"},
	},
	"mocha": {
		options:  "--timeout=0 --reporter=xunit --reporter-option=output=" + junitReport,
		replaced: []string{"--timeout", "-t", "--reporter", "-R", "--reporter-option", "--reporter-options", "-O"},
		selects:  []string{"--grep", "-g", "--fgrep", "-f"},
	},
}

// jsCommand matches a tool that is run by its path, by node or by a package manager.
var jsCommand = regexp.MustCompile(`^(?:(?:npx|pnpm|yarn|node)(?: exec| -\S+)* )?_?(vitest|jest|mocha)(?:\.[cm]?js|@\S+)?(?: |$)`)

func jsToolOf(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; !strings.HasPrefix(arg, "-") {
			words[i] = filepath.Base(arg)
		}
	}
	// A script of the user's own may have a tool's name.
	match := jsCommand.FindStringSubmatch(strings.Join(words, " "))
	if match == nil || words[0] == "node" && !strings.Contains(strings.Join(args, " "), "node_modules") {
		return ""
	}
	return match[1]
}

func isJSTool(args []string) bool {
	return jsToolOf(args) != "" || named("npm", "npx", "pnpm", "yarn")(args)
}

var packageScript = regexp.MustCompile(`^(?:run |run-script )?(\S+)`)

// openJSTool also sees through a script of package.json that does nothing but run a tool.
func openJSTool(_ context.Context, command trial.Command) Runner {
	if tool, known := jsTools[jsToolOf(command.Args)]; known {
		return tool
	}
	var manifest struct{ Scripts map[string]string }
	text, _ := readReport(inFolder(command, "package.json"))
	_ = json.Unmarshal([]byte(text), &manifest) // the package manager reports what is wrong with it
	if name := packageScript.FindStringSubmatch(strings.Join(command.Args[1:], " ")); name != nil {
		line := manifest.Scripts[name[1]]
		words := strings.Fields(line)
		// The script's own options could not be replaced.
		tool, known := jsTools[jsToolOf(words)]
		if _, clashing := cutOptions(words, tool.replaced...); known && clashing == nil && !strings.ContainsAny(line, "&|;<>") {
			tool.separated = named("npm")(command.Args)
			return tool
		}
	}
	return passive{}
}

// What these tools print depends on how long each test took.
func (jsTool) Info() Info { return Info{Narrows: true, Silent: true} }

func (t jsTool) Prepare(run Run, launch engine.Launch) (engine.Launch, error) {
	added := strings.Fields(t.options)
	last := &added[len(added)-1]
	at := strings.LastIndexByte(*last, '=') + 1
	*last = (*last)[:at] + filepath.Join(run.Dir, (*last)[at:])
	launch.Args = withoutOptions(launch.Args, t.replaced...)
	launch = t.Export(launch, run.Tests)
	launch.Args = append(launch.Args, added...)
	return launch, nil
}

// Export allows for each way in which a tool joins a test's name to its suites'.
func (t jsTool) Export(launch engine.Launch, tests []string) engine.Launch {
	if t.separated && !slices.Contains(launch.Args, "--") {
		launch.Args = append(slices.Clip(launch.Args), "--")
	}
	if len(tests) == 0 {
		return launch
	}
	var patterns []string
	for _, test := range tests {
		patterns = append(patterns, strings.NewReplacer(nestedSeparator, " (> )?", "#", "[# ]").Replace(regexp.QuoteMeta(test)))
	}
	launch.Args = append(withoutOptions(launch.Args, t.selects...), t.selects[0]+"=^ ?("+strings.Join(patterns, "|")+")$")
	return launch
}

func (jsTool) Collect(run Run) (results Results, err error) {
	if paths := existing(run.Dir, jestReport); paths != nil {
		results.Cases, err = readJestReport(paths[0])
	} else {
		results.Cases, err = ReadReports(existing(run.Dir, junitReport))
	}
	return results, err
}

func readJestReport(path string) (cases []Case, err error) {
	text, err := readReport(path)
	if err != nil {
		return nil, err
	}
	var report struct {
		TestResults []struct {
			AssertionResults []struct {
				AncestorTitles, FailureMessages []string
				Title, Status                   string
			}
		}
	}
	err = json.Unmarshal([]byte(text), &report)
	for _, file := range report.TestResults {
		for _, test := range file.AssertionResults {
			result := trial.TestResult{Name: strings.Join(slices.Concat(test.AncestorTitles, []string{test.Title}), nestedSeparator), Outcome: trial.Skipped}
			switch test.Status {
			case "passed":
				result.Outcome = trial.Pass
			case "failed":
				result.Outcome, result.Message = trial.Fail, excerpt(strings.Join(test.FailureMessages, "\n"))
			}
			cases = append(cases, Case{result, path})
		}
	}
	return cases, err
}
