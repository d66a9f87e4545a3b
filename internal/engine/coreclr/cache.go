package coreclr

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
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
	if isIntact(dir) {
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
	if err := moveIntoPlace(aside, dir); err != nil {
		return "", cacheError(err)
	}
	return dir, nil
}

// digestFile holds the digest of the other files in a cached folder.
const digestFile = "digest"

func moveIntoPlace(aside, dir string) error {
	digest, err := digestOf(aside)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(aside, digestFile), digest, 0o600); err != nil {
		return err
	}
	if os.Rename(aside, dir) == nil || isIntact(dir) {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil && !isIntact(dir) {
		return err
	}
	if err := os.Rename(aside, dir); err != nil && !isIntact(dir) {
		return err
	}
	return nil
}

// isIntact reports whether a folder is as it was built. A cleaner, a full disk
// or a power cut may have emptied its files since.
func isIntact(dir string) bool {
	stored, readErr := os.ReadFile(filepath.Join(dir, digestFile))
	digest, err := digestOf(dir)
	return readErr == nil && err == nil && bytes.Equal(stored, digest)
}

func digestOf(dir string) ([]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	for _, entry := range entries {
		if entry.Name() == digestFile {
			continue
		}
		info, infoErr := entry.Info()
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err := errors.Join(infoErr, err); err != nil {
			return nil, err
		}
		fmt.Fprintf(digest, "%s %d executable=%t\n%s", entry.Name(), len(content), info.Mode()&0o100 != 0, content)
	}
	return fmt.Appendf(nil, "%x\n", digest.Sum(nil)), nil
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
