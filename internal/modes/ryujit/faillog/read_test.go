package faillog

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, text string) Log {
	t.Helper()
	log, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// summary gives each failure as "method hash settings".
func summary(log Log) []string {
	var lines []string
	for _, f := range log.Failures {
		lines = append(lines, strings.Join(strings.Fields(f.Method+" "+f.Hash+" "+spell(f.Settings)), " "))
	}
	return lines
}

var lineStart = regexp.MustCompile(`(?m)^`)

// savings are ways in which the same log reaches a user.
var savings = map[string]func(string) string{
	"as it is": func(text string) string { return text },
	"CRLF":     func(text string) string { return regexp.MustCompile(`\r?\n`).ReplaceAllString(text, "\r\n") },
	"CR":       func(text string) string { return regexp.MustCompile(`\r?\n`).ReplaceAllString(text, "\r") },
	"UTF-16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
	"timestamps":  func(text string) string { return lineStart.ReplaceAllString(text, "2024-07-30T04:12:33.1234567Z ") },
	"clock":       func(text string) string { return lineStart.ReplaceAllString(text, "[04:30:25] ") },
	"quoted":      func(text string) string { return lineStart.ReplaceAllString(text, "> ") },
	"coloured":    func(text string) string { return lineStart.ReplaceAllString(text, "\x1b[0;31m") },
	"HTML":        strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "'", "&#39;").Replace,
	"padded":      func(text string) string { return regexp.MustCompile(`\r?\n`).ReplaceAllString(text, "  \n") },
	"blank lines": func(text string) string { return strings.ReplaceAll(text, "\n", "\n\n") },
}

func TestPublicReports(t *testing.T) {
	rows := strings.Split(strings.TrimSpace(fixture(t, "expected.tsv")), "\n")[1:]
	if len(rows) != 10 {
		t.Fatalf("%d rows", len(rows))
	}
	for _, row := range rows {
		fields := strings.Split(row, "\t")
		for saving, save := range savings {
			log := read(t, save(fixture(t, fields[0])))
			if len(log.Failures) != 1 {
				t.Errorf("%s, %s: got %q", fields[0], saving, summary(log))
				continue
			}
			if diff := cmp.Diff(fields[3:6], expectedColumns(log.Failures[0])); diff != "" {
				t.Errorf("%s, %s: %s", fields[0], saving, diff)
			}
		}
	}
}

func expectedColumns(f Failure) []string {
	settings := strings.Fields(spell(f.Settings))
	if f.Scenario.Name != "" {
		settings = nil
		for _, scenario := range f.Scenarios {
			settings = append(settings, "scenario="+scenario.Name)
		}
	}
	columns := []string{f.Method, "0x" + f.Hash, strings.Join(settings, ";")}
	for i, column := range columns {
		if column == "" || column == "0x" {
			columns[i] = "-"
		}
	}
	return columns
}

func TestWrappedAtEveryWidth(t *testing.T) {
	const method = "Ns.C`1[int]:<Run>g__Local|6_3[ulong](byref,int):ubyte:this"
	const line = "Assert failure(PID 1 [0x01], Thread: 2 [0x02]): Assertion failed 'a && !\"in 'b'\"' in '" + method + "' during 'Morph - Global' (IL size 39; hash 0x0f50ff37; Tier1-OSR)"
	for _, prefix := range []string{"", "    ", "10:00:01.123 ", "> ", "// ", "  ILC: "} {
		for width := 12; width < len(line); width++ {
			var wrapped strings.Builder
			for at := 0; at < len(line); at += width {
				wrapped.WriteString(prefix + line[at:min(at+width, len(line))] + "\n")
			}
			log := read(t, wrapped.String())
			if len(log.Failures) != 1 || log.Failures[0].Method != method || log.Failures[0].Hash != "0f50ff37" || log.Failures[0].Tier != "Tier1-OSR" {
				t.Fatalf("%s\ngot %+v", wrapped.String(), log.Failures)
			}
		}
	}
}

func TestRepeatsAreCountedAndDistinctFailuresLimited(t *testing.T) {
	var text strings.Builder
	for i := range maxFailures + 5 {
		fmt.Fprintf(&text, "Assertion failed 'x' in 'C:Same()' (IL size 1)\nAssertion failed 'x' in 'C:M%d()' (IL size 1)\n", i)
	}
	log := read(t, text.String())
	if len(log.Failures) != maxFailures || log.Omitted != 6 || log.Failures[0].Count != maxFailures+5 || log.Failures[2].Line != 4 {
		t.Errorf("%d failures, %d omitted, the first %d times", len(log.Failures), log.Omitted, log.Failures[0].Count)
	}
}

// repeater yields a text many times, and notes the live heap at the end.
type repeater struct {
	text      string
	at, times int
	heap      uint64
}

func (r *repeater) Read(p []byte) (int, error) {
	if r.at == r.times*len(r.text) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		r.heap = stats.HeapAlloc
		return 0, io.EOF
	}
	n := copy(p, r.text[r.at%len(r.text):])
	r.at += n
	return n, nil
}

func TestOneEnormousLineTakesLittleMemory(t *testing.T) {
	filler := &repeater{text: strings.Repeat("=", 1<<16), times: 320}
	log, err := Read(io.MultiReader(strings.NewReader("DOTNET_JitStress=2 "), filler, strings.NewReader(failureOf("M")+failureOf("N"))))
	if err != nil || len(log.Failures) != 2 || log.Failures[1].Line != 2 || !log.Failures[0].stressed() {
		t.Errorf("got %+v, %v", log.Failures, err)
	}
	if filler.heap > 8<<20 {
		t.Errorf("%d bytes are live", filler.heap)
	}
}

func TestNoAssertIsLostWhereALongLineIsCut(t *testing.T) {
	const times = 20000
	log := read(t, strings.Repeat(strings.TrimSpace(failureOf("M"))+" ", times))
	if len(log.Failures) != 1 || log.Failures[0].Count != times {
		t.Errorf("got %+v", log.Failures)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"02.log", "04.log", "08.log", "12.log", "15.log"} {
		f.Add(fixture(f, name))
	}
	for _, shape := range shapes {
		f.Add(shape.log)
	}
	f.Fuzz(func(t *testing.T, text string) {
		log, _ := Read(strings.NewReader(text))
		for _, failure := range log.Failures {
			if failure.Line < 1 || failure.Count < 1 || len(failure.Hash)%8 != 0 || strings.ContainsAny(spell(failure.Settings), "\r\n\x1b") {
				t.Errorf("got %+v", failure)
			}
		}
	})
}
