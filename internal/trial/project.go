package trial

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial/stdin"
)

// project lets a stored repro find the folder that its command runs in. The
// command's own Dir leads there from the repro's folder, so that a copy of both
// runs the copy. This is for telling that from a repro that was moved alone.
type project struct {
	// Was is where the project was when the repro was written.
	Was string `json:"was"`
	// Holds names some of its entries, by which a copy is known.
	Holds []string `json:"holds,omitempty"`
}

// storedRepro is a repro as its file has it.
type storedRepro struct {
	Repro
	Project *project    `json:"project,omitempty"`
	Stdin   *stdin.Kept `json:"stdin,omitempty"`
}

func (r Repro) storedIn(folder string) storedRepro {
	dir := r.Command.Resolve(".")
	stored := storedRepro{Repro: r, Project: &project{Was: dir}, Stdin: r.Command.Input().Kept()}
	stored.Version, stored.Command.Dir = format.Repro.Version, dir
	// Another drive has no relative path.
	if relative, err := filepath.Rel(textfile.Physical(folder), textfile.Physical(dir)); err == nil {
		stored.Command.Dir = filepath.ToSlash(relative)
	}
	stored.Project.Holds = landmarks(dir, textfile.Physical(folder), strings.Join(r.Command.Args, " "))
	return stored
}

// landmarks picks entries of a project, first those that its command mentions.
// The one with the repro in it is left out, since it goes wherever the repro does.
func landmarks(dir, folder, command string) []string {
	const most = 8
	var mentioned, others []string
	entries, _ := os.ReadDir(dir) // with none, any folder in the right place is the project
	const separator = string(filepath.Separator)
	inside := textfile.Physical(dir) + separator
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") || name == ReproName || strings.HasPrefix(folder+separator, inside+name+separator):
		case strings.Contains(command, strings.TrimSuffix(name, filepath.Ext(name))):
			mentioned = append(mentioned, name)
		default:
			others = append(others, name)
		}
	}
	names := slices.Concat(mentioned, others)
	return names[:min(len(names), most)]
}

// foundIn returns the repro with the paths that it has for a file in this folder.
func (s storedRepro) foundIn(folder string) Repro {
	if s.Project != nil {
		relative, was := filepath.FromSlash(s.Command.Dir), s.Project.Was
		s.Command.Dir = was
		if dir := filepath.Join(textfile.Physical(folder), relative); s.Project.isAt(dir) && dir != textfile.Physical(was) {
			s.move(was, dir, relative)
		}
	}
	s.Command.Stdin = s.Stdin.Input()
	return s.Repro
}

func (p project) isAt(dir string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	return slices.ContainsFunc(p.Holds, exists) || len(p.Holds) == 0 && exists(".")
}

// move makes the absolute paths into a project lead into its copy. A project
// inside the repro's folder, as a shrunk program is, moves with all of that.
func (s *storedRepro) move(from, to, relative string) {
	s.Command.Dir = to
	if filepath.IsLocal(relative) {
		tail := string(filepath.Separator) + relative
		from, to = strings.TrimSuffix(from, tail), strings.TrimSuffix(to, tail)
	}
	// A path may be part of an option, a list of paths or a shell line.
	within := regexp.MustCompile(`(^|[\s=:;,@'"<>]|^-\w)` + regexp.QuoteMeta(from) + `($|[/\\\s:;,'"])`)
	moved := func(text string) string {
		return within.ReplaceAllString(text, "${1}"+strings.ReplaceAll(to, "$", "$$")+"${2}")
	}
	for _, words := range [][]string{s.Command.Args, s.Command.Env, s.Command.CompareFiles, s.Command.TestReports} {
		for i, word := range words {
			words[i] = moved(word)
		}
	}
	if s.Stdin != nil {
		s.Stdin.File = moved(s.Stdin.File)
	}
}
