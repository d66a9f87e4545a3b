package stable

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// The good runs take two seconds on one day, and the judged run two minutes on another.
var (
	thatDay  = Clock{Start: time.Date(2026, 1, 31, 10, 4, 58, 0, time.UTC), Longest: 2 * time.Second}
	laterDay = Clock{Start: time.Date(2027, 3, 2, 9, 0, 0, 0, time.UTC), Longest: 2 * time.Minute}
)

func textOf(clock Clock, content string) *Text {
	text := NewText(clock)
	for piece := range slices.Chunk([]byte(content), 32<<10) {
		_, _ = text.Write(piece)
	}
	return text
}

// learnt passes the pattern through JSON at each step, as a resumed sweep does.
func learnt(t *testing.T, runs ...string) *Pattern {
	t.Helper()
	pattern := New(textOf(thatDay, runs[0]))
	for _, run := range runs {
		stored, err := json.Marshal(pattern.Learn(textOf(thatDay, run)))
		pattern = &Pattern{}
		if err != nil || json.Unmarshal(stored, pattern) != nil {
			t.Fatalf("cannot store the pattern: %v", err)
		}
		if found := pattern.Difference(textOf(thatDay, run)); found != "" {
			t.Fatalf("a run that was just learnt differs: %s", found)
		}
	}
	return pattern
}

