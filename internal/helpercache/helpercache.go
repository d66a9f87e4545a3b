// Package helpercache builds the small programs that jitstress carries as source,
// such as an agent or a compiler's wrapper, once into the user's cache.
package helpercache

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// Sources returns the text of each file in an embedded folder, by name.
func Sources(embedded fs.FS, folder string) map[string]string {
	sources := map[string]string{}
	entries, _ := fs.ReadDir(embedded, folder) // reading what is embedded cannot fail
	for _, entry := range entries {
		text, _ := fs.ReadFile(embedded, folder+"/"+entry.Name())
		sources[entry.Name()] = string(text)
	}
	return sources
}

// Build returns a folder in the user's cache with the sources and what build
// made of them. The recipe is whatever else shapes the result. A folder is
// built aside and renamed into place, so concurrent runs see all of it or none.
func Build(name string, sources map[string]string, recipe []string, build func(dir string) error) (string, error) {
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
	digest, folder := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == digestFile {
			return err
		}
		info, infoErr := entry.Info()
		content, err := fs.ReadFile(folder, path)
		if err := errors.Join(infoErr, err); err != nil {
			return err
		}
		fmt.Fprintf(digest, "%s %d executable=%t\n%s", path, len(content), info.Mode()&0o100 != 0, content)
		return nil
	})
	return fmt.Appendf(nil, "%x\n", digest.Sum(nil)), err
}

func cacheError(err error) error {
	return fmt.Errorf("the cache folder is unusable (%w); set XDG_CACHE_HOME to one that is writable", err)
}
