package source

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/text/textfile"
)

const maxSources = 64 << 20

// Find lists the files that some paths name, or hold, as absolute paths. In a
// folder it passes over what is hidden, what a .NET build made, and skip.
func Find(paths []string, skip string) ([]string, error) {
	var files []string
	for _, path := range paths {
		top, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(top)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			files = append(files, top)
			continue
		}
		err = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
			file := filepath.Join(top, name)
			switch {
			case err != nil || name == ".":
				return err
			case entry.IsDir() && (file == skip || strings.HasPrefix(entry.Name(), ".") || isBuildOutput(file)):
				return fs.SkipDir
			case !entry.IsDir() && !strings.HasPrefix(entry.Name(), "."):
				files = append(files, file)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func isBuildOutput(folder string) bool {
	if name := filepath.Base(folder); name != "bin" && name != "obj" {
		return false
	}
	siblings, _ := os.ReadDir(filepath.Dir(folder))
	return slices.ContainsFunc(siblings, func(file fs.DirEntry) bool { return filepath.Ext(file.Name()) == ".csproj" })
}

// CommonFolder returns the deepest folder that holds all of some folders.
func CommonFolder(folders ...string) string {
	common := folders[0]
	for _, folder := range folders {
		for !Within(common, folder) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	return common
}

// Within reports whether a path is a folder or lies under it.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// Read reads files, and names them from a folder that holds them all.
func Read(root string, files []string) (Program, error) {
	var program Program
	size := 0
	for _, file := range files {
		text, err := textfile.Read(file, maxSources)
		if err != nil {
			return nil, err
		}
		size += len(text)
		if size > maxSources {
			return nil, fmt.Errorf("the sources are over the limit of %d MiB", maxSources>>20)
		}
		path, err := filepath.Rel(root, file)
		if err != nil {
			return nil, err
		}
		program = append(program, File{filepath.ToSlash(path), string(text)})
	}
	return program, nil
}

// Write stores the program under a folder, and returns the paths of its files.
func (p Program) Write(dir string) ([]string, error) {
	paths := make([]string, len(p))
	for i, file := range p {
		paths[i] = filepath.Join(dir, filepath.FromSlash(file.Path))
		if err := os.MkdirAll(filepath.Dir(paths[i]), 0o777); err != nil {
			return nil, err
		}
		mode := fs.FileMode(0o666)
		if strings.HasPrefix(file.Text, "#!") {
			mode = 0o777
		}
		if err := os.WriteFile(paths[i], []byte(file.Text), mode); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
