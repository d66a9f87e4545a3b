package compiler

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed java csharp
var wrappers embed.FS

// install returns a folder in the user's cache with a language's wrapper, which
// a command has compiled there. The folder appears whole or not at all.
func install(ctx context.Context, language string, command []string, product string) (string, error) {
	sources, err := fs.Sub(wrappers, language)
	if err != nil {
		return "", err
	}
	names, err := fs.Glob(sources, "*")
	if err != nil {
		return "", err
	}
	key := sha256.New()
	fmt.Fprintf(key, "%q", command)
	if tool, err := os.Stat(command[0]); err == nil {
		fmt.Fprint(key, tool.ModTime().Unix())
	}
	for _, name := range names {
		text, _ := fs.ReadFile(sources, name) // embedded, and just listed
		key.Write(text)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "jitstress", fmt.Sprintf("shrink-%s-%.8x", language, key.Sum(nil)))
	if exists(filepath.Join(dir, product)) {
		return dir, nil
	}

	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", err
	}
	aside, err := os.MkdirTemp(filepath.Dir(dir), "building-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(aside) }()
	if err := os.CopyFS(aside, sources); err != nil {
		return "", err
	}
	tool := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], names)...)
	tool.Dir, tool.Env = aside, toolEnvironment()
	if said, err := tool.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s did not compile jitstress's wrapper for it (%w): %.2000s", command[0], err, said)
	}
	if !exists(filepath.Join(dir, product)) {
		_ = os.RemoveAll(dir) // what a cleaner of caches left of it
	}
	if err := os.Rename(aside, dir); err != nil && !exists(filepath.Join(dir, product)) {
		return "", err
	}
	return dir, nil
}

// toolEnvironment is free of the settings that are meant for the failing program.
func toolEnvironment() []string {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return slices.ContainsFunc([]string{"DOTNET_", "COMPlus_", "CORECLR_", "JAVA_TOOL_OPTIONS=", "JDK_JAVA", "_JAVA_OPTIONS=", "CLASSPATH="},
			func(prefix string) bool { return strings.HasPrefix(setting, prefix) })
	})
	return append(env, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// NoCompilerError says that none of the places that were tried has a compiler.
type NoCompilerError struct{ Wanted string }

func (e *NoCompilerError) Error() string { return "found no " + e.Wanted }

// located returns the real paths of those programs that exist.
func located(programs []string) (paths []string) {
	for _, program := range programs {
		path, err := exec.LookPath(program)
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
