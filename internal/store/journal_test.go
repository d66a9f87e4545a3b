package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

type testPlan struct {
	Seed int    `json:"seed"`
	Name string `json:"name"`
	Hint string `json:"hint"`
	Shard
}

func (p testPlan) Identity() Identity { return Identity{"seed": strconv.Itoa(p.Seed), "name": p.Name} }

var own = testPlan{Name: "not UTF-8: \xff", Shard: Shard{Count: 1}}

func fill(t testing.TB, store Folder, plan testPlan, program Identity, entries ...int) {
	t.Helper()
	j, err := Open[testPlan, int](store, "sweep", plan, catalog.Edition{"hotspot": "as it was"})
	if err != nil {
		t.Fatal(err)
	}
	err = j.Pin("program", program)
	for _, entry := range entries {
		err = errors.Join(err, j.Append(entry))
	}
	if err := errors.Join(err, j.Close()); err != nil {
		t.Fatal(err)
	}
}

func wantEntries(t *testing.T, dir string, want ...int) {
	t.Helper()
	part, err := Read[testPlan, int](dir, "sweep")
	if err != nil || !slices.Equal(part.Entries, want) {
		t.Fatalf("got %v, %v; want %v", part, err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestResumesFromATearAtEveryByte(t *testing.T) {
	store, written := Folder{Dir: t.TempDir()}, []int{11, 22, 33}
	path := filepath.Join(store.Dir, FileName)
	fill(t, store, own, nil, written...)
	whole, _ := os.ReadFile(path)
	for cut := range len(whole) + 1 {
		if err := os.WriteFile(path, whole[:cut], 0o600); err != nil {
			t.Fatal(err)
		}
		fill(t, store, own, nil, 44)
		const headerAndPin = 2
		kept := max(0, bytes.Count(whole[:cut], []byte("\n"))-headerAndPin)
		wantEntries(t, store.Dir, append(slices.Clone(written[:kept]), 44)...)
	}
}

func TestRefusesAndKeepsAFolderThatIsNotItsOwn(t *testing.T) {
	t.Parallel()
	store := Folder{Dir: t.TempDir()}
	fill(t, store, own, Identity{"file App.class": Digest("old")}, 1)
	other, reworded := own, own
	other.Seed, reworded.Hint = 2, "other words"
	_, err := Open[testPlan, int](store, "sweep", other, nil)
	wantError(t, err, "differs in seed (was 0, now 2)")
	_, err = Open[testPlan, int](store, "variance", own, nil)
	wantError(t, err, "job (was sweep, now variance)")

	j, err := Open[testPlan, int](store, "sweep", reworded, nil)
	if err != nil || !slices.Equal(j.Stored, []int{1}) {
		t.Fatalf("got %v, %v", j, err)
	}
	defer func() { _ = j.Close() }()
	wantError(t, j.Pin("program", Identity{"file App.class": Digest("new")}), "differs in file App.class")
	_, err = Open[testPlan, int](store, "sweep", own, nil)
	wantError(t, err, "in use")
}

func TestWaitsForALockThatIsAboutToGo(t *testing.T) {
	store := Folder{Dir: t.TempDir()}
	holder, err := Open[testPlan, int](store, "sweep", own, nil)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(20*time.Millisecond, func() { _ = holder.Close() })
	fill(t, store, own, nil, 1)
}

func TestRestartKeepsTheEarlierCampaign(t *testing.T) {
	store := Folder{Dir: t.TempDir(), Evidence: []string{"failures", "absent"}}
	fill(t, store, own, Identity{"file a": "1"}, 1)
	if err := os.Mkdir(filepath.Join(store.Dir, "failures"), 0o700); err != nil {
		t.Fatal(err)
	}
	if edition := store.Edition("hotspot"); edition["hotspot"] != "as it was" {
		t.Errorf("a resumed campaign has the catalog %.40q", edition["hotspot"])
	}
	store.Restart = true
	if edition := store.Edition("hotspot"); !strings.Contains(edition["hotspot"], "[[mode]]") {
		t.Errorf("a restarted campaign has the catalog %.40q", edition["hotspot"])
	}
	fill(t, store, own, Identity{"file a": "2"}, 2)
	wantEntries(t, store.Dir, 2)
	wantEntries(t, filepath.Join(store.Dir, "earlier-1"), 1)
	if _, err := os.Stat(filepath.Join(store.Dir, "earlier-1", "failures")); err != nil {
		t.Error(err)
	}
}

func TestPutsBackARemovedJournal(t *testing.T) {
	store := Folder{Dir: filepath.Join(t.TempDir(), "found")}
	fill(t, store, own, nil, 1)
	j, err := Open[testPlan, int](store, "sweep", own, nil)
	if err := errors.Join(err, os.RemoveAll(store.Dir)); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = j.Close() }()
	wantError(t, j.Append(2), "was removed during a run")
	wantEntries(t, store.Dir, 1, 2)
}

func TestMergeTellsShardsFromCopiesAndOtherBuilds(t *testing.T) {
	shard := func(index int, build, version string) string {
		store, plan := Folder{Dir: t.TempDir()}, own
		plan.Shard = Shard{index, 4}
		fill(t, store, plan, Identity{"file App.class": build, "runtime version": version}, index)
		return store.Dir
	}
	stale, first, second := shard(3, "old", "17"), shard(0, "new", "17"), shard(1, "new", "21")
	merged, err := Merge[testPlan, int]("sweep", []string{stale, first, second, second})
	if err != nil || len(merged.Parts) != 3 || !slices.Equal(merged.Missing, []Shard{{2, 4}, {3, 4}}) || !slices.Equal(merged.Repeated, []Shard{{1, 4}}) ||
		!slices.Equal(merged.Foreign, []LeftOut{{stale, "another campaign, which differs in file App.class"}}) ||
		!slices.Equal(merged.Differences, []string{"runtime version (was 17, now 21)"}) {
		t.Errorf("got %+v, %v", merged, err)
	}
}

func TestFilesCountCodeAndNotOutput(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"run.sh": {}, "classes/p/A.class": {}, "classes/out.txt": {}}); err != nil {
		t.Fatal(err)
	}
	identity := Identity{}
	identity.AddFiles(dir, []string{"classes", filepath.Join(dir, "run.sh"), "absent"})
	if got := (Identity{}).Changes(identity); !slices.Equal(got, []string{"file classes/p/A.class", "file run.sh"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"jitstress_journal":2,"kind":"sweep","campaign":{}}` + "\n" + `{"pin":"a","identity":{}}` + "\n1\n2")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if part, err := Read[testPlan, int](dir, "sweep"); err == nil && len(part.Entries) > strings.Count(text, "\n") {
			t.Error("read an unfinished line")
		}
	})
}
