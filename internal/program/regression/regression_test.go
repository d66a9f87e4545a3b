package regression

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/program/source"
)

func TestUsersTextStaysText(t *testing.T) {
	program := source.Program{{Path: "Main.java", Text: "public class Main {}\n"}}
	text := JTReg(program, "Main", Case{Summary: "*/ @run shell x", Output: "\"é\\\n", ChecksOutput: true, Runs: 2}).Files[0].Text
	for part, want := range map[string]int{"*/": 1, "@run": 2, "public class": 1, `expected = "\"\u00e9\\\n";`: 1} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%s occurs %d times, want %d:\n%s", part, got, want, text)
		}
	}
}

func TestXUnitHasAProjectOnlyForSettings(t *testing.T) {
	program, library := source.Program{{Path: "Sum.cs"}}, compiler.Library{Texts: []string{"class Sum {}"}, Entry: "Sum.Run"}
	for setting, files := range map[string]int{"DOTNET_ROOT=/x": 1, "DOTNET_TieredCompilation=0": 2} {
		test := XUnit(program, library, Case{Env: []string{setting}})
		if len(test.Files) != files || !strings.HasPrefix(test.Files[0].Text, "// Licensed to the .NET Foundation") {
			t.Errorf("%s gave %v", setting, test.Files)
		}
	}
}