func TestWhatVariesIsExcusedAndNothingElse(t *testing.T) {
	for name, c := range map[string]struct{ good, fine, wrong []string }{
		"nothing varies":             {[]string{"a  b\n1\n2\n"}, nil, []string{"a b\n1\n2\n", "a  b\n2\n1\n", "a  b\n1\n2", "a  b\n1\n2\n2\n", ""}},
		"bytes":                      {[]string{"\xff\x00"}, nil, []string{"\xfe\x00"}},
		"a JUnit time":               {[]string{"..\nTime: 0.01\nOK (2 tests)\n", "..\nTime: 0.2\nOK (2 tests)\n"}, []string{"..\nTime: 71.5\nOK (2 tests)\n", "..\nTime: 1,204.5\nOK (2 tests)\n"}, []string{"..\nTime: 0.01\nOK (1 tests)\n"}},
		"slower units":               {[]string{"Total time:  0.9 s, sum 7", "Total time: 18 s, sum 7"}, []string{"Total time: 1:02 min, sum 7", "Total time: 1m 2s, sum 7", "Total time: 1,204 ms, sum 7"}, []string{"Total time:  0.9 s, sum 8"}},
		"exponents":                  {[]string{"run = 0.0012 seconds, time: 0.002, heap 2.5 MB, sum 7", "run = 0.02 seconds, time: 0.04, heap 3 MB, sum 7"}, []string{"run = 9.55335E-4 seconds, time: 2e-05, heap 1.2E7 MB, sum 7"}, []string{"run = 9.5E-4 seconds, time: 0.002, heap 2.5 MB, sum 8"}},
		"a computed exponent":        {[]string{"half-life 1.5E9 s"}, nil, []string{"half-life 1.6E9 s"}},
		"a rate":                     {[]string{"speed 520.5 MB/s, sum 7", "speed 530.1 MB/s, sum 7"}, []string{"speed 1.04E7 MB/s, sum 7", "speed 5e-03 MB/s, sum 7"}, []string{"speed 1.04E7 MB/s, sum 8"}},
		"a time only if slow":        {[]string{"ok adds 5\nok sorts (80ms)", "ok adds 5\nok sorts"}, []string{"ok adds 5 (120ms)\nok sorts"}, []string{"ok adds 6 (120ms)\nok sorts"}},
		"colours":                    {[]string{"Time: \x1b[1m0.2\x1b[m \x1b[1m5\x1b[m", "Time: \x1b[1m4\x1b[m \x1b[1m5\x1b[m"}, []string{"Time: \x1b[1m9.25\x1b[m \x1b[1m5\x1b[m"}, []string{"Time: \x1b[1m0.2\x1b[m \x1b[1m6\x1b[m"}},
		"less than a unit":           {[]string{"Total: 2, Duration: < 1 ms - A", "Total: 2, Duration: 9 ms - A"}, []string{"Total: 2, Duration: 1 m 5 s - A"}, []string{"Total: 3, Duration: < 1 ms - A"}},
		"a lucky timestamp":          {[]string{"2026-01-31T10:04:58Z 42"}, []string{"2027-03-02T09:00:01.5Z 42"}, []string{"2027-03-02T09:00:01Z 43"}},
		"a logger":                   {[]string{"2026-01-31 10:04:58,120 sum=5"}, []string{"2027-03-02 09:00:00,007 sum=5"}, []string{"2026-01-31 10:04:58,120 sum=-5"}},
		"a spelt date":               {[]string{"Sat Jan 31 10:04:59 UTC 2026 42"}, []string{"Tue Mar  2 09:00:00 UTC 2027 42"}, []string{"Sat Jan 31 10:04:59 UTC 2026 41"}},
		"a lucky minute":             {[]string{"[10:04] 17:42"}, []string{"[09:01] 17:42"}, []string{"[10:04] 17:43"}},
		"Unix time":                  {[]string{"1769853898 1234567890"}, []string{"1803978000 1234567890"}, []string{"1769853898 1234567891"}},
		"a computed date":            {[]string{"due 2024-02-29 at 17:30:00"}, nil, []string{"due 2024-03-01 at 17:30:00", "due 2024-02-29 at 17:30:01"}},
		"a computed duration":        {[]string{"route takes 90 s, time: 0.123456789"}, nil, []string{"route takes 91 s, time: 0.123456789", "route takes 90 s, time: 0.123456788"}},
		"labels and units":           {[]string{"0.73 m, real=0.5, time = 1.4, heap 4096 B"}, nil, []string{"0.74 m, real=0.5, time = 1.4, heap 4096 B", "0.73 m, real=NaN, time = 1.4, heap 4096 B", "0.73 m, real=0.5, time = 9, heap 4096 B", "0.73 m, real=0.5, time = 1.4, heap 0 B"}},
		"not within the run":         {[]string{"2026-02-01, 2026-01-31 17:30, 00:00:01"}, nil, []string{"1970-01-01, 2026-01-31 17:30, 00:00:01", "2026-02-01, 2026-01-31 17:31, 00:00:01", "2026-02-01, 2026-01-31 17:30, 00:00:02"}},
		"two ids":                    {[]string{"id a/b1 total 9317 key c2", "id d3 total 9317 key e+f/4"}, []string{"id /+g5 total 9317 key h/"}, []string{"id a/b1 total 1 key c2"}},
		"two ids in JSON":            {[]string{`{"id":"a/b1","n":7,"key":"c2"}`, `{"id":"d3","n":7,"key":"e+4"}`}, []string{`{"id":"x+y/z","n":7,"key":"q"}`}, []string{`{"id":"d3","n":8,"key":"c2"}`}},
		"shuffled, then sorted":      {[]string{"n 1\nn 2\nn 3\nn 7\nn 8\n", "n 3\nn 2\nn 1\nn 7\nn 8\n"}, []string{"n 2\nn 3\nn 1\nn 7\nn 8\n"}, []string{"n 1\nn 2\nn 3\nn 8\nn 7\n", "n 7\nn 2\nn 3\nn 1\nn 8\n"}},
		"one line wanders":           {[]string{"up\n1\n2\n3\nend\n", "1\n2\n3\nup\nend\n"}, []string{"1\nup\n2\n3\nend\n"}, []string{"up\n2\n1\n3\nend\n", "1\n2\n3\nend\nup\n"}},
		"a result that may not come": {[]string{"a\nsum 5\n", "a\n"}, nil, []string{"a\nsum 6\n"}},
		"a row of a table":           {[]string{"17,123,9", "250,123,9"}, []string{"3,123,9"}, []string{"17,124,9"}},
		"a result, then time":        {[]string{"48213,17 ms", "48213,340 ms"}, []string{"48213,1700 ms"}, []string{"48214,17 ms"}},
		"thousands":                  {[]string{"did 999 ops: 5", "did 998 ops: 5"}, []string{"did 1,204 ops: 5"}, []string{"did 999 ops: 6"}},
		"bare numbers":               {[]string{"11\n12\n13\n456\n", "21\n22\n23\n456\n"}, []string{"456\n1\n2\n456\n"}, []string{"11\n12\n13\n457\n", "456\n1\n2\n457\n"}},
		"ids":                        {[]string{"A@1b6d3586 /tmp/x.Qrz = 5", "A@4554617c /tmp/x.a3B = 5"}, []string{"A@abcdefab /tmp/x.zzz = 5"}, []string{"A@1b6d3586 /tmp/x.Qrz = 6"}},
		"an id like a size":          {[]string{"39B089AD 5", "7C11F0E2 5"}, []string{"F58A3FFB 5", "2B3E7DA4 5"}, []string{"39B089AD 6"}},
		"a list":                     {[]string{"queue [1, 2] sum 55", "queue [7] sum 55"}, []string{"queue [3, 4, 5] sum 55"}, []string{"queue [7] sum 56"}},
		"a line comes":               {[]string{"a\nsum 5\n", "a\nretry 1\nsum 5\n"}, []string{"retry 2\na\nretry 3\nsum 5\n"}, []string{"a\nretry 1\nsum 6\n", "a\nsum 5\nboom\n"}},
		"a line goes":                {[]string{"17\n456\n", "456\n", "19\n456\n"}, []string{"456\n", "18\n456\n"}, []string{"457\n", "17\n457\n"}},
		"any line":                   {[]string{"hello there\nsum 5\n", "good day to you!\nsum 5\n"}, []string{"bye\nsum 5\n"}, []string{"bye\nsum 6\n"}},
		"threads":                    {[]string{"w 1 sum 10 n 5\nw 2 sum 20 n 7\nw 3 sum 30 n 1\n1\n2\n", "w 2 sum 20 n 8\nw 3 sum 30 n 2\nw 1 sum 10 n 6\n1\n2\n"}, []string{"w 3 sum 30 n 9\nw 2 sum 20 n 9\nw 1 sum 10 n 9\n1\n2\n"}, []string{"w 1 sum 20 n 5\nw 2 sum 10 n 7\nw 3 sum 30 n 1\n1\n2\n", "w 1 sum 10 n 5\nw 2 sum 20 n 7\nw 3 sum 30 n 1\n2\n1\n"}},
		"one lucky in a column":      {[]string{"gc 1 a 5\ngc 2 a 6\ngc 3 a 7\ngc 4 a 8", "gc 2 a 5\ngc 3 a 6\ngc 5 a 7\ngc 4 a 8"}, []string{"gc 9 a 5\ngc 9 a 6\ngc 9 a 7\ngc 9 a 8"}, []string{"gc 1 a 5\ngc 2 a 6\ngc 3 a 7\ngc 4 a 9"}},
	} {
		t.Run(name, func(t *testing.T) {
			pattern := learnt(t, c.good...)
			for _, run := range c.fine {
				if found := pattern.Difference(textOf(laterDay, run)); found != "" {
					t.Errorf("%q: %s", run, found)
				}
			}
			for _, run := range c.wrong {
				if pattern.Difference(textOf(laterDay, run)) == "" {
					t.Errorf("%q is excused by %q", run, pattern.Ignored())
				}
			}
		})
	}
}

