package runner

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

var consoleLauncher = regexp.MustCompile(`^org\.junit\.platform\.console\.ConsoleLauncher$|^[^:;]*junit-platform-console[^/\\:;]*\.jar$`)

var junit5Selectors = []string{
	"-c", "--select-class", "-m", "--select-method", "-p", "--select-package", "-d", "--select-directory",
	"-f", "--select-file", "-o", "--select-module", "-u", "--select-uri", "-r", "--select-resource",
}

// junit5 is the JUnit Platform's console launcher, which runs tests in its own JVM.
type junit5 struct{ info Info }

func launcherAt(args []string) int {
	for i := len(args) - 1; i > 0; i-- {
		if consoleLauncher.MatchString(args[i]) && (args[i-1] == "-jar" || !strings.HasSuffix(args[i], ".jar")) {
			return i
		}
	}
	return -1
}

func isJUnit5(args []string) bool { return named("java")(args) && launcherAt(args) > 0 }

func openJUnit5(_ context.Context, command trial.Command) Runner {
	info := Info{Narrows: true}
	if dir := optionValue(command.Args, "--reports-dir"); dir != "" {
		info.Reports = []string{filepath.ToSlash(filepath.Join(dir, "TEST-*.xml"))}
	} else {
		info.OwnReports = []string{"reports/TEST-*.xml"}
	}
	return junit5{info}
}

func (j junit5) Info() Info { return j.info }

func (j junit5) Prepare(run Run, launch engine.Launch) (engine.Launch, error) {
	at := launcherAt(launch.Args) + 1
	own := slices.Clone(launch.Args[at:])
	if j.info.OwnReports != nil {
		own = append(own, "--reports-dir="+filepath.Join(run.Dir, "reports"))
	}
	if len(run.Tests) > 0 {
		own = append(withoutScanning(withoutOptions(own, junit5Selectors...)), junit5Selection(run.Tests)...)
	}
	launch.Args = slices.Concat(launch.Args[:at], own)
	return launch, nil
}

// withoutScanning removes --scan-classpath, whose value is optional.
func withoutScanning(args []string) (rest []string) {
	scanning := false
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			scanning = strings.HasPrefix(arg, "--scan-")
		}
		if !scanning {
			rest = append(rest, arg)
		}
	}
	return rest
}

// junit5Selection takes a whole class where a method has parameters, since a
// selector needs their full type names and reports give the simple ones.
func junit5Selection(tests []string) (selectors []string) {
	for _, test := range tests {
		if class, method, suffix := splitName(test); method != "" && suffix == "" {
			selectors = append(selectors, "--select-method="+test)
		} else {
			selectors = append(selectors, "--select-class="+class)
		}
	}
	return distinct(selectors)
}
