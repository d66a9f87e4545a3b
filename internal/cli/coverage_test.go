package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/jitstress/jitstress/corpus"
)

// BenchmarkCoverage times the whole command, with 64 modes and a file of names
// that are real ones under a numbered namespace.
func BenchmarkCoverage(b *testing.B) {
	names, err := corpus.Embedded("csc")
	if err != nil {
		b.Fatal(err)
	}
	write := func(lines int, line func(w io.Writer, i int)) string {
		var text bytes.Buffer
		for i := range lines {
			line(&text, i)
		}
		path := filepath.Join(b.TempDir(), "input")
		if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
			b.Fatal(err)
		}
		return path
	}
	modes := write(64, func(w io.Writer, i int) {
		fmt.Fprintf(w, "[[mode]]\nname = 'MODE_%d'\nweight = %d\n", i, []int{5, 10, 25, 50}[i%4])
	})
	for _, size := range []int{40_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint("methods=", size), func(b *testing.B) {
			methods := write(size, func(w io.Writer, i int) { fmt.Fprintf(w, "N%d.%s\n", i/len(names), names[i%len(names)]) })
			b.ReportAllocs()
			for b.Loop() {
				if code := Main([]string{"coverage", "--modes", modes, "--corpus", methods}, nil, io.Discard, os.Stderr); code != exitClean {
					b.Fatalf("exit code %d", code)
				}
			}
		})
	}
}
