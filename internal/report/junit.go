package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/jitstress/jitstress/internal/campaign"
	"github.com/jitstress/jitstress/internal/trial"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds string        `xml:"time,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a sweep as JUnit XML: a case for each test's passing
// rounds, a failure for each distinct failure, and an error for each gap.
func WriteJUnit(w io.Writer, s campaign.Summary) error {
	suite := junitSuite{Name: "jitstress"}
	class := func(test string) string { return cmp.Or(test, s.Tests[0].Command) }
	addError := func(test, name, message string) {
		suite.Errors++
		suite.Cases = append(suite.Cases, junitCase{Class: class(test), Name: name, Error: &junitProblem{message, "incomplete", message}})
	}
	for _, t := range s.Tests {
		passed, elapsed := 0, 0.0
		for _, round := range t.Rounds {
			if round.Outcome == trial.Pass {
				passed, elapsed = passed+1, elapsed+round.Metrics[trial.ElapsedSeconds]
			}
		}
		if passed > 0 {
			suite.Cases = append(suite.Cases, junitCase{Class: class(t.Name), Name: "passing rounds", Seconds: fmt.Sprintf("%.3f", elapsed)})
		}
		if t.Problem != "" {
			addError(t.Name, "not swept", t.Problem)
		}
	}
	for _, f := range s.Failures {
		var text strings.Builder
		writeSweepFailure(&text, f)
		suite.Failures++
		suite.Cases = append(suite.Cases, junitCase{Class: class(f.Test), Name: f.Signature, Failure: &junitProblem{f.Signature, string(f.Outcome), text.String()}})
	}
	for _, missing := range s.Missing {
		addError(missing.Test, fmt.Sprint("shard ", missing.Shard), missing.Reason)
	}
	suite.Tests = len(suite.Cases)
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	}
	return err
}
