package coreclr

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

var (
	// jitAssertion is how a Checked JIT fails.
	jitAssertion = regexp.MustCompile(`Assertion failed '(.*)' in '(.*)' during '`)
	// lastWords is how the runtime ends a process. From .NET 10 the cause is on the next line.
	lastWords = regexp.MustCompile(`(?m)^(?:Fatal error\.\s+([^:(\r\n]*)|(Stack overflow)\.|Unhandled exception\. (System\.(?:AccessViolation|InvalidProgram)Exception))`)
)

// fatalError names a crash of the runtime itself. It leaves out the managed
// stack, whose frames come and go as stress changes what is inlined.
func fatalError(seen trial.Observation, expectExit int, compiling *string) *trial.Fatal {
	if seen.Outcome == trial.Timeout || seen.Signal == "" && seen.ExitCode == expectExit {
		return nil
	}
	stderr := seen.Stderr.Head + "\n" + seen.Stderr.Tail
	if match := jitAssertion.FindStringSubmatch(stderr); match != nil {
		return &trial.Fatal{Cause: "assertion '" + match[1] + "'", Where: "compiling " + catalog.CoreCLRNames.Apply(match[2])}
	}
	if compiling != nil {
		return &trial.Fatal{Cause: cmp.Or(seen.Signal, "a fatal signal"), Where: "compiling " + cmp.Or(*compiling, "a dynamic method")}
	}
	if match := lastWords.FindStringSubmatch(stderr); match != nil {
		return &trial.Fatal{Cause: cmp.Or(strings.TrimRight(strings.Join(match[1:], ""), ". "), "fatal error")}
	}
	return nil
}
