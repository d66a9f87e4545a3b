package measure

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/text/tomlfile"
)

// A Suite is a TOML file of benchmarks. Its A and B go in front of every
// benchmark's Command, so each holds a runtime, VAR=value settings or both.
type Suite struct {
	Version    int    `toml:"version"`
	A          string `toml:"a"`
	B          string `toml:"b"`
	Benchmarks []Case `toml:"benchmark"`
}

// A Case is one benchmark of a suite. Its A and B replace the suite's.
type Case struct {
	Name    string `toml:"name"`
	Command string `toml:"command"`
	A       string `toml:"a"`
	B       string `toml:"b"`
	// Setup runs once, and Prepare before every run. Neither is timed.
	Setup   string `toml:"setup"`
	Prepare string `toml:"prepare"`
}

// Commands returns the two command lines of one of the suite's benchmarks.
func (s Suite) Commands(c Case) (a, b string) {
	join := func(front string) string { return strings.TrimSpace(front + " " + c.Command) }
	return join(cmp.Or(c.A, s.A)), join(cmp.Or(c.B, s.B))
}

// ReadSuite reads a suite file.
func ReadSuite(path string) (Suite, error) {
	text, err := textfile.Read(path, tomlfile.MaxSize)
	if err != nil {
		return Suite{}, err
	}
	return parseSuite(path, text)
}

func parseSuite(path string, text []byte) (Suite, error) {
	suite, err := tomlfile.Decode[Suite](path, format.BenchmarkSuite.Name, format.BenchmarkSuite.Version, text)
	switch {
	case err != nil:
		return Suite{}, err
	case len(suite.Benchmarks) == 0:
		return Suite{}, fmt.Errorf("%s lists no benchmarks; add a [[benchmark]] table with a name and a command", path)
	}
	numbers := map[string]int{}
	for i, c := range suite.Benchmarks {
		switch {
		case strings.TrimSpace(c.Name) == "":
			return Suite{}, fmt.Errorf("%s: [[benchmark]] number %d has no name; add one", path, i+1)
		case numbers[c.Name] > 0:
			return Suite{}, fmt.Errorf("%s: [[benchmark]] numbers %d and %d are both named %q; rename one", path, numbers[c.Name], i+1, c.Name)
		case c.Command == "" && (c.A == "" || c.B == ""):
			return Suite{}, fmt.Errorf("%s: benchmark %q has nothing to run; give it a command, or both a and b", path, c.Name)
		}
		numbers[c.Name] = i + 1
	}
	return suite, nil
}
