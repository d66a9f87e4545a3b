package known

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestIDsLast(t *testing.T) {
	if got, want := ID("C2", "compress"), "c2-compress-eba8be"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if ID("a b") == ID("a", "b") || ID("../é")[0] == '-' {
		t.Errorf("got %s, %s and %s", ID("a b"), ID("a", "b"), ID("../é"))
	}
}

func TestReadTakesListsAsTheyAreSaved(t *testing.T) {
	for _, text := range []string{
		"c2-a-1f why\nb-2e\n", "\ufeffC2-A-1F\twhy\r\n\r\n# none\r\n  b-2e: why", `"c2-a-1f","why"` + "\rb-2e;why\r",
		"\xff\xfec\x002\x00-\x00a\x00-\x001\x00f\x00\n\x00b\x00-\x002\x00e\x00",
	} {
		path := filepath.Join(t.TempDir(), "known.txt")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if list, err := Read(path); err != nil || !maps.Equal(list, List{"c2-a-1f": true, "b-2e": true}) {
			t.Errorf("%q: got %v, %v", text, list, err)
		}
	}
}
