package stress_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

type vector struct {
	method, mode                  string
	weight                        float64
	seed, round, methodKey, value uint64
	draw                          uint32
	enabled                       bool
}

func readVectors(t *testing.T) (vectors []vector) {
	t.Helper()
	text, err := os.ReadFile("testdata/selection-vectors.tsv")
	if err != nil {
		t.Fatal(err)
	}
	_, rows, _ := strings.Cut(string(text), "\n")
	for row := range strings.Lines(rows) {
		fields := strings.SplitN(row, "\t", 3)
		v := vector{method: fields[0], mode: fields[1]}
		if _, err := fmt.Sscanf(fields[2], "%g %d %d %x %x %t %x", &v.weight, &v.seed, &v.round, &v.methodKey, &v.draw, &v.enabled, &v.value); err != nil {
			t.Fatalf("%q: %v", row, err)
		}
		vectors = append(vectors, v)
	}
	if len(vectors) == 0 {
		t.Fatal("no vectors")
	}
	return vectors
}
