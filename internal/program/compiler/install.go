package compiler

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/helpercache"
)

//go:embed java csharp
var wrappers embed.FS

// install returns a folder in the user's cache with a language's wrapper, which
// a command has compiled there.
func install(ctx context.Context, language string, command []string) (string, error) {
	sources, recipe := helpercache.Sources(wrappers, language), slices.Clone(command)
	if tool, err := os.Stat(command[0]); err == nil {
		recipe = append(recipe, tool.ModTime().UTC().String())
	}
	return helpercache.Build("shrink-"+language, sources, recipe, func(dir string) error {
		tool := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], slices.Sorted(maps.Keys(sources)))...)
		tool.Dir, tool.Env = dir, toolEnvironment()
		if said, err := tool.CombinedOutput(); err != nil {
			return fmt.Errorf("%s did not compile jitstress's wrapper for it (%w): %.2000s", command[0], err, said)
		}
		return nil
	})
}

// toolEnvironment is free of the settings that are meant for the failing program.
func toolEnvironment() []string {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return slices.ContainsFunc([]string{"DOTNET_", "COMPlus_", "CORECLR_", "JAVA_TOOL_OPTIONS=", "JDK_JAVA", "_JAVA_OPTIONS=", "CLASSPATH="},
			func(prefix string) bool { return strings.HasPrefix(setting, prefix) })
	})
	return append(env, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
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
