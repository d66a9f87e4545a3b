package hotspot

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	commandsFile       = "compile-commands.txt"
	directivesFile     = "directives.json"
	unlockFlag         = "-XX:+UnlockDiagnosticVMOptions"
	unlockExperimental = "-XX:+UnlockExperimentalVMOptions"
)

// unlockers is keyed by the kind of a flag.
var unlockers = map[string]string{"diagnostic": unlockFlag, "experimental": unlockExperimental}

func (j *jvm) Prepare(run engine.Run) (engine.Launch, error) {
	var clashes []string
	if !run.Retried {
		clashes = j.dropClashing(&run.Stress)
	}
	process, err := run.Stress.Process()
	if err != nil {
		return engine.Launch{}, err
	}
	if process.Args, err = j.withBareExceptions(process.Args); err != nil {
		return engine.Launch{}, err
	}
	plan, err := j.decide(run.Stress, run.Methods)
	if err != nil {
		return engine.Launch{}, err
	}
	if len(plan.commands) > manyCommands && j.waitsForAll(process.Args) {
		plan.commands = withoutWaits(plan.commands)
	}
	directives, err := plan.writeDirectives(run.Dir)
	if err != nil {
		return engine.Launch{}, err
	}
	checksBailouts := len(faultyBailouts(appliedModes(run.Stress, process.Applied))) > 0
	options := slices.Concat(j.observingOptions(run, plan, checksBailouts), directives, j.unlocked(process.Args))
	commands := slices.Concat(plan.general, plan.commands)
	// Commands that end every search would hide any that the JVM has read before them.
	readBefore := run.Placed || j.direct && j.user.sets("CompileCommand") || userOptions(process.Args).sets("CompileCommand")
	if len(commands) > manyCommands && !readBefore {
		commands = inSearchOrder(plan.commands, plan.general, j.withKnownDefaults(process.Args))
	}
	launch, err := j.deliver(options, commands, run)
	if err != nil {
		return launch, err
	}
	if j.handsOnMeasuring(run) {
		inherited := joinOptions(j.measuringOptions(run)) + " " + engine.Getenv(j.command, toolOptions)
		launch.Env = append(launch.Env, toolOptions+"="+strings.TrimSpace(inherited))
	}
	launch.Env, launch.Notes = append(launch.Env, process.Env...), clashes
	launch.Applied = append(process.Applied, plan.applied...)
	if n := len(plan.unaddressable); n > 0 {
		note := fmt.Sprintf("methods left unstressed because the JVM's patterns cannot name them: %d, such as %.200s", n, plan.unaddressable[0])
		launch.Notes = append(launch.Notes, note)
		if len(launch.Applied) == 0 && !run.Stress.Confined {
			return launch, fmt.Errorf("no stress can be applied: %s; a name has the form pkg.Class::name(I)V", note)
		}
	}
	return launch, nil
}

// waitsForAll reports whether these options surely put every compilation in the
// foreground. A wrapper's options, which come later, cannot be known.
func (j *jvm) waitsForAll(options []string) bool {
	undone := !j.direct || j.user.sets("BackgroundCompilation") || slices.ContainsFunc(j.user, execution.MatchString)
	return !undone && (slices.Contains(options, "-Xbatch") || slices.Contains(options, "-Xcomp"))
}

// dropClashing takes out the drawn modes with which a wrapper's own options
// would keep the JVM from starting, and returns a note for each.
func (j *jvm) dropClashing(stress *trial.Stress) (notes []string) {
	for _, mode := range stress.Modes {
		if own := j.hidden.clashing(mode); own != "" && stress.Draws(mode) && !stress.Names(mode.Name) {
			stress.Rules = append(slices.Clip(stress.Rules), selection.Rule{Mode: mode.Name, Pattern: "*"})
			notes = append(notes, "modes that choose a collector were skipped, since the command's JVM has "+own)
		}
	}
	return slices.Compact(notes)
}

// unlocked puts in front of some options those that they need.
func (j *jvm) unlocked(options []string) []string {
	var unlocking []string
	for _, option := range options {
		if unlocker := j.flags[flagName(option)]; unlocker != "" {
			unlocking = append(unlocking, unlocker)
		}
	}
	slices.Sort(unlocking)
	return append(slices.Compact(unlocking), options...)
}

// observingOptions send all that the JVM reports into the run's folder, where
// %p keeps the processes of a tree apart.
func (j *jvm) observingOptions(run engine.Run, plan perMethod, checksBailouts bool) []string {
	in := func(name string) string { return filepath.Join(run.Dir, name) }
	options := []string{
		unlockFlag, "-XX:-DisplayVMOutput", // The JVM announces its directives on standard output, which is the target's.
		"-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=" + in("hs_err-%p.log"), "-XX:ReplayDataFile=" + in("replay-%p.log"),
	}
	// Warnings have a time stamp, and a collector that a mode chose may add some.
	if !slices.ContainsFunc(j.user, func(option string) bool { return strings.HasPrefix(option, "-Xlog") }) {
		options = append(options, "-Xlog:all=off:stdout", "-Xlog:all=warning:stderr")
	}
	if !run.Untraced || run.Stress.Active() {
		options = append(options, "-XX:+LogVMOutput", "-XX:LogFile="+in("vm-%p.xml"))
	}
	if run.Untraced {
		return options
	}
	if !j.handsOnMeasuring(run) {
		options = append(options, j.measuringOptions(run)...)
	}
	if run.ListMethods && !run.Brief {
		options = append(options, logOption("class+load", in(classesPrefix+"%p.txt")))
	}
	if run.ListMethods || len(plan.applied) > 0 || checksBailouts {
		options = append(options, "-XX:+LogCompilation")
	}
	// Only a compilation's own log names what it inlined, and that is large. Asking
	// for that of one method, which does not exist, leaves out all the others. The
	// JVM heeds that only beside a command of another kind.
	if (run.Brief || checksBailouts && !run.ListMethods) && len(plan.applied) == 0 {
		options = append(options, "-XX:CompileCommand=quiet", "-XX:CompileCommand=log,jitstress::nothing",
			"-XX:CompileCommand=BackgroundCompilation,jitstress::nothing,true")
	}
	return options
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
