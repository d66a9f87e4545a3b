package trial

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/text/secret"
)

var (
	// complaint is the line in which a runtime or a test says what went wrong.
	complaint = regexp.MustCompile(`(?im)^.*(exception|error\b|assert|panic|fatal|abort).*$`)
	// thrown is the type of an exception, whose message often holds a wrong value.
	thrown = regexp.MustCompile(`[\w.$]*\w(Exception|Error)\b`)
	// thrownFirst is such a type at the top of a stack trace.
	thrownFirst = regexp.MustCompile(`(?m)^\w+\.` + thrown.String())
	// incidental is what differs between runs of one failure: addresses, ids and values.
	incidental = regexp.MustCompile(`0[xX][0-9a-fA-F]+|\b[0-9a-fA-F]*\d[0-9a-fA-F]*\b`)
)

const maxComplaint = 160

// Signature is equal for runs that failed in the same way, and empty for a
// pass. It starts with the outcome. Of several failures, it is the first's.
func (o Observation) Signature() string {
	if failures := o.testFailures(); len(failures) > 0 && o.onlyTestsFailed() {
		return failures[0].Signature
	}
	return o.processSignature()
}

func (o Observation) processSignature() string {
	detail := ""
	switch {
	case o.Outcome == Pass:
		return ""
	case o.Outcome == Timeout:
		return string(Timeout)
	case o.Outcome == Mismatch:
		detail = "output differs from the baseline"
	case o.Fatal != nil:
		detail = o.Fatal.String()
	case o.Signal != "":
		detail = o.Signal + o.complaint()
	default:
		detail = cmp.Or(o.Reason, fmt.Sprintf("exit code %d%s", o.ExitCode, o.complaint()))
	}
	return string(o.Outcome) + ": " + detail
}

// complaint is what tells one failure's message from another's.
func (o Observation) complaint() string {
	line, _, _ := strings.Cut(o.fromComplaint(), "\n")
	if line == "" {
		return ""
	}
	if name := thrown.FindString(line); name != "" {
		return ", " + name
	}
	return fmt.Sprintf(", %.*s", maxComplaint, strings.TrimSpace(incidental.ReplaceAllString(secret.Mask(line), "N")))
}

// fromComplaint returns the output from the last complaint that begins a message
// on standard error. Earlier ones are often warnings that a passing run prints too.
// With none, it starts at the first stack trace on standard output, where test
// runners put them.
func (o Observation) fromComplaint() string {
	said, from := o.Stderr.Head+"\n"+o.Stderr.Tail, ""
	for _, match := range complaint.FindAllStringIndex(said, -1) {
		if rest := said[match[0]:]; strings.TrimLeft(rest, " \t") == rest || from == "" {
			from = rest
		}
	}
	printed := o.Stdout.Head + "\n" + o.Stdout.Tail
	if match := thrownFirst.FindStringIndex(printed); from == "" && match != nil {
		return printed[match[0]:]
	}
	return from
}

// Excerpt returns up to n lines in which the target says what went wrong, or
// else its last.
func (o Observation) Excerpt(n int) string {
	whole := strings.TrimSpace(o.Stderr.Head)
	if complaint.MatchString(whole) && o.Stderr.Tail == "" && strings.Count(whole, "\n") < n {
		return whole
	}
	if from := o.fromComplaint(); from != "" {
		lines := strings.Split(strings.TrimRight(from, "\r\n"), "\n")
		return strings.Join(lines[:min(n, len(lines))], "\n")
	}
	return cmp.Or(o.Stderr.Last(n), o.Stdout.Last(n))
}
