package hotspot

import (
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

var (
	fatalSignal   = regexp.MustCompile(`(?m)^#  (SIG\w+|EXCEPTION_\w+) `)
	fatalInternal = regexp.MustCompile(`(?m)^#  (Internal Error|Out of Memory Error) \((?:.*[/\\])?([^)]*)\)`)
	assertion     = regexp.MustCompile(`(?m)^#  (?:Error: )?((?:assert|guarantee)\(.*\) failed)(.*\S)?`)
	// values are the numbers and addresses in an assertion's message.
	values        = regexp.MustCompile(`\b(0x[0-9a-fA-F]+|\d+)\b`)
	compileTask   = regexp.MustCompile(`Current CompileTask:\s+(\w+):.*? (\S+::\S+)`)
	compiledFrame = regexp.MustCompile(`# Problematic frame:\s+# [Jj] +(?:\d+%? +\w* +)?(\S+\(\S*\)[^\s+]+)`)
	nativeFrame   = regexp.MustCompile(`# Problematic frame:\s+# \w +(.*)`)
	nativeSymbol  = regexp.MustCompile(`# Problematic frame:\s+# V +\[.*?\] +([^\s(+]+)`)
	offset        = regexp.MustCompile(` ?\+?0x[0-9a-f]+`)
)

// parseFatal reads a fatal error log, or the summary of it that the JVM
// prints. It returns nil for any other text.
func parseFatal(log string) *trial.Fatal {
	var fatal trial.Fatal
	if match := fatalSignal.FindStringSubmatch(log); match != nil {
		fatal.Cause = match[1]
	} else if match := fatalInternal.FindStringSubmatch(log); match != nil {
		fatal.Cause = match[1] + " at " + match[2]
	} else if strings.Contains(log, "the Java Runtime Environment") {
		fatal.Cause = "fatal error"
	} else {
		return nil
	}
	if match := compileTask.FindStringSubmatch(log); match != nil {
		// One fault of a compiler shows in many methods, and in whichever inlines them.
		task := match[1] + " compiling " + catalog.HotSpotNames.Apply(match[2])
		fatal.Where, fatal.Detail = "in "+match[1], "the crash was in "+task
		if reason := abortedBailout.FindStringSubmatch(log); reason != nil {
			fatal.Alias = bailout{compiler: match[1], reason: reason[1]}.fatal().String()
		}
		if symbol := nativeSymbol.FindStringSubmatch(log); symbol != nil {
			fatal.Where += ", " + symbol[1]
		} else if !fatalInternal.MatchString(log) {
			fatal.Where, fatal.Detail = "in "+task, ""
		}
	} else if match := compiledFrame.FindStringSubmatch(log); match != nil {
		fatal.Where = "in " + catalog.HotSpotNames.Apply(match[1])
	} else if match := nativeFrame.FindStringSubmatch(log); match != nil {
		fatal.Where = strings.Join(strings.Fields("in "+offset.ReplaceAllString(match[1], "")), " ")
	}
	// A line number moves with every edit of the JVM, and an assertion's text does not.
	if match := assertion.FindStringSubmatch(log); match != nil {
		fatal.Alias, fatal.Detail = fatal.String(), strings.TrimSuffix(fatal.Cause+"; "+fatal.Detail, "; ")
		fatal.Cause = match[1] + values.ReplaceAllString(match[2], "N")
	}
	return &fatal
}
