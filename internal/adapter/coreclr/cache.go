package coreclr

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// cached returns a folder in the user's cache with the sources and what build
// made of them. The recipe is whatever else shapes the result. A folder is
// built aside and renamed into place, so concurrent runs see all of it or none.
func cached(name string, sources map[string]string, recipe []string, build func(dir string) error) (string, error) {
	key := sha256.New()
	fmt.Fprintf(key, "%s/%s %q\n", runtime.GOOS, runtime.GOARCH, recipe)
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		fmt.Fprintf(key, "%s %d\n%s", file, len(sources[file]), sources[file])
	}
	root, err := os.UserCacheDir()
	if err != nil {
		return "", cacheError(err)
	}
	root = filepath.Join(root, "jitstress")
	dir := filepath.Join(root, fmt.Sprintf("%s-%.8x", name, key.Sum(nil)))
	if exists(dir) {
		return dir, nil
	}

	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", cacheError(err)
	}
	aside, err := os.MkdirTemp(root, "building-")
	if err != nil {
		return "", cacheError(err)
	}
	defer func() { _ = os.RemoveAll(aside) }()
	for file, text := range sources {
		if err := os.WriteFile(filepath.Join(aside, file), []byte(text), 0o600); err != nil {
			return "", cacheError(err)
		}
	}
	if err := build(aside); err != nil {
		return "", err
	}
	if err := os.Rename(aside, dir); err != nil && !exists(dir) {
		return "", cacheError(err)
	}
	return dir, nil
}

func cacheError(err error) error {
	return fmt.Errorf("the cache folder is unusable (%w); set XDG_CACHE_HOME to one that is writable", err)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// runTool runs a compiler or a probe, free of the settings meant for the
// target, and returns its standard output.
func runTool(ctx context.Context, dir string, args ...string) (string, error) {
	tool := exec.CommandContext(ctx, args[0], args[1:]...)
	tool.Dir = dir
	tool.Env = append(slices.DeleteFunc(os.Environ(), isRuntimeVariable), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	var complaints strings.Builder
	tool.Stderr = &complaints
	output, err := tool.Output()
	if err != nil {
		said := strings.Join(strings.Fields(complaints.String()+string(output)), " ")
		return "", fmt.Errorf("%s: %w: %.300s", filepath.Base(args[0]), err, said)
	}
	return string(output), nil
}
