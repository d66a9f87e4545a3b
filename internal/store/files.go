package store

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// filePrefix starts the name of a program's file in an identity.
const filePrefix = "file "

// codeExtensions are what counts in a folder. Other files there are as likely
// to be the program's output, or ours.
var codeExtensions = []string{".class", ".jar", ".dll"}

// AddFiles adds a digest of each of a program's files, and of the compiled code
// under each of its folders. Files under dir are named from there, so that a
// campaign can move with its program. A path that cannot be read adds nothing,
// and so counts as a change if it could be before.
func (id Identity) AddFiles(dir string, paths []string) {
	dir, _ = filepath.Abs(dir)
	for _, root := range paths {
		if !filepath.IsAbs(root) {
			root = filepath.Join(dir, root)
		}
		if info, err := os.Stat(root); err == nil && !info.IsDir() {
			id.addFile(dir, root)
			continue
		}
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, _ error) error {
			if slices.Contains(codeExtensions, filepath.Ext(name)) {
				id.addFile(dir, filepath.Join(root, name))
			}
			return nil
		})
	}
}

func (id Identity) addFile(dir, path string) {
	name, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(name) {
		name = path
	}
	id[filePrefix+strings.ToValidUTF8(filepath.ToSlash(name), "?")] = DigestFile(path)
}

// DigestFile stands for the contents of a regular file, or for the size and time of
// one too large to read. It is empty for any other.
func DigestFile(path string) string {
	// Opening a pipe would block, and reading it would take the target's input.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	const large, huge = 1 << 20, 1 << 30
	if info.Size() < large {
		return digestContents(path)
	}
	stamp := Digest(fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
	if info.Size() > huge {
		return stamp
	}
	digest, _ := largeFiles.LoadOrStore(path+stamp, sync.OnceValue(func() string { return digestContents(path) }))
	return digest.(func() string)()
}

// largeFiles saves reading a runtime's libraries again for each program of a suite.
var largeFiles sync.Map

func digestContents(path string) string {
	if digest := digestArchive(path); digest != "" {
		return digest
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	sum := xxhash.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%s%016x", digestMark, sum.Sum64())
}

// digestArchive goes by a jar's entries, whose times change with every build.
func digestArchive(path string) string {
	if filepath.Ext(path) != ".jar" {
		return ""
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return ""
	}
	defer func() { _ = archive.Close() }()
	var entries []string
	for _, entry := range archive.File {
		// Maven writes the time of the build into this one.
		if filepath.Base(entry.Name) != "pom.properties" {
			entries = append(entries, fmt.Sprint(entry.Name, " ", entry.CRC32, entry.UncompressedSize64))
		}
	}
	slices.Sort(entries)
	return Digest(entries...)
}
