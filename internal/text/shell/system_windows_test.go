package shell

import (
	"slices"
	"testing"
)

func TestSplitKeepsBackslashes(t *testing.T) {
	for line, want := range map[string][]string{
		`C:\base\corerun.exe T.dll`:                             {`C:\base\corerun.exe`, "T.dll"},
		` "C:\Program Files (x86)\java.exe" -cp lib\* it's A$B`: {`C:\Program Files (x86)\java.exe`, "-cp", `lib\*`, "it's", "A$B"},
		`A=1 app "a & b" "dir\\"`:                               {"A=1", "app", "a & b", `dir\`},
	} {
		if words, throughShell, err := Split(line); err != nil || throughShell || !slices.Equal(words, want) {
			t.Errorf("%s: %q, shell %v, %v", line, words, throughShell, err)
		}
		if words, _, _ := Split(Unsplit(want)); !slices.Equal(words, want) {
			t.Errorf("%q came back as %q", want, words)
		}
	}
	for _, line := range []string{`a | b`, `a >f`, `a && b`, `"%JAVA_HOME%\bin\java" App`, `DEL out.txt`} {
		if words, throughShell, err := Split(line); err != nil || !throughShell || !slices.Equal(words, []string{"cmd", "/d", "/c", line}) {
			t.Errorf("%s: %q, shell %v, %v", line, words, throughShell, err)
		}
	}
}
