package trial

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var (
	// complaint is the line in which a runtime or a test says what went wrong.
	complaint = regexp.MustCompile(`(?im)^.*(exception|error\b|assert|panic|fatal|abort).*$`)
	// thrown is the type of an exception, whose message often holds a wrong value.
	thrown = regexp.MustCompile(`[\w.$]*\w(Exception|Error)\b`)
	// incidental is what differs between runs of one failure: addresses, ids and values.
	incidental = regexp.MustCompile(`0[xX][0-9a-fA-F]+|\b[0-9a-fA-F]*\d[0-9a-fA-F]*\b`)
)

const maxComplaint = 160

// Signature is equal for runs that failed in the same way, and empty for a
// pass. It starts with the outcome.
func (o Observation) Signature() string {
	detail := ""
	switch {
	case o.Outcome == Pass:
		return ""
	case o.Outcome == Timeout:
		return string(Timeout)
	case o.Outcome == Mismatch:
		detail = "output differs from the baseline"
	case o.Fatal != nil:
		detail = strings.TrimSpace(o.Fatal.Cause + " " + o.Fatal.Where)
	case o.Signal != "":
		detail = o.Signal + o.complaint()
	default:
		detail = cmp.Or(o.Reason, fmt.Sprintf("exit code %d%s", o.ExitCode, o.complaint()))
	}
	return string(o.Outcome) + ": " + detail
}

// complaint takes the last complaint that begins a message on standard error.
// Earlier ones are often warnings that a passing run prints too.
func (o Observation) complaint() string {
	line := ""
	for _, match := range complaint.FindAllString(o.Stderr.Head+"\n"+o.Stderr.Tail, -1) {
		if strings.TrimLeft(match, " \t") == match || line == "" {
			line = match
		}
	}
	if line == "" {
		return ""
	}
	if name := thrown.FindString(line); name != "" {
		return ", " + name
	}
	return fmt.Sprintf(", %.*s", maxComplaint, strings.TrimSpace(incidental.ReplaceAllString(line, "N")))
}