func TestTheUserIsShownWhatIsIgnoredAndWhatDiffers(t *testing.T) {
	pattern := learnt(t, "pid 71 sum 5\n", "\x1b[1mnote\npid 72 sum 5\n")
	if got, want := pattern.Ignored(), []string{`<*> in "pid <*> sum 5"`, `the line "note", which comes and goes`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := pattern.Difference(textOf(laterDay, "\x1b[1mnote\npid 9 sum 6\n")), `line 2 is "pid 9 sum 6", and in the baseline "pid <*> sum 5"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, runs := range [][]string{{""}, {"\n"}, {"71\n", "72\n"}} {
		if learnt(t, runs...).Compares() {
			t.Errorf("%q leaves nothing to compare", runs)
		}
	}
}

// noisyLog has every kind of noise, and one of its results is off by wrong.
func noisyLog(random *rand.Rand, lines, wrong int) string {
	rows := make([]string, lines)
	for i := range rows {
		rows[i] = fmt.Sprintf("[thread-%d] job %d = %d at %x in %d ms\n", random.IntN(1000), i, i*i+100_000, random.Uint32(), random.IntN(900))
	}
	at := random.IntN(lines)
	rows[at] = strings.Replace(rows[at], fmt.Sprint("= ", at*at+100_000), fmt.Sprint("= ", at*at+100_000+wrong), 1)
	random.Shuffle(lines, func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	if random.IntN(2) == 0 {
		rows = slices.Insert(rows, random.IntN(lines), "warning: the cache is cold\n")
	}
	return strings.Join(rows, "") + "checksum 77\n"
}

func TestAWrongResultIsFoundInNoiseOfAnySize(t *testing.T) {
	for _, lines := range []int{8, 300, 4000, 25_000} {
		random := rand.New(rand.NewPCG(1, uint64(lines)))
		var good []string
		for range 5 {
			good = append(good, noisyLog(random, lines, 0))
		}
		pattern := learnt(t, good...)
		if found := pattern.Difference(textOf(laterDay, noisyLog(random, lines, 0))); found != "" {
			t.Errorf("%d lines: %s", lines, found)
		}
		for _, wrong := range []string{noisyLog(random, lines, 1), strings.Replace(good[0], "checksum 77", "checksum 78", 1)} {
			if pattern.Difference(textOf(laterDay, wrong)) == "" {
				t.Errorf("%d lines: a wrong result is excused by %q", lines, pattern.Ignored())
			}
		}
		if stored, _ := json.Marshal(pattern); lines > maxExactLines && len(stored) > 4<<10 {
			t.Errorf("%d lines are stored in %d bytes", lines, len(stored))
		}
	}
}

func TestOneVaryingValueHidesNoOtherInALongText(t *testing.T) {
	for _, width := range []int{1, 30, 400} {
		rows := 48_000 / width
		table := func(noise, wrong int) string {
			var text strings.Builder
			for at := range rows * width {
				value := at
				if at == rows/2*width || width == 30 && at%width == 0 {
					value = noise
				} else if at == wrong {
					value = 7
				}
				fmt.Fprint(&text, value, map[bool]string{true: "\n", false: ";"}[at%width == width-1])
			}
			return text.String()
		}
		pattern := learnt(t, table(1, -1), table(22, -1))
		if found := pattern.Difference(textOf(laterDay, table(333, -1))); found != "" {
			t.Errorf("width %d: %s", width, found)
		}
		for _, wrong := range []int{24, rows/2*width + 1, rows/2*width + 251} {
			if pattern.Difference(textOf(laterDay, table(1, wrong))) == "" {
				t.Errorf("width %d: value %d is excused by %q", width, wrong, pattern.Ignored())
			}
		}
	}
}

func TestAPatternOfRelease2KeepsItsMeaningAndItsBytes(t *testing.T) {
	const stored = `{"lines":[{"text":"took 1.5 s sum 7","varies":[1]},{"text":"[1, 2] 9","gap":[1,4]},{"text":"up","moves":true},{"text":""}]}`
	var pattern Pattern
	if err := json.Unmarshal([]byte(stored), &pattern); err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(pattern); string(again) != stored {
		t.Errorf("it is stored again as %s", again)
	}
	if found := pattern.Difference(textOf(laterDay, "up\ntook 2 min sum 7\n[] 9\n")); found != "" {
		t.Error(found)
	}
	if pattern.Difference(textOf(laterDay, "took 1.5 s sum 8\n[] 9\nup\n")) == "" {
		t.Error("a wrong sum is excused")
	}
}

func TestOneEndlessLineTakesLittleMemory(t *testing.T) {
	line := strings.Repeat("abc,", 1<<20)
	text := textOf(thatDay, line)
	if len(text.pending) > maxLineBytes {
		t.Errorf("%d bytes are held", len(text.pending))
	}
	if New(text).Difference(textOf(thatDay, line[:2<<20]+"x"+line[2<<20+1:])) == "" {
		t.Error("a changed letter is excused")
	}
}

func FuzzLearn(f *testing.F) {
	f.Add("Jan 31 10:04:59 a 1,204 ms\n-1e-5\n", "b [1, 2]\n\n2026-01-31 10:04\n", "Time: 1m 2s", `{"lines":[{"text":"a b","varies":[7],"gap":[1,2]}]}`)
	f.Fuzz(func(t *testing.T, a, b, c, stored string) {
		learnt(t, a, b, c).Ignored()
		var edited Pattern
		if json.Unmarshal([]byte(stored), &edited) == nil {
			edited.Learn(textOf(thatDay, a)).Ignored()
		}
	})
}

// learnt checks that each run is allowed once it is learnt.
func TestAnyRunCanBeLearntAndAFixedResultSurvives(t *testing.T) {
	pieces := strings.Split("a|b|1|22|,|:|(|)| |  |\n|\n|\n|5 ms|Time: |-|.|<|\x1b[1m|\xff|10:04:59|Jan 31", "|")
	random := rand.New(rand.NewPCG(2, 3))
	for range 400 {
		runs := make([]string, 4)
		for i := range runs {
			for range random.IntN(14) {
				runs[i] += pieces[random.IntN(len(pieces))]
			}
			runs[i] += "\nchecksum 48213\n"
		}
		pattern := learnt(t, runs...)
		if pattern.Difference(textOf(thatDay, strings.Replace(runs[3], "48213", "48214", 1))) == "" {
			t.Fatalf("after %q a wrong checksum is excused by %q", runs, pattern.Ignored())
		}
	}
}
