package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

var gradleChatter = regexp.MustCompile(`^(> Task )?:\S+( [A-Z-]+)?\s*$|^\d+ actionable task|^Download|^\s*$`)

// initScript makes each task that forks a JVM run again, whatever its name, with the options before its own.
const initScript = `gradle.projectsEvaluated { build ->
  build.allprojects {
    for (type in [Test, JavaExec]) {
      tasks.withType(type) { task ->
        task.outputs.upToDateWhen { false }
        task.outputs.cacheIf { false }
        task.jvmArgs = %s + (task.jvmArgs ?: [])
      }
    }
    tasks.withType(Test) { task ->
      task.ignoreFailures = true
      for (name in %s) {
        task.filter.includeTestsMatching(name)
        task.filter.failOnNoMatchingTests = false
      }
    }
  }
}
`

type gradle struct {
	info    Info
	project project
}

func openGradle(_ context.Context, command trial.Command) Runner {
	p := project{command, optionValue(command.Args, "-p", "--project-dir")}
	scripts := p.find("build.gradle", "build.gradle.kts")
	return gradle{Info{
		Places: true, Narrows: true, Reports: []string{p.glob("**/test-results/**/TEST-*.xml")},
		Chatter:  []*regexp.Regexp{gradleChatter},
		ProbeEnv: p.showFlags(p.read(scripts)), Program: append(scripts, p.find("src")...),
	}, p}
}

func (g gradle) Info() Info { return g.info }

func (g gradle) Prepare(run Run, launch engine.Launch) (engine.Launch, error) {
	var filters []string
	for _, test := range g.project.inCode(run.Tests) {
		class, method, _ := splitName(test)
		filters = append(filters, strings.TrimSuffix(class+"."+method, "."))
	}
	if len(filters) > 0 {
		launch.Args = withoutOptions(launch.Args, "--tests")
	}
	script := filepath.Join(run.Dir, "init.gradle")
	// A daemon would outlive the run, and would be ended with it.
	launch.Args = inserted(launch.Args, 1, "--no-daemon", "--init-script", script)
	return launch, os.WriteFile(script, fmt.Appendf(nil, initScript, groovyList(launch.Options), groovyList(distinct(filters))), 0o600)
}

func groovyList(words []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`)
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + escape.Replace(word) + "'"
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
