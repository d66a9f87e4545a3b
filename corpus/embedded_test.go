package corpus_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/corpus"
)

// Users' lock files pin these lists, so a change to one fails their builds.
func TestEmbeddedListsNeverChange(t *testing.T) {
	for name, want := range map[string]string{"csc": "17547 ba59bab2697daee5", "javac": "12154 3f763179b3015af8"} {
		names, err := corpus.Embedded(name)
		sum := sha256.Sum256([]byte(strings.Join(names, "\n") + "\n"))
		if got := fmt.Sprintf("%d %x", len(names), sum[:8]); got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, want)
		}
	}
	if _, err := corpus.Embedded("../corpus"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an unknown name: %v", err)
	}
}

func ExampleRead() {
	names, err := corpus.Read(strings.NewReader(`
   1: JIT compiled Program:Main() [Tier0, IL size=19, code size=157]
   2: JIT compiled Program:Sum(int[]) [Tier0, IL size=30, code size=96]
   3: JIT compiled Program:Sum(int[]) [Tier1, IL size=30, code size=41]
`))
	fmt.Println(names, err)
	// Output: [Program:Main() Program:Sum(int[])] <nil>
}
