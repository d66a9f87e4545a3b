package runner

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

var (
	jtrField  = regexp.MustCompile(`(?m)^(test|execStatus)=(.*?)\r?$`)
	jtrEscape = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|.)`)
	jtrTrace  = regexp.MustCompile(`(?m)^[\w.$]+(Exception|Error)\b.*\n(\s+at .*\n)+`)
)

// parseJtr reads the result of one test.
func parseJtr(report string) (trial.TestResult, error) {
	_, rest, _ := strings.Cut(report, "#-----testresult-----")
	properties, sections, _ := strings.Cut(rest, "#section:")
	fields := map[string]string{}
	for _, match := range jtrField.FindAllStringSubmatch(properties, -1) {
		fields[match[1]] = jtrEscape.ReplaceAllStringFunc(match[2], unescapeProperty)
	}
	result, status := trial.TestResult{Name: fields["test"]}, fields["execStatus"]
	switch {
	case result.Name == "" || status == "":
		return result, errors.New("the result is cut short, or is not jtreg's")
	case strings.HasPrefix(status, "Passed. Skipped"), strings.HasPrefix(status, "Not run."):
		result.Outcome = trial.Skipped
	case strings.HasPrefix(status, "Passed."):
		result.Outcome = trial.Pass
	default:
		result.Outcome, result.Message = trial.Fail, excerpt(status+"\n"+jtrTrace.FindString(sections))
		if _, crash, crashed := strings.Cut(sections, "# A fatal error has been detected"); crashed {
			result.Outcome, result.Message = trial.Crash, excerpt("A fatal error has been detected"+strings.ReplaceAll(crash, "\n#\n", "\n"))
		}
	}
	return result, nil
}

func unescapeProperty(escape string) string {
	if text, err := strconv.Unquote(`"` + escape + `"`); err == nil {
		return text
	}
	return escape[1:]
}
