package runner

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

const selectionClass = "org.junit.jitstress.Selection"

//go:embed Selection.java
var selectionSource []byte

// buildSelection returns a folder that holds Selection.java compiled. It is "" for
// a JUnit before 4.12, which has no filters, and where there is no compiler.
func buildSelection(ctx context.Context, command trial.Command, classPath string) string {
	junit := findFilteringJUnit(command, classPath)
	cache, err := os.UserCacheDir()
	if junit == "" || err != nil {
		return ""
	}
	built := filepath.Join(cache, "jitstress", fmt.Sprintf("junit4-%.8x", sha256.Sum256(selectionSource)))
	if !isBuilt(built) && compileSelection(ctx, command, junit, built) != nil && !isBuilt(built) {
		return ""
	}
	return built
}

func isBuilt(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, strings.ReplaceAll(selectionClass, ".", "/")+".class"))
	return err == nil && info.Size() > 0
}

// compileSelection builds aside and renames, since another jitstress may be doing the same.
func compileSelection(ctx context.Context, command trial.Command, junit, built string) error {
	java, err := engine.LookPath(command)
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	err = cmp.Or(err, os.MkdirAll(filepath.Dir(built), 0o700))
	if err != nil {
		return err
	}
	aside, err := os.MkdirTemp(filepath.Dir(built), "building-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(aside) }()
	source := filepath.Join(aside, "Selection.java")
	if err := os.WriteFile(source, selectionSource, 0o600); err != nil {
		return err
	}
	javac := exec.CommandContext(ctx, filepath.Join(filepath.Dir(java), "javac"), "--release", "17", "-proc:none", "-cp", junit, "-d", aside, source)
	if err := javac.Run(); err != nil || isBuilt(built) {
		return err
	}
	return errors.Join(os.RemoveAll(built), os.Rename(aside, built))
}

func findFilteringJUnit(command trial.Command, classPath string) string {
	for _, entry := range filepath.SplitList(classPath) {
		jars := []string{inFolder(command, entry)}
		if filepath.Base(entry) == "*" {
			jars, _ = filepath.Glob(jars[0] + ".jar")
		}
		if at := slices.IndexFunc(jars, hasFilters); at >= 0 {
			return jars[at]
		}
	}
	return ""
}

func hasFilters(jar string) bool {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }()
	return slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Name == "org/junit/runner/FilterFactory.class" })
}
