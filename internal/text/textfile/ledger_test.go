package textfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func put(files map[string]string) error {
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func expectFiles(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	_ = fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, _ error) error {
		if text, err := os.ReadFile(path); err == nil && entry.Name() != LedgerName {
			got[path] = string(text)
		}
		return nil
	})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFolderIsRefilledAroundTheUsersFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, err := range []error{
		Refill("src", func() error { return put(map[string]string{"src/A": "1", "src/B": "1", "src/old/C": "1"}) }),
		put(map[string]string{"src/B": "edited", "src/D": "added", "src/notes/E": "added"}),
		Refill("src", func() error { return put(map[string]string{"src/A": "2", "src/B": "2", "src/D": "2"}) }),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	theirs := map[string]string{"src.earlier-1/B": "edited", "src.earlier-1/D": "added", "src/notes/E": "added"}
	expectFiles(t, map[string]string{
		"src/A": "2", "src/B": "2", "src/D": "2", "src.earlier-1/B": "edited", "src.earlier-1/D": "added", "src/notes/E": "added",
	})
	if err := Remove("src"); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, theirs)
}
