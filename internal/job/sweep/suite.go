package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/text/tomlfile"
)

// suiteTest is one [[test]] of a suite file. What it leaves out comes from the flags.
type suiteTest struct {
	Name    string `toml:"name"`
	Command string `toml:"command"`
	// Glob makes a test of each file that it matches. See expand.
	Glob         string   `toml:"glob"`
	Dir          string   `toml:"dir"`
	Runtime      string   `toml:"runtime"`
	ExpectExit   *int     `toml:"expect_exit"`
	IgnoreOutput []string `toml:"ignore_output"`
}

// ReadSuite reads a TOML file of test commands. What a test leaves out comes from the template.
func ReadSuite(path string, template Test) ([]Test, error) {
	text, err := textfile.Read(path, tomlfile.MaxSize)
	if err != nil {
		return nil, err
	}
	listed, err := parseSuite(path, text)
	if err != nil {
		return nil, err
	}
	var tests []Test
	for _, entry := range listed {
		expanded, err := entry.expand(template)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, entry.Name, err)
		}
		tests = append(tests, expanded...)
	}
	return tests, nil
}

// expand makes the tests of one table. With a glob, {file} in the command stands
// for each file's path, {dir} for its folder and {name} for its name without
// the extension.
func (s suiteTest) expand(template Test) ([]Test, error) {
	template.Name, template.Command.Dir = s.Name, s.Dir
	template.Command.Runtime = cmp.Or(s.Runtime, template.Command.Runtime)
	template.Command.IgnoreOutput = slices.Concat(template.Command.IgnoreOutput, s.IgnoreOutput)
	if s.ExpectExit != nil {
		template.Command.ExpectExit, template.ExitGiven = *s.ExpectExit, true
	}
	words, throughShell, err := shell.Split(s.Command)
	if err != nil {
		return nil, err
	}
	if s.Glob == "" {
		template.Command, err = subject.NewCommand(template.Command, words)
		return []Test{template}, err
	}
	files, err := s.files()
	if err != nil {
		return nil, err
	}
	tests := make([]Test, len(files))
	for i, file := range files {
		tests[i] = template
		tests[i].Name = file
		if s.Name != s.Glob {
			tests[i].Name = s.Name + ": " + file
		}
		tests[i].Command, err = subject.NewCommand(template.Command, fillIn(words, throughShell, file))
		if err != nil {
			return nil, err
		}
	}
	return tests, nil
}

var placeholder = regexp.MustCompile(`\{(file|dir|name)\}`)

// files lists what the glob matches, as seen from the folder that the tests run in.
func (s suiteTest) files() ([]string, error) {
	if !placeholder.MatchString(s.Command) {
		return nil, errors.New("the command is the same for every file; put {file}, {dir} or {name} in it")
	}
	var files []string
	var err error
	if filepath.IsLocal(s.Glob) {
		files, err = fs.Glob(os.DirFS(cmp.Or(s.Dir, ".")), filepath.ToSlash(filepath.Clean(s.Glob)))
	} else if filepath.IsAbs(s.Glob) || s.Dir == "" {
		files, err = filepath.Glob(s.Glob)
	} else {
		return nil, errors.New("the glob leads out of dir; make it an absolute one")
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("the glob %s matches no file", s.Glob)
	}
	return files, err
}

// fillIn keeps a file's name as text, so that no name is ever read as part of a script.
func fillIn(words []string, throughShell bool, file string) (filled []string) {
	pairs := []string{"{file}", file, "{dir}", filepath.Dir(file), "{name}", strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))}
	if throughShell {
		return shell.Script(words[len(words)-1], pairs...)
	}
	for _, word := range words {
		filled = append(filled, strings.NewReplacer(pairs...).Replace(word))
	}
	return filled
}

func parseSuite(path string, text []byte) ([]suiteTest, error) {
	type file struct {
		Version int         `toml:"version"`
		Tests   []suiteTest `toml:"test"`
	}
	suite, err := tomlfile.Decode[file](path, format.TestSuite.Name, format.TestSuite.Version, text)
	switch {
	case errors.Is(err, format.ErrNewer):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w; a suite is TOML, with a [[test]] table for each command", err)
	case len(suite.Tests) == 0:
		return nil, fmt.Errorf("%s lists no tests; add a [[test]] table with a command", path)
	}
	numbers := map[string]int{}
	for i, test := range suite.Tests {
		name := cmp.Or(test.Name, test.Glob, test.Command)
		if strings.TrimSpace(test.Command) == "" {
			return nil, fmt.Errorf("%s: [[test]] number %d has no command; add one", path, i+1)
		}
		if numbers[name] > 0 {
			return nil, fmt.Errorf("%s: [[test]] numbers %d and %d are both %q; give one another name", path, numbers[name], i+1, name)
		}
		numbers[name], suite.Tests[i].Name = i+1, name
	}
	return suite.Tests, nil
}
