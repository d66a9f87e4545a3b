package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/textfile"
	"github.com/jitstress/jitstress/internal/tomlfile"
)

const suiteVersion = 1

// SuiteTest is one [[test]] of a suite file. What it leaves out comes from the flags.
type SuiteTest struct {
	Name         string   `toml:"name"`
	Command      string   `toml:"command"`
	Dir          string   `toml:"dir"`
	Runtime      string   `toml:"runtime"`
	ExpectExit   *int     `toml:"expect_exit"`
	IgnoreOutput []string `toml:"ignore_output"`
}

// ReadSuite reads a TOML file of test commands.
func ReadSuite(path string) ([]SuiteTest, error) {
	text, err := textfile.Read(path, tomlfile.MaxSize)
	if err != nil {
		return nil, err
	}
	return parseSuite(path, text)
}

func parseSuite(path string, text []byte) ([]SuiteTest, error) {
	type file struct {
		Version int         `toml:"version"`
		Tests   []SuiteTest `toml:"test"`
	}
	suite, err := tomlfile.Decode[file](path, "suite", suiteVersion, text)
	switch {
	case errors.Is(err, tomlfile.ErrNewer):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w; a suite is TOML, with a [[test]] table for each command", err)
	case len(suite.Tests) == 0:
		return nil, fmt.Errorf("%s lists no tests; add a [[test]] table with a command", path)
	}
	numbers := map[string]int{}
	for i, test := range suite.Tests {
		name := cmp.Or(test.Name, test.Command)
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
