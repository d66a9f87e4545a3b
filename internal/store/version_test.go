package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestResumingRaisesAnOlderVersionAndRefusesANewer(t *testing.T) {
	for _, version := range []string{"1", "2", "3", "4"} {
		store := Folder{Dir: t.TempDir()}
		fill(t, store, own, nil, 11)
		path := filepath.Join(store.Dir, FileName)
		today, _ := os.ReadFile(path)
		_, rest, _ := strings.Cut(string(today), ",")
		if err := os.WriteFile(path, []byte("{"+versionKey+version+","+rest), 0o666); err != nil {
			t.Fatal(err)
		}
		if version == "4" {
			_, err := Open[testPlan, int](store, "sweep", own, nil)
			wantError(t, err, "journal version 4 needs a newer jitstress")
			continue
		}
		fill(t, store, own, nil)
		if now, _ := os.ReadFile(path); string(now) != "{"+versionKey+"3,"+rest {
			t.Errorf("version %s became %s", version, now)
		}
	}
}
