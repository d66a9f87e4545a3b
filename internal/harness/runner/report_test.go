package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/jitstress/jitstress/internal/trial"
)

const (
	junitXML = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="all">
  <testcase classname="p.A" name="é()"><system-out>&#27;[1m` + "\x1b" + `</system-out></testcase>
  <testcase classname="p.A" name="b[p.K@1b6d3586]"/>
  <testcase classname="p.A" name="b[p.K@4554617c]"><failure type="p.BadError" message="got &lt;1&gt;"/></testcase>
  <testcase classname="p.A" name="c"><skipped/></testcase>
  <testcase classname="p.A" name="d"><flakyFailure message="once"/></testcase>
  <testcase classname="p.B" name=""><error message="no"><![CDATA[p.SetUpError: no]]></error></testcase>
  <testcase name="plain"/>
</testsuite></testsuites>`
	trx = `<?xml version="1.0" encoding="utf-8"?>
<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">
  <Results>
    <UnitTestResult testId="1" testName="Adds" outcome="Passed"/>
    <UnitTestResult testId="2" testName="N.C.Sorts(n: 2)" outcome="Failed">
      <Output><ErrorInfo><Message>not sorted</Message><StackTrace>at N.C.Sorts</StackTrace></ErrorInfo></Output>
    </UnitTestResult>
    <UnitTestResult testId="3" testName="Later" outcome="NotExecuted"/>
  </Results>
  <TestDefinitions>
    <UnitTest id="1"><TestMethod className="N.C, Tests"/></UnitTest><UnitTest id="2"><TestMethod className="N.C"/></UnitTest>
  </TestDefinitions>
</TestRun>`
	jtr = `#Test Results (version 2)
#-----testresult-----
execStatus=Failed. Unexpected exit from test [exit code\: 1]
test=c2/T\u00e9.java\#id1

#section:main
# A fatal error has been detected by the Java Runtime Environment:
#
#  SIGSEGV (0xb)`
	junitCoreOutput = `JUnit version 4.13.2
.E1) printed(by.A)
.E
Time: 1,204.5
There were 2 failures:
1) a[f(x)](p.A)
java.lang.AssertionError: list:
3) item
2) p.B
java.lang.Error

FAILURES!!!
Tests run: 1,  Failures: 2
`
)

func result(name string, outcome trial.Outcome, message string) trial.TestResult {
	return trial.TestResult{Name: name, Outcome: outcome, Message: message}
}

func read(t *testing.T, text string) (results []trial.TestResult, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.xml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	cases, err := ReadReports([]string{path})
	for _, c := range Merge(cases) {
		results = append(results, c.TestResult)
	}
	return results, err
}

func TestReportsAreReadHoweverTheyAreSaved(t *testing.T) {
	for text, want := range map[string][]trial.TestResult{
		junitXML: {
			result("p.A#é", trial.Pass, ""), {Name: "p.A#b[p.K@]", Outcome: trial.Fail, Message: "p.BadError: got <1>", Namesakes: 1}, result("p.A#c", trial.Skipped, ""),
			result("p.A#d", trial.Fail, "once"), result("p.B", trial.Fail, "p.SetUpError: no"), result("all > plain", trial.Pass, ""),
		},
		trx: {result("N.C.Adds", trial.Pass, ""), result("N.C.Sorts(n: 2)", trial.Fail, "not sorted\nat N.C.Sorts"), result("Later", trial.Skipped, "")},
	} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(text, "-8", "-16", 1))
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "\n\n" + text, wide} {
			got, err := read(t, saved)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%v\n%s", err, diff)
			}
		}
	}
}

func TestACutReportIsAnErrorAndNotAShorterList(t *testing.T) {
	for _, text := range []string{"", junitXML[:len(junitXML)-5], trx[:len(trx)/2], "<html/>", "ok 1"} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), "report.xml: it ") {
			t.Errorf("%.20q gave %v", text, err)
		}
	}
	if _, err := parseJtr(jtr[:60]); err == nil {
		t.Error("a cut .jtr was read")
	}
	if _, finished := parseJUnit4(junitCoreOutput[:120]); finished {
		t.Error("cut output was read")
	}
}

func TestJtr(t *testing.T) {
	got, err := parseJtr(jtr)
	want := result("c2/Té.java#id1", trial.Crash, "A fatal error has been detected by the Java Runtime Environment:\n#  SIGSEGV (0xb)")
	if err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestJUnitCoresFailures(t *testing.T) {
	want := []trial.TestResult{result("p.A#a[f(x)]", trial.Fail, "java.lang.AssertionError: list:\n3) item"), result("p.B", trial.Fail, "java.lang.Error")}
	for _, output := range []string{junitCoreOutput, strings.ReplaceAll(junitCoreOutput, "\n", "\r\n")} {
		got, _ := parseJUnit4(output)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func FuzzResults(f *testing.F) {
	for _, seed := range []string{junitXML, trx, jtr, junitCoreOutput} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		results, _ := parseReport(text)
		failures, _ := parseJUnit4(text)
		if one, err := parseJtr(text); err == nil {
			results = append(results, one)
		}
		for _, r := range append(results, failures...) {
			if r.Outcome == "" {
				t.Errorf("%q has no outcome", r.Name)
			}
		}
	})
}
