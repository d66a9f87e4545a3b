package coreclr

import (
	"context"
	_ "embed" // for the hook's source
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

//go:embed hook/StartupHook.cs
var hookSource string

const hookLibrary = "JitStressHook.dll"

// buildHook compiles the startup hook with the SDK of one of the hosts, unless
// the cache has it, and returns its path.
func buildHook(ctx context.Context, hosts []string) (string, error) {
	flags := []string{"-nologo", "-noconfig", "-nostdlib", "-optimize", "-deterministic", "-target:library", "-out:" + hookLibrary, "StartupHook.cs"}
	dir, err := cached("coreclr-hook", map[string]string{"StartupHook.cs": hookSource}, flags, func(dir string) error {
		for _, host := range hosts {
			sdks := versionsIn(filepath.Join(filepath.Dir(host), "sdk"), "Roslyn/bincore/csc.dll")
			if len(sdks) == 0 {
				continue
			}
			sdk := sdks[len(sdks)-1]
			csc := []string{host, filepath.Join(sdk, "Roslyn/bincore/csc.dll"), "-reference:" + filepath.Join(sdk, "ref/netstandard.dll")}
			if _, err := runTool(ctx, dir, append(csc, flags...)...); err != nil {
				return fmt.Errorf("the startup hook did not compile (%w)", err)
			}
			return nil
		}
		return errors.New("the startup hook needs a .NET SDK to build it once; put an SDK's dotnet on PATH")
	})
	return filepath.Join(dir, hookLibrary), err
}

// hookVariable adds the hook to those that the user has.
func hookVariable(hook string, user settings) string {
	const name = "DOTNET_STARTUP_HOOKS"
	if theirs := user.variable(name); theirs != "" {
		hook += string(os.PathListSeparator) + theirs
	}
	return name + "=" + hook
}
