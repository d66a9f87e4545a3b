//go:build unix

package shell

import (
	"slices"
	"testing"
)

func TestSplitLineUsesAShellOnlyWhereNeeded(t *testing.T) {
	direct := map[string][]string{
		`A=1 java -cp 'lib/*' 'Outer$Inner'`: {"A=1", "java", "-cp", "lib/*", "Outer$Inner"},
		`echo "a; b" c\|d a~b`:               {"echo", "a; b", "c|d", "a~b"},
	}
	for line, want := range direct {
		if words, throughShell, err := Split(line); err != nil || throughShell || !slices.Equal(words, want) {
			t.Errorf("%s: %q, shell %v, %v", line, words, throughShell, err)
		}
	}
	for _, line := range []string{`a | b`, `a >f`, `a; b`, `$JAVA App`, `echo "$HOME"`, `echo "'$A'"`, `~/java App`, `cat *.txt`} {
		if words, throughShell, err := Split(line); err != nil || !throughShell || words[2] != line {
			t.Errorf("%s: %q, shell %v, %v", line, words, throughShell, err)
		}
	}
}

func FuzzSplitLine(f *testing.F) {
	f.Add(`A=1 java "-Dx=$y" 'z' | cat`)
	f.Fuzz(func(t *testing.T, line string) {
		if words, _, err := Split(line); err == nil && len(words) == 0 {
			t.Errorf("%q gave no words and no error", line)
		}
	})
}
