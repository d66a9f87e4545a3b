package campaign

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type campaign struct {
	Seed int    `json:"seed"`
	Name string `json:"name"`
}

func fill(t testing.TB, dir string, entries ...int) {
	j, _, err := Open[campaign, int](dir, "sweep", campaign{Name: "not UTF-8: \xff"})
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if err := j.Append(entry); err != nil {
			t.Fatal(err)
		}
	}
	if err := j.Close(); err != nil {
		t.Fatal(err)
	}
}

func readAll(dir string) (entries []int, err error) {
	err = Read(dir, "sweep", func(campaign) error { return nil }, func(entry int) error { entries = append(entries, entry); return nil })
	return entries, err
}

func TestResumesFromATearAtEveryByte(t *testing.T) {
	dir, written := t.TempDir(), []int{11, 22, 33}
	path := filepath.Join(dir, FileName)
	fill(t, dir, written...)
	whole, _ := os.ReadFile(path)
	for cut := range len(whole) + 1 {
		if err := os.WriteFile(path, whole[:cut], 0o600); err != nil {
			t.Fatal(err)
		}
		fill(t, dir, 44)
		want := append(slices.Clone(written[:max(0, bytes.Count(whole[:cut], []byte("\n"))-1)]), 44)
		if got, err := readAll(dir); err != nil || !slices.Equal(got, want) {
			t.Fatalf("cut at %d: got %v, %v; want %v", cut, got, err, want)
		}
	}
}

func TestRefusesAndKeepsAFolderThatIsNotItsOwn(t *testing.T) {
	dir := t.TempDir()
	fill(t, dir, 1)
	own := campaign{Name: "not UTF-8: \xff"}
	refused := func(kind string, c campaign, want string) {
		t.Helper()
		if _, _, err := Open[campaign, int](dir, kind, c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refused("sweep", campaign{Seed: 2, Name: own.Name}, "differs in seed;")
	refused("variance", own, "a sweep, not a variance")
	j, entries, err := Open[campaign, int](dir, "sweep", own)
	if err != nil || !slices.Equal(entries, []int{1}) {
		t.Fatalf("got %v, %v", entries, err)
	}
	defer func() { _ = j.Close() }()
	refused("sweep", own, "in use")
}

func FuzzRead(f *testing.F) {
	f.Add(`{"jitstress_journal":1,"kind":"sweep","campaign":{}}` + "\n1\n2")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if entries, _ := readAll(dir); len(entries) > strings.Count(text, "\n") {
			t.Error("read an unfinished line")
		}
	})
}
