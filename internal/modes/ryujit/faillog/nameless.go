package faillog

import (
	"regexp"
	"strings"
)

var (
	// quotedAssert is how a report's title gives an assert.
	quotedAssert = regexp.MustCompile(`Assertion failed:? '(.+?)'(?: during '([^']*)'|$|[^\w'])`)
	// superpmi.py sums up each assert as a line of "condition (file:line)", and one for each context.
	summedAssert  = regexp.MustCompile(`^(.+) \(.+\.(?:cpp|hpp|h):\d+\)$`)
	summedContext = regexp.MustCompile(`^(.+\.mch) # (\d+) : IL size`)
)

// noteNameless keeps the first assert that comes without its method, in case
// the log has none with one.
func (r *reader) noteNameless(number int, line string) {
	previous := r.previousLine
	if strings.TrimSpace(line) != "" {
		r.previousLine = line
	}
	if r.nameless.Host.Context != "" || len(line) > maxAssert {
		return
	}
	if r.nameless.Line == 0 && strings.Contains(line, "Assertion failed") {
		if match := quotedAssert.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			r.nameless = Failure{Line: number, Assert: Assert{Condition: match[1], Phase: match[2]}}
		}
	}
	if !strings.Contains(line, ".mch # ") {
		return
	}
	assert, context := summedAssert.FindStringSubmatch(withoutTimestamps(previous)), summedContext.FindStringSubmatch(withoutTimestamps(line))
	if assert != nil && context != nil {
		r.nameless = Failure{Line: number, Assert: Assert{Condition: assert[1]}}
		r.nameless.Host = Host{Machine: r.host.Machine, Tool: SuperPMI, Context: context[2], Collection: context[1], JIT: r.host.JIT}
	}
}
