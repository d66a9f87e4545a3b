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

// processFailure is how the process ended, whatever its tests say.
func (o Observation) processFailure() Failure {
	f := Failure{Outcome: o.Outcome}
	switch {
	case o.Outcome == Timeout:
	case o.Outcome == Mismatch:
		f.Cause = "output differs from the baseline"
	case o.Fatal != nil:
		f.Cause, f.Where = o.Fatal.Cause, o.Fatal.Where
	case o.Signal == "" && o.Reason != "":
		f.Cause = o.Reason
	default:
		f.Cause = cmp.Or(o.Signal, fmt.Sprintf("exit code %d", o.ExitCode))
		line, _, _ := strings.Cut(o.fromComplaint(), "\n")
		if f.Exception = thrown.FindString(line); f.Exception == "" && line != "" {
			f.Cause += fmt.Sprintf(", %.*s", maxComplaint, strings.TrimSpace(incidental.ReplaceAllString(secret.Mask(line), "N")))
		}
	}
	return f
}

// storedFailure is the form in which every release's files hold a failure.
var storedFailure = regexp.MustCompile(`(?s)^(\w*)(?:: (?:test (.+?)(?: (` + vanished + `))?|(.*?)(?: ((?:in|compiling) .*?))?))?(?:, (` + thrown.String() + `))?$`)

// MarshalText stores a failure as its signature.
func (f Failure) MarshalText() ([]byte, error) { return []byte(f.Signature()), nil }

// UnmarshalText reads a stored failure.
func (f *Failure) UnmarshalText(text []byte) error {
	parts := storedFailure.FindStringSubmatch(string(text))
	if parts == nil {
		return fmt.Errorf("%q is no signature; one starts with an outcome, as in \"fail: exit code 1\"", text)
	}
	*f = Failure{Outcome: Outcome(parts[1]), Test: parts[2], Cause: parts[3] + parts[4], Where: parts[5], Exception: parts[6]}
	return nil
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
