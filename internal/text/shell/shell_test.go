//go:build unix

package shell

import (
	"os/exec"
	"strings"
	"testing"
)

func TestWordsSurviveARealShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no sh on this machine")
	}
	words := []string{"", "a b", "it's", "$HOME", "`id`", "List<T>::<init>([I)V", "*", "~", "#x", "=x", "a\nb", `\`, "!!", "é"}
	line := Command([]string{"V=$x 'y'"}, append([]string{"sh", "-c", `printf '%s|' "$V" "$@"`, "sh"}, words...))
	got, err := exec.Command("sh", "-c", line).Output()
	if want := "$x 'y'|" + strings.Join(words, "|") + "|"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
