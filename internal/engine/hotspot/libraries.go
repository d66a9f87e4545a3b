package hotspot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

var (
	jdkPackages = []string{"java.", "javax.", "jdk.", "sun.", "com.sun."}
	// toolPackages are those of the build and test tools that share a JVM with the program.
	toolPackages = []string{
		"junit.", "org.junit.", "org.hamcrest.", "org.opentest4j.", "org.testng.", "org.apache.maven.", "org.codehaus.plexus.",
		"org.eclipse.aether.", "org.eclipse.sisu.", "org.apache.tools.ant.", "org.gradle.", "worker.org.gradle.",
		"org.mockito.", "net.bytebuddy.", "org.objenesis.", "org.easymock.", "org.assertj.", "com.google.common.truth.", "org.jacoco.",
	}
	// jdkTool matches a command whose program is itself a part of the JDK.
	jdkTool = regexp.MustCompile(`^(\S*[/\\])?(javac|javadoc|javap|jdeps)(\.exe)? | (com\.sun\.tools\.|jdk\.compiler/)\S*Main\b`)
)

// librariesOf lists patterns for the methods that are not the program's own.
func librariesOf(command trial.Command) (patterns []string) {
	isTool := jdkTool.MatchString(strings.Join(command.Args, " ") + " ")
	for _, prefix := range slices.Concat(jdkPackages, toolPackages) {
		if prefix != "com.sun." || !isTool {
			patterns = append(patterns, prefix+"*")
		}
	}
	return patterns
}

// ownCode is the program's own methods in the JVM's patterns: those that match
// include and not exclude. It may hold more than --only does.
type ownCode struct{ include, exclude []string }

const everyMethod = "*::*"

// classStart is the start of a pattern as far as the JVM can follow it.
var classStart = regexp.MustCompile(`^\*?[\w$./]+`)

func ownCodeOf(command trial.Command) (own ownCode) {
	for _, pattern := range command.Only {
		own.include = append(own.include, strings.ReplaceAll(classStart.FindString(pattern), "/", ".")+everyMethod)
	}
	if len(own.include) > 0 {
		return own
	}
	for _, pattern := range librariesOf(command) {
		own.exclude = append(own.exclude, pattern+"::*")
	}
	own.include = []string{everyMethod}
	return own
}

// scaling returns the commands that scale the thresholds of own methods alone.
// The JVM takes the last command that matches.
func (o ownCode) scaling(share float64) (commands []string) {
	for _, pattern := range o.include {
		commands = append(commands, scalingCommand(pattern, share))
	}
	for _, pattern := range o.exclude {
		commands = append(commands, scalingCommand(pattern, 1))
	}
	return commands
}

const scalingOption = "CompileThresholdScaling"

func scalingCommand(pattern string, share float64) string {
	return fmt.Sprintf("%s,%s,%.6f", scalingOption, pattern, share)
}

// sparing returns the directives that leave to the interpreter all methods but
// the own and the hot ones. Unlike the command exclude, they still let any
// method be inlined.
func (o ownCode) sparing(hot []string, uncompiled string) (directives []string) {
	if len(o.exclude) == 0 {
		return []string{directive(slices.Concat(hot, o.include), compiled), directive([]string{everyMethod}, uncompiled)}
	}
	if len(hot) > 0 {
		directives = append(directives, directive(hot, compiled))
	}
	return append(directives, directive(o.exclude, uncompiled))
}
