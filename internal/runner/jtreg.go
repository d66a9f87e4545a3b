package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/proc"
	"github.com/jitstress/jitstress/internal/trial"
)

const jtregWork = "jtreg"

var (
	collectorFlag = regexp.MustCompile(`-XX:\+Use(Serial|Parallel|G1|Shenandoah|Z|Epsilon)GC\b`)
	// collectorSetting goes with a choice of collector.
	collectorSetting = regexp.MustCompile(`^-Xmn|^-XX:[+-]?(Shenandoah|G1|Z[A-Z]|Use\w+GC$)`)
)

// jtreg runs the JDK's regression tests, each run in a work folder of its own.
type jtreg struct{ info Info }

func openJtreg(_ context.Context, command trial.Command) Runner {
	info := Info{Places: true, Narrows: true, Silent: true}
	if jdk := optionValue(command.Args, "-jdk", "-testjdk"); jdk != "" {
		home, _ := filepath.Abs(inFolder(command, jdk))
		info.ProbeEnv = []string{"JAVA_HOME=" + home}
	}
	base := optionValue(command.Args, "-dir")
	for _, word := range withoutOptions(withoutFolders(command.Args[1:]), "-jdk", "-testjdk", "-compilejdk", "-dir") {
		path, _, _ := strings.Cut(word, "#")
		if !filepath.IsAbs(path) {
			path = filepath.Join(base, path)
		}
		if _, err := os.Stat(inFolder(command, path)); err == nil {
			info.Program = append(info.Program, path)
		}
	}
	return jtreg{info}
}

func withoutFolders(args []string) []string {
	return withoutOptions(args, "-w", "-workDir", "-r", "-reportDir")
}

func (j jtreg) Info() Info { return j.info }

func (jtreg) Prepare(run Run, launch adapter.Launch) (adapter.Launch, error) {
	// jtreg clears the environment of its tests but for the variables that -e names.
	variables := []string{proc.TagVariable}
	for _, setting := range launch.Env {
		name, _, _ := strings.Cut(setting, "=")
		variables = append(variables, name)
	}
	// Unlike -vmoption, -javaoption does not reach the compiler.
	added := append(prefixed("-javaoption:", launch.Options), "-w:"+filepath.Join(run.Dir, jtregWork), "-nr", "-e:"+strings.Join(variables, ","))
	launch.Args = inserted(withoutFolders(launch.Args), 1, added...)
	if len(run.Tests) == 0 {
		return launch, nil
	}
	list := filepath.Join(run.Dir, "selected.txt")
	launch.Args = inserted(withoutOptions(launch.Args, "-match"), 1, "-match:"+list)
	return launch, os.WriteFile(list, []byte(strings.Join(run.Tests, " 0000000 generic-all\n")+" 0000000 generic-all\n"), 0o600)
}

// Retry runs the tests that choose another collector than the stress does, with
// the rest of the stress. Any other flag of a test's wins by coming later.
func (j jtreg) Retry(run Run, launch adapter.Launch) (adapter.Launch, error) {
	chosen := collectorFlag.FindString(strings.Join(launch.Options, " "))
	if chosen == "" || !discardRefusals(run.Dir) {
		return adapter.Launch{}, nil
	}
	results, err := j.Collect(run)
	if err != nil {
		return adapter.Launch{}, err
	}
	run.Tests = nil
	for _, test := range results.Cases {
		if !test.Failed() {
			continue
		}
		report, err := readReport(test.Report)
		if err != nil {
			return adapter.Launch{}, err
		}
		if slices.ContainsFunc(collectorFlag.FindAllString(report, -1), func(own string) bool { return own != chosen }) {
			run.Tests = append(run.Tests, test.Name)
		}
	}
	if run.Tests == nil {
		return adapter.Launch{}, nil
	}
	launch.Options = slices.DeleteFunc(slices.Clone(launch.Options), collectorSetting.MatchString)
	return j.Prepare(run, launch)
}

// discardRefusals removes the logs of the JVMs that were given two collectors, which
// the adapter would take for a fault of the stress. It reports whether there were any.
func discardRefusals(dir string) (found bool) {
	const longestRefusal = 1 << 20
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || filepath.Ext(entry.Name()) != ".xml" || info.Size() > longestRefusal {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if log, _ := os.ReadFile(path); bytes.Contains(log, []byte("Multiple garbage collectors selected")) {
			found = os.Remove(path) == nil || found
		}
	}
	return found
}

func (jtreg) Collect(run Run) (Results, error) {
	// A test's @requires may rule out the stress, and jtreg then leaves no trace of it.
	results := Results{Complete: true}
	err := filepath.WalkDir(filepath.Join(run.Dir, jtregWork), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jtr" {
			return err
		}
		report, err := readReport(path)
		if err != nil {
			return err
		}
		result, err := parseJtr(report)
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
		results.Cases = append(results.Cases, Case{result, path})
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return Results{}, nil
	}
	return results, err
}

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
