package hotspot

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/adapter"
)

const (
	commandsFile   = "compile-commands.txt"
	directivesFile = "directives.json"
	unlockFlag     = "-XX:+UnlockDiagnosticVMOptions"
)

func (j *jvm) Prepare(run adapter.Run) (adapter.Launch, error) {
	process, err := run.Stress.Process()
	if err != nil {
		return adapter.Launch{}, err
	}
	plan, err := j.decide(run.Stress, run.Methods)
	if err != nil {
		return adapter.Launch{}, err
	}
	planOptions, err := plan.write(run.Dir)
	if err != nil {
		return adapter.Launch{}, err
	}
	options := slices.Concat(j.observingOptions(run), planOptions, process.Args)
	if !j.direct && !run.Placed {
		// Each JVM echoes what it inherits on standard error, so keep that short.
		path := filepath.Join(run.Dir, "options.txt")
		if err := os.WriteFile(path, []byte(joinOptions(options)+"\n"), 0o666); err != nil {
			return adapter.Launch{}, err
		}
		options = []string{"-XX:VMOptionsFile=" + path}
	}
	launch := j.launchWith(options, process.Env)
	if run.Placed {
		launch = adapter.Launch{Args: j.command.Args, Env: process.Env, Options: options}
	}
	launch.Applied = append(process.Applied, plan.applied...)
	if n := len(plan.unaddressable); n > 0 {
		launch.Notes = []string{fmt.Sprintf("methods left unstressed because the JVM's patterns cannot name them: %d, such as %.200s", n, plan.unaddressable[0])}
		if len(launch.Applied) == 0 && !run.Stress.Confined {
			return launch, fmt.Errorf("no stress can be applied: %s; a name has the form pkg.Class::name(I)V", launch.Notes[0])
		}
	}
	return launch, nil
}

// observingOptions send all that the JVM reports into the run's folder, where
// %p keeps the processes of a tree apart.
func (j *jvm) observingOptions(run adapter.Run) []string {
	in := func(name string) string { return filepath.Join(run.Dir, name) }
	options := []string{
		unlockFlag,
		// The JVM announces its directives on standard output, which is the target's.
		"-XX:-DisplayVMOutput", "-XX:+LogVMOutput", "-XX:LogFile=" + in("vm-%p.xml"),
		"-XX:+PerfDataSaveToFile", "-XX:PerfDataSaveFile=" + in("counters-%p.bin"),
		"-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=" + in("hs_err-%p.log"), "-XX:ReplayDataFile=" + in("replay-%p.log"),
	}
	// Warnings have a time stamp, and a collector that a mode chose may add some.
	if !slices.ContainsFunc(j.user, func(option string) bool { return strings.HasPrefix(option, "-Xlog") }) {
		options = append(options, "-Xlog:all=off:stdout", "-Xlog:all=warning:stderr")
	}
	if run.ListMethods {
		options = append(options, "-XX:+LogCompilation")
	}
	if slices.Contains(j.user, "-XX:+UseShenandoahGC") {
		options = append(options, "-Xlog:gc+stats:file="+in("gc-stats-%p.log")+"::filecount=0")
	}
	return options
}

// write stores the plan's files, and returns the options that name them.
func (p *perMethod) write(dir string) (options []string, err error) {
	if len(p.commands) > 0 {
		path := filepath.Join(dir, commandsFile)
		if err := os.WriteFile(path, []byte("quiet\n"+strings.Join(p.commands, "\n")+"\n"), 0o666); err != nil {
			return nil, err
		}
		options = append(options, "-XX:CompileCommandFile="+path)
	}
	directives, err := p.writeDirectives(dir)
	return append(options, directives...), err
}

func (p *perMethod) writeDirectives(dir string) (options []string, err error) {
	const defaultLimit = 50
	text, count := p.directivesFile()
	if count == 0 {
		return nil, nil
	}
	if count >= defaultLimit {
		options = append(options, fmt.Sprint("-XX:CompilerDirectivesLimit=", count+defaultLimit))
	}
	path := filepath.Join(dir, directivesFile)
	return append(options, "-XX:CompilerDirectivesFile="+path), os.WriteFile(path, []byte(text), 0o666)
}

// launchWith puts options before the user's own, which therefore win.
func (j *jvm) launchWith(options, env []string) adapter.Launch {
	var distinct []string
	for _, option := range options {
		if !slices.Contains(distinct, option) {
			distinct = append(distinct, option)
		}
	}
	if j.direct {
		return adapter.Launch{Args: slices.Concat(j.command.Args[:1], distinct, j.command.Args[1:]), Env: env}
	}
	inherited := strings.TrimSpace(joinOptions(distinct) + " " + adapter.Getenv(j.command, "JAVA_TOOL_OPTIONS"))
	return adapter.Launch{Args: j.command.Args, Env: append(slices.Clip(env), "JAVA_TOOL_OPTIONS="+inherited)}
}

// joinOptions quotes options as the JVM reads them from a variable or a file.
func joinOptions(options []string) string {
	quoted := slices.Clone(options)
	for i, option := range quoted {
		if strings.ContainsAny(option, " \t\n'\"") {
			quoted[i] = `"` + strings.ReplaceAll(option, `"`, `"'"'"`) + `"`
		}
	}
	return strings.Join(quoted, " ")
}
