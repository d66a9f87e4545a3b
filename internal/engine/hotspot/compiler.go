package hotspot

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

var (
	graalByDefault = regexp.MustCompile(`(?m)^\s*bool UseJVMCICompiler +:?= true`)
	c2FlagLine     = regexp.MustCompile(`(?m)^\s*\w+ (\w+) +:?= .*?\{C2 `)
	// policyOptions are the compile commands that the JVM itself heeds, whatever its compiler.
	policyOptions = []string{"exclude", "dontinline", "inline", "CompileThresholdScaling", "BackgroundCompilation"}
)

// findOptimizer reads from the JVM's flags whether Graal takes C2's place. Such a JVM
// still has C2 and accepts all its flags.
func (j *jvm) findOptimizer(flags []byte) {
	j.graal, j.c2Flags = graalByDefault.Match(flags), map[string]bool{}
	for _, option := range j.user {
		if name := flagName(option); name == "UseJVMCICompiler" || name == "UseGraalJIT" {
			j.graal = strings.HasPrefix(option, "-XX:+")
		}
	}
	for _, match := range c2FlagLine.FindAllSubmatch(flags, -1) {
		j.c2Flags[string(match[1])] = true
	}
}

func (j *jvm) needsC2(mode catalog.Mode) bool {
	return mode.Directive != "" || len(mode.Bailouts) > 0 ||
		slices.ContainsFunc(mode.Args, func(arg string) bool { return j.c2Flags[flagName(arg)] }) ||
		slices.ContainsFunc(mode.CompileCommands, func(line string) bool {
			option, _, _ := strings.Cut(line, ",")
			return !slices.Contains(policyOptions, option)
		})
}
