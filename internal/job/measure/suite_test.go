package measure

import (
	"strings"
	"testing"
)

const suiteText = `
a = "old/java"
b = "X=1 new/java"

[[benchmark]]
name = "shared"
command = "Sort 10"

[[benchmark]]
name = "own"
a = "one"
b = "two"
`

func TestSuiteCommands(t *testing.T) {
	suite, err := parseSuite("s.toml", []byte(suiteText))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"old/java Sort 10, X=1 new/java Sort 10", "one, two"} {
		if a, b := suite.Commands(suite.Benchmarks[i]); a+", "+b != want {
			t.Errorf("got %s and %s, want %s", a, b, want)
		}
	}
}

func TestBadSuites(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "lists no benchmarks",
		"version = 2":                        "needs a newer jitstress",
		"[[benchmark]]\ncomand = 'x'":        "s.toml:2: unknown key",
		"[[benchmark]]\ncommand = 'x'":       "number 1 has no name",
		"[[benchmark]]\nname = 'n'\na = 'x'": "has nothing to run",
		suiteText + "[[benchmark]]\nname = 'own'": "numbers 2 and 3 are both named",
	} {
		if _, err := parseSuite("s.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseSuite(f *testing.F) {
	f.Add(suiteText)
	f.Fuzz(func(t *testing.T, text string) {
		if suite, err := parseSuite("s.toml", []byte(text)); err == nil && len(suite.Benchmarks) == 0 {
			t.Error("an empty suite was accepted")
		}
	})
}
