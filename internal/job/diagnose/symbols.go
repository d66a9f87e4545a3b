package diagnose

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// smallProgram is the most bytes of code in which a name means something. A large program has them all.
const smallProgram = 256 << 10

var codeEndings = []string{".class", ".jar", ".dll", ".java", ".js", ".mjs", ".cjs"}

// mentions reports whether the program is small and has one of these names in its files.
func (s *session) mentions(symbols []string) bool {
	if s.code == nil {
		h := s.job.Subject.Harness
		s.code = readCode(h.Command.Dir, h.Program())
		if len(s.code) == 0 {
			// A small program may have large libraries.
			s.code = readCode(h.Command.Dir, slices.DeleteFunc(h.Program(), func(path string) bool { return filepath.Ext(path) == ".jar" }))
		}
	}
	return slices.ContainsFunc(symbols, func(symbol string) bool { return bytes.Contains(s.code, []byte(symbol)) })
}

// readCode joins the code in some files and folders. It is empty if there is too much.
func readCode(dir string, roots []string) []byte {
	var code bytes.Buffer
	for _, root := range roots {
		if !filepath.IsAbs(root) {
			root = filepath.Join(dir, root)
		}
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			addCode(&code, os.DirFS(root), ".")
		} else {
			addCode(&code, os.DirFS(filepath.Dir(root)), filepath.Base(root))
		}
	}
	if code.Len() == 0 || code.Len() > smallProgram {
		return []byte{}
	}
	return code.Bytes()
}

func addCode(code *bytes.Buffer, files fs.FS, root string) {
	_ = fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		if code.Len() > smallProgram {
			return fs.SkipAll
		}
		if err != nil || !entry.Type().IsRegular() || !slices.Contains(codeEndings, filepath.Ext(name)) {
			return nil
		}
		file, err := files.Open(name)
		if err != nil {
			return nil
		}
		defer func() { _ = file.Close() }()
		content, _ := io.ReadAll(io.LimitReader(file, smallProgram+1))
		// An archive that was cut short is none, and counts by its size.
		if archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content))); err == nil {
			code.WriteString(name) // so that archives within archives end too
			addCode(code, archive, ".")
		} else {
			code.Write(content)
		}
		return nil
	})
}
