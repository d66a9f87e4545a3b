package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestBuiltInProfilesNameModesThatExist(t *testing.T) {
	for _, name := range Profiles() {
		profile, err := ProfileOf(trial.Command{Runtime: name})
		if err != nil {
			t.Fatal(err)
		}
		known := profile.Cures.Switches
		if listed, err := catalog.Load(name); err == nil {
			known = slices.Concat(known, listed.Modes)
		}
		for _, mode := range profile.NamedModes() {
			if !slices.ContainsFunc(known, func(m catalog.Mode) bool { return m.Name == mode }) {
				t.Errorf("%s names %s, which its catalog lacks", name, mode)
			}
		}
	}
}

func TestMistakesInAProfile(t *testing.T) {
	const (
		driver = "version = 1\n[driver]\n"
		log    = driver + "log = { args = ['-v'], compiled = ['(?P<method>.+) (?P<tier>.)'], optimizing = ['2'] }\n"
	)
	for text, want := range map[string]string{
		"":                                     "has no version",
		"version = 2\nnew = true":              "needs a newer jitstress",
		driver + "refuse = 'x'":                `my.toml:3: unknown key "driver.refuse"`,
		driver + "refused = '(x'":              "my.toml:3: in `refused = '(x'`, error parsing regexp: missing closing ): `(x`",
		driver + "crashes = ['x']":             "needs a group",
		driver + "crashes = [{}]":              "needs a group",
		driver + "log.compiled=[{}]":           "needs the groups",
		"version = 1\nchatter = [{}]":          "chatter",
		"version = 1\nchatter = ['']":          "chatter",
		driver + "options = { args = ['-h'] }": "driver.options needs both",
		driver + "options = { args = ['-h'], pattern = '(.)' }":        "driver.argument needs",
		driver + "log.compiled = ['(?P<method>.+)']":                   "needs the groups",
		driver + "log.args = ['-v']":                                   "driver.log needs args, compiled and optimizing",
		driver + "log.config = 'file={log}'":                           "need each other",
		driver + "confine.optimizer = ['{list}']":                      "needs driver.log",
		log + "confine.optimizer = ['--only']":                         "needs {list}",
		"interprets = true\n" + log + "confine.optimizer = ['{list}']": "need each other",
	} {
		if _, err := ParseProfile("my.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}
