package runner

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

const (
	maxReport       = 256 << 20
	nestedSeparator = " > "
)

// ReadReports reads files of JUnit XML or TRX.
func ReadReports(paths []string) ([]Case, error) {
	var cases []Case
	for _, path := range paths {
		text, err := readReport(path)
		if err != nil {
			return cases, err
		}
		results, err := parseReport(text)
		if err != nil {
			return cases, fmt.Errorf("%s: %w", path, err)
		}
		for _, result := range results {
			cases = append(cases, Case{result, path})
		}
	}
	return cases, nil
}

// readReport is lenient, since a report holds whatever bytes its tests printed.
func readReport(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > maxReport {
		return "", fmt.Errorf("%s is over the limit of %d MiB for a test report", path, maxReport>>20)
	}
	decoded, err := textfile.Decode(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	text, err := io.ReadAll(io.LimitReader(decoded, maxReport))
	return strings.ToValidUTF8(string(text), "\uFFFD"), err
}

// readEnd returns as much of a long output as a summary of failures can need.
func readEnd(path string) (string, error) {
	const longestSummary = 64 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.NewSectionReader(file, max(0, size-longestSummary), longestSummary))
	return strings.ToValidUTF8(string(text), "\uFFFD"), err
}

// controlReference is a character that XML forbids, such as the escape of a colour.
var controlReference = regexp.MustCompile(`&#(0*([0-8]|1[124-9]|2\d|3[01])|x0*([0-8bcefBCEF]|1[0-9a-fA-F]));`)

func parseReport(text string) ([]trial.TestResult, error) {
	text = strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, controlReference.ReplaceAllString(text, ""))
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var root struct {
		XMLName xml.Name
		junitSuite
		trxRun
	}
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty, or is neither JUnit XML nor TRX")
	} else if err != nil {
		return nil, fmt.Errorf("it is cut short, or is neither JUnit XML nor TRX: %w", err)
	}
	switch root.XMLName.Local {
	case "testsuite", "testsuites":
		return root.junitSuite.results(""), nil
	case "TestRun":
		return root.trxRun.results(), nil
	}
	return nil, fmt.Errorf("it starts with <%s>, so it is neither JUnit XML nor TRX", root.XMLName.Local)
}

type junitSuite struct {
	Name   string       `xml:"name,attr"`
	Suites []junitSuite `xml:"testsuite"`
	Cases  []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name     string    `xml:"name,attr"`
	Class    string    `xml:"classname,attr"`
	Skipped  *struct{} `xml:"skipped"`
	Failures []problem `xml:"failure"`
	Errors   []problem `xml:"error"`
	// Surefire writes these for a test that passed when it was run again, with
	// the compiled code perhaps thrown away.
	FlakyFailures []problem `xml:"flakyFailure"`
	FlakyErrors   []problem `xml:"flakyError"`
}

type problem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// results names a case by its class, or where it has none by the suites around it.
func (s junitSuite) results(within string) (results []trial.TestResult) {
	for _, c := range s.Cases {
		result := trial.TestResult{Name: within + c.Name, Outcome: trial.Pass}
		// Node gives every case the class "test".
		if c.Class != "" && c.Class != "test" {
			result.Name = strings.TrimSuffix(c.Class+"#"+strings.TrimSuffix(c.Name, "()"), "#")
		}
		if c.Name == c.Class && c.Name != "" {
			result.Name = c.Class
		}
		problems := slices.Concat(c.Failures, c.Errors, c.FlakyFailures, c.FlakyErrors)
		if c.Skipped != nil {
			result.Outcome = trial.Skipped
		} else if len(problems) > 0 {
			first := problems[0]
			result.Outcome, result.Message = trial.Fail, excerpt(first.Text)
			if headline, _, _ := strings.Cut(first.Message, "\n"); result.Message == "" || !strings.Contains(first.Text, headline) {
				result.Message = excerpt(strings.TrimPrefix(first.Type+": "+first.Message, ": ") + "\n" + result.Message)
			}
		}
		results = append(results, result)
	}
	for _, inner := range s.Suites {
		results = append(results, inner.results(within+inner.Name+nestedSeparator)...)
	}
	return results
}

type trxRun struct {
	Results []struct {
		ID      string `xml:"testId,attr"`
		Name    string `xml:"testName,attr"`
		Outcome string `xml:"outcome,attr"`
		Message string `xml:"Output>ErrorInfo>Message"`
		Trace   string `xml:"Output>ErrorInfo>StackTrace"`
	} `xml:"Results>UnitTestResult"`
	Definitions []struct {
		ID     string `xml:"id,attr"`
		Method struct {
			Class string `xml:"className,attr"`
		} `xml:"TestMethod"`
	} `xml:"TestDefinitions>UnitTest"`
}

func (t trxRun) results() (results []trial.TestResult) {
	classes := map[string]string{}
	for _, definition := range t.Definitions {
		classes[definition.ID], _, _ = strings.Cut(definition.Method.Class, ",") // older files add the assembly
	}
	for _, r := range t.Results {
		result := trial.TestResult{Name: r.Name, Outcome: trial.Skipped}
		if class := classes[r.ID]; class != "" && !strings.HasPrefix(r.Name, class+".") {
			result.Name = class + "." + r.Name
		}
		switch r.Outcome {
		case "Passed", "PassedButRunAborted", "Warning", "Completed":
			result.Outcome = trial.Pass
		case "Failed", "Error", "Timeout", "Aborted":
			result.Outcome, result.Message = trial.Fail, excerpt(cmp.Or(r.Message, r.Outcome)+"\n"+r.Trace)
		}
		results = append(results, result)
	}
	return results
}

// excerpt is the start of a failure's message.
func excerpt(text string) string {
	const mostLines, mostCharacters = 8, 1500
	lines := strings.SplitN(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), "\n", mostLines+1)
	return fmt.Sprintf("%.*s", mostCharacters, strings.Join(lines[:min(len(lines), mostLines)], "\n"))
}

// identity is an object's hash code or a lambda's address in a case's name, which
// stress may change. Selection.java drops the first in the same way.
var identity = regexp.MustCompile(`(@)[0-9a-f]{5,8}\b|(\$\$Lambda)[$\d]*/0x[0-9a-f]+`)

// Merge makes names the same from run to run, and gives each its worst result and a count of the rest.
func Merge(cases []Case) (merged []Case) {
	places := map[string]int{}
	for _, c := range cases {
		c.Name = identity.ReplaceAllString(c.Name, "$1$2")
		at, known := places[c.Name]
		if !known {
			places[c.Name] = len(merged)
			merged = append(merged, c)
			continue
		}
		passes := merged[at].Passes() + c.Passes()
		if !merged[at].Failed() && c.Outcome != trial.Skipped || c.Outcome == trial.Crash {
			merged[at] = c
		}
		merged[at].Namesakes += passes - merged[at].Passes()
	}
	return merged
}
