package known

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIDsAreFixed(t *testing.T) {
	if got := ID("a", "b"); got != "6a870fc7816a" || got == ID("ab") {
		t.Errorf("got %s; users have stored these", got)
	}
}

func TestReadsFilesAsTheyAreSaved(t *testing.T) {
	clean := "0123456789ab JDK-1\nba9876543210\n"
	for _, text := range []string{
		clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ToUpper(clean), strings.ReplaceAll(clean, "\n", "\r"),
		"\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"Accepted\n\nid;why\n\"0123456789ab\";JDK-1\n  ba9876543210,\n# ffffffffffff is fixed\nffffffffffff0\n",
	} {
		path := filepath.Join(t.TempDir(), "known")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if ids, err := Read(path); err != nil || !maps.Equal(ids, IDs{"0123456789ab": true, "ba9876543210": true}) {
			t.Errorf("%q gave %v, %v", text, ids, err)
		}
	}
}
