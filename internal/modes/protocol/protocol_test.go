package protocol

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// Copies of jitstress.h in other projects read this text, so it never changes.
const planVersion1 = "jitstress-plan\t1\nseed\t18446744073709551615\nround\t3\n" +
	"mode\tspill\t2550\told-name\nforce\tspill\tA::*\nforbid\tspill\tA::f\npair\tspill\tB\\\\t\\t\\n\\r\n"

func TestPlanFormat(t *testing.T) {
	plan := selection.Plan{
		Seed: 1<<64 - 1, Round: 3,
		Modes: []selection.Mode{{Name: "spill", Key: "old-name", Points: 2550}},
		Rules: []selection.Rule{{Mode: "spill", Pattern: "A::*", Force: true}, {Mode: "spill", Pattern: "A::f"}},
		Pairs: []selection.Pair{{Mode: "spill", Method: "B\\t\t\n\r"}},
	}
	var text strings.Builder
	if err := encodePlan(&text, plan); err != nil || text.String() != planVersion1 {
		t.Errorf("wrote %q, %v", text.String(), err)
	}
	for _, lineEnd := range []string{"\n", "\r\n"} {
		got, err := decodePlan(strings.NewReader(strings.ReplaceAll(planVersion1, "\n", lineEnd)))
		if diff := cmp.Diff(plan, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

const recordsVersion1 = "hello\t7\t1\nhello\t8\t1\r\n" +
	"method\t7\tg\nmethod\t8\tg\non\t8\tspill\tf\\tx\non\t7\tspill\tf\\tx\ta site\tlater field\nmode\t7\ttypo\nlater-kind\n" +
	"metric\t7\tgc_count\t1\nmetric\t8\tgc_count\t10\nmetric\t7\tgc_count\t2\nmetric\t7\tratio\t-nan\nmetric\t7\tratio\tinf\n" +
	"hello\t7\t1\nmetric\t7\tgc_count\t100\n" + // a new process with an old id
	"on\t7\tspill\ttor"

func TestRecords(t *testing.T) {
	got, err := decodeRecords(strings.NewReader(recordsVersion1))
	want := Records{
		Processes: 3, Methods: []string{"f\tx", "g"}, Modes: []string{"typo"},
		Applied: []selection.Pair{{Method: "f\tx", Mode: "spill", Site: "a site"}}, Metrics: map[string]float64{"gc_count": 112},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestNoRecordFileIsNoRecords(t *testing.T) {
	if got, err := ReadRecords(filepath.Join(t.TempDir(), "absent")); err != nil || got.Processes != 0 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadRecordsNameTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		"on\t7\tspill":               "line 2: the record needs 4 fields",
		"on 7 spill f":               "line 2: the record needs 4 fields",
		"method\tf\tg":               `line 2: "f" is not a process id`,
		"method\t7\tC:\\x":           "line 2: a backslash",
		"hello\t7\t2":                `line 2: the target speaks version "2"`,
		"error\t7\tout of memory":    "line 2: process 7 reports: out of memory",
		strings.Repeat("x", maxLine): "line 2 is over the limit",
	} {
		if _, err := decodeRecords(strings.NewReader("hello\t7\t1\n" + line + "\n")); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", line, err, want)
		}
	}
}

func FuzzPlan(f *testing.F) {
	f.Add(planVersion1)
	f.Fuzz(func(t *testing.T, text string) {
		plan, err := decodePlan(strings.NewReader(text))
		if err != nil {
			return
		}
		var written bytes.Buffer
		if err := encodePlan(&written, plan); err != nil {
			t.Fatal(err)
		}
		again, err := decodePlan(&written)
		if diff := cmp.Diff(plan, again); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

// However a crash cuts a sound file, what is left can be read.
func FuzzRecords(f *testing.F) {
	f.Add(recordsVersion1, uint(40))
	f.Fuzz(func(t *testing.T, text string, cut uint) {
		whole, err := decodeRecords(strings.NewReader(text))
		if err != nil {
			return
		}
		part, err := decodeRecords(strings.NewReader(text[:cut%uint(len(text)+1)]))
		if err != nil || len(part.Applied) > len(whole.Applied) {
			t.Fatalf("got %v, %v from a part of %v", part, err, whole)
		}
	})
}
