package tomlfile

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	type document struct {
		Version int
		Name    string
	}
	if got, err := Decode[document]("f", "list", 1, []byte("version = 1\nname = 'x'")); err != nil || got != (document{1, "x"}) {
		t.Errorf("got %v, %v", got, err)
	}
	for text, want := range map[string]string{
		"\nlabel = 'x'":         `f:2: unknown key "label"`,
		"\nname = x":            "f:2: in `name = x`, ",
		"name = 1":              "f:1: in `name = 1`, the value is a TOML integer; write text in quotes",
		"name = “x”":            "f:1: in `name = “x”`, the quotes are curly",
		"name =\u00a0'x'":       "f:1: in `name =\u00a0'x'`, a no-break space",
		"version = '1'":         "f:1: in `version = '1'`, the value is a TOML string; write a whole number",
		"name = 3\nversion = 2": "f: list version 2 needs a newer jitstress",
	} {
		if _, err := Decode[document]("f", "list", 1, []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
