// Package testenv finds the real runtimes and tools that tests drive.
//
// .ci/install puts them under $JITSTRESS_RUNTIMES. A test that needs one that
// is missing is skipped, except under CI, where it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root is the folder that holds the pinned runtimes.
func Root() string {
	if root := os.Getenv("JITSTRESS_RUNTIMES"); root != "" {
		return root
	}
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "jitstress-runtimes")
}

// Pinned returns the path of a file in a pinned runtime, such as
// Pinned(t, "jdk17", "bin/java").
func Pinned(t testing.TB, name, file string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("skipped: -short leaves out the tests that drive %s", name)
	}
	path := filepath.Join(Root(), name, file)
	if _, err := os.Stat(path); err != nil {
		Missing(t, name)
	}
	return path
}

// Program returns the path of a program on PATH, such as cc.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Missing ends a test that cannot run without something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing; .ci/run installs it", what)
	}
	t.Skipf("skipped: %s is missing; .ci/run installs it", what)
}

// checkout is found at the start, since a test may change its folder.
var checkout = func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Checkout returns the path of a file in this repository.
func Checkout(file string) string { return filepath.Join(checkout, file) }

// CompileJava compiles sources of this repository with JDK 17, and returns
// the folder of class files.
func CompileJava(t testing.TB, sources ...string) string {
	t.Helper()
	classes := t.TempDir()
	javac := exec.Command(Pinned(t, "jdk17", "bin/javac"), "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", classes)
	for _, source := range sources {
		javac.Args = append(javac.Args, Checkout(source))
	}
	if output, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, output)
	}
	return classes
}
