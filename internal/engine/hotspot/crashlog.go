package hotspot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

var (
	compiledBy = regexp.MustCompile(`(?m)^(?:# )?J +\d+%? +(c[12]|jvmci) +(\S+\(\S*\)[^\s+]+)`)
	topFrames  = regexp.MustCompile(`(?m)^Native frames:.*\n((?:.+\n?)*)`)
	// A stub, such as that of arraycopy, stands for the compiled code that called it.
	stubFrames = regexp.MustCompile(`^(?:v .*\n)*`)
	vmBuild    = regexp.MustCompile(`(?m)^# Java VM: .*? \(([^,)]+)`)
	launcher   = regexp.MustCompile(`(?m)\s(/.*/bin/java)[ \t]*$|\s([A-Za-z]:\\.*\\bin\\java\.exe)[ \t]*$`)
	// observing are the options that tie a run under jitstress to its scratch folder.
	observing = regexp.MustCompile(`^-XX:[+-]?(DisplayVMOutput|LogVMOutput|LogFile|LogCompilation|PerfDataSaveToFile|PerfDataSaveFile|ErrorFile|ReplayDataFile)\b|^-Xlog:.*:file=`)
	// passFrames give the flag that turns off the pass to which a frame belongs.
	passFrames = []struct{ frame, flag string }{
		{"SuperWord::", "-XX:-UseSuperWord"}, {"VTransform", "-XX:-UseSuperWord"}, {"unswitch", "-XX:-LoopUnswitching"},
		{"split_if", "-XX:-SplitIfBlocks"}, {"partial_peel", "-XX:-PartialPeelLoop"}, {"loop_predication", "-XX:-UseLoopPredicate"},
		{"do_range_check", "-XX:-RangeCheckElimination"}, {"RangeCheckEliminator::", "-XX:-RangeCheckElimination"},
		{"do_unroll", "-XX:LoopUnrollLimit=0"}, {"intrinsify_fill", "-XX:-OptimizeFill"}, {"PhaseStringOpts::", "-XX:-OptimizeStringConcat"},
		{"ConnectionGraph::", "-XX:-DoEscapeAnalysis"}, {"eliminate_allocate_node", "-XX:-EliminateAllocations"},
		{"eliminate_locking_node", "-XX:-EliminateLocks"}, {"LoopInvariantCodeMotion::", "-XX:-UseLoopInvariantCodeMotion"},
	}
)

// IsCrashLog reports whether a text starts as a fatal error log does, or quotes one.
func IsCrashLog(text string) bool {
	return strings.Contains(text, "A fatal error has been detected by the Java Runtime Environment") ||
		strings.Contains(text, "insufficient memory for the Java Runtime Environment")
}

// ReadCrashLog reads a text for which [IsCrashLog] holds.
func ReadCrashLog(text string) engine.CrashLog {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	log := engine.CrashLog{Version: firstGroup(vmBuild, text), CPU: field(text, "Host"), Args: commandLine(text)}
	if fatal := parseFatal(text); fatal != nil {
		log.Fatal, log.OutOfMemory = *fatal, strings.HasPrefix(fatal.Cause, "Out of Memory")
	}
	frames := firstGroup(topFrames, text)
	crashed, _, _ := strings.Cut(frames[len(stubFrames.FindString(frames)):], "\n")
	_, problematic, _ := strings.Cut(text, "# Problematic frame:\n")
	problematic, _, _ = strings.Cut(problematic, "\n")
	if task := compileTask.FindStringSubmatch(text); task != nil {
		log.Compiler, log.Method, log.InCompiler = task[1], catalog.HotSpotNames.Apply(task[2]), true
		findPass(&log, frames)
	} else if frame := compiledBy.FindStringSubmatch(problematic + "\n" + crashed); frame != nil {
		log.Compiler, log.Method = strings.ToUpper(frame[1]), catalog.HotSpotNames.Apply(frame[2])
	}
	if pattern, ok := newPatterns(nil, nil).of(log.Method); ok {
		log.Workarounds = append(log.Workarounds, []string{"-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude," + pattern})
	}
	switch log.Compiler {
	case "C1":
		log.Workarounds = append(log.Workarounds, []string{"-XX:-TieredCompilation"})
	case "C2":
		log.Workarounds = append(log.Workarounds, []string{"-XX:TieredStopAtLevel=1"})
	}
	return log
}

// findPass takes the innermost frame that belongs to a pass with a flag.
func findPass(log *engine.CrashLog, frames string) {
	for line := range strings.Lines(frames) {
		for _, pass := range passFrames {
			if strings.Contains(line, pass.frame) {
				log.Pass, log.Workarounds = strings.TrimSuffix(pass.frame, "::"), [][]string{{pass.flag}}
				return
			}
		}
	}
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

func field(text, name string) string {
	_, rest, _ := strings.Cut(text, "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

func commandLine(text string) []string {
	program := strings.Fields(field(text, "java_command"))
	if len(program) == 0 || program[0] == "<unknown>" {
		return nil
	}
	args := []string{cmp.Or(firstGroup(launcher, text), "java")}
	// Every option starts with a dash, so any other word belongs to the one before it.
	for option := range strings.SplitSeq(" "+field(text, "jvm_args"), " -") {
		if option != "" && option != " " && !observing.MatchString("-"+option) {
			args = append(args, "-"+option)
		}
	}
	classPath := field(text, "java_class_path (initial)")
	switch {
	case strings.HasPrefix(classPath, program[0]) && strings.HasSuffix(classPath, ".jar"):
		// The class path shows the jar's name whole.
		rest := strings.TrimPrefix(field(text, "java_command"), classPath)
		return slices.Concat(args, []string{"-jar", classPath}, strings.Fields(rest))
	case classPath != "" && classPath != "<not set>":
		args = append(args, "-cp", classPath)
	}
	switch {
	case strings.Contains(program[0], "com.sun.tools.javac.launcher."):
		program = program[1:]
	case strings.Contains(program[0], "/") && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-Djdk.module.main=") }):
		args = append(args, "-m")
	}
	return append(args, program...)
}
