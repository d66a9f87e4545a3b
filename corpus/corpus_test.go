package corpus_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/corpus"
)

const (
	summaryLog = `Hello from the program ` + "\xff" + `
   1: JIT compiled System.Buffers.ArrayPool` + "`" + `1[byte]:.cctor() [FullOpts, IL size=11, code size=49]
   2: JIT compiled C:IList<(int, int[])>.Add(int) [Instrumented Tier0, IL size=5, code size=9]
no newline before  3: JIT compiled P:Main() [Tier1-OSR @0x1a with Dynamic PGO, IL size=50, code size=285]
1004: JIT compiled P:Main() [Tier1, IL size=50, code size=285, hash=0x1234abcd]
1005: JIT compiled P:Cut(in`

	listingLog = `; Assembly listing for method P:Sum(int[]):int:this (Instrumented Tier0)
; Emitting BLENDED_CODE for generic X64 on Unix
       call     [P:Other():this]
   1: JIT compiled P:Sum(int[]) [Instrumented Tier0, IL size=19, code size=157]
   2: JIT compiled P:Unlisted() [Tier0, IL size=19, code size=157]
; Assembly listing for method C:IDictionary<int, (int, int)>.Clear()
; Assembly listing for method P:Main() (FullOpts)
   3: JIT compiled P:Main() [FullOpts, IL size=19, code size=157]
; Assembly listing for method P:Cut(in`

	compilationLog = `<?xml version='1.0' encoding='UTF-8'?>
<hotspot_log version='160 1' process='1917'>
<name>
OpenJDK 64-Bit Server VM
</name>
<task_queued compile_id='1' method='java.lang.Object &lt;init&gt; ()V' bytes='1'/>
<nmethod compile_id='1' compiler='c1' method='java.lang.Object &lt;init&gt; ()V' bytes='1'/>
<nmethod compile_id='2' compile_kind='c2n' method='java.lang.System nanoTime ()J' bytes='0'/>
<nmethod compile_id='3' compile_kind='osr' method='U \u00e9\ud835\udc65 ([Ljava/lang/String;)V' bytes='4'/>
<task_queued compile_id='4' method='Spec it&apos;s (so) odd (I)I' bytes='4'/>
<uncommon_trap method='U notCompiled ()V'/>
<type id='1' name='int'/>
<klass id='2' name='p.Q' flags='1'/>
<klass id='3' name='[Lp.Q;' flags='1041'/>
<method id='4' holder='2' name='inlined' return='2' arguments='1 3' flags='8' bytes='4'/>
<method id='5' holder='2' name='onlyCalled' return='1' flags='8' bytes='400'/>
<parse method='4'>
<method id='4' holder='2' name='&lt;init&gt;' return='1' flags='8' bytes='4'/>
<parse method='4' uses='1.0'>
<method id='4' holder='2' name='unknownType' return='9' flags='8' bytes='4'/>
<parse method='4'>
<nmethod compile_id='5' method='U cut (I`
)

func TestRead(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"list":    {"# title\n\n b \r\na\tz\rb\n#private\n", []string{"b", "a\tz", "#private"}},
		"UTF-16":  {"\xff\xfea\x00\r\x00\n\x00\xe9\x00", []string{"a", "é"}},
		"pasted":  {"12:00:01 ; Assembly listing for method P:A()\u00a0(Tier0)\n2:\u00a0JIT compiled P:B() [Tier0]", []string{"P:A()", "P:B()"}},
		"summary": {summaryLog, []string{"System.Buffers.ArrayPool`1[byte]:.cctor()", "C:IList<(int, int[])>.Add(int)", "P:Main()"}},
		"listing": {listingLog, []string{"P:Sum(int[]):int:this", "P:Unlisted()", "C:IDictionary<int, (int, int)>.Clear()", "P:Main()"}},
		"compilations": {compilationLog, []string{
			"java.lang.Object::<init>()V", "U::é𝑥([Ljava/lang/String;)V", "Spec::it's (so) odd(I)I", "p.Q::inlined(I[Lp/Q;)Lp/Q;", "p.Q::<init>()I",
		}},
	} {
		got, err := corpus.Read(strings.NewReader(test.text))
		if diff := cmp.Diff(test.want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAKilledJVMLeavesOnlyWholeNames(t *testing.T) {
	whole, _ := corpus.Read(strings.NewReader(compilationLog))
	for end := len("<?xml v"); end < len(compilationLog); end++ {
		got, err := corpus.Read(strings.NewReader(compilationLog[:end]))
		if !slices.Equal(got, whole[:len(got)]) || (err != nil && !errors.Is(err, corpus.ErrEmpty)) {
			t.Fatalf("cut at %d: %q, %v", end, got, err)
		}
	}
}

func TestEmpty(t *testing.T) {
	for _, text := range []string{"", "\xef\xbb\xbf \r\n\n# nothing\n", "<hotspot_log version='160 1'>\ntext\n"} {
		if _, err := corpus.Read(strings.NewReader(text)); !errors.Is(err, corpus.ErrEmpty) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestErrorsNameFileAndLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "latin1.txt")
	if _, err := corpus.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if err := os.WriteFile(path, []byte("a\ncaf\xe9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := corpus.ReadFile(path); err == nil || !strings.Contains(err.Error(), "latin1.txt:2: is not valid UTF-8") {
		t.Errorf("Latin-1: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a\nb\n", summaryLog, listingLog, compilationLog} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		names, err := corpus.Read(strings.NewReader(text))
		if (err == nil) == (len(names) == 0) {
			t.Fatalf("%d names with error %v", len(names), err)
		}
		slices.Sort(names)
		for i, name := range names {
			if name == "" || !utf8.ValidString(name) || (i > 0 && name == names[i-1]) {
				t.Fatalf("%q is empty, not text, or repeated", name)
			}
		}
	})
}

func TestAHugeListIsRefusedNearItsStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.txt")
	if err := errors.Join(os.WriteFile(path, []byte(strings.Repeat("a\n", 200_000)), 0o600), os.Truncate(path, 1025<<20)); err != nil {
		t.Fatal(err)
	}
	if _, err := corpus.ReadFile(path); err == nil || !strings.Contains(err.Error(), "huge.txt:100001: the list is over the limit of 1024 MiB") {
		t.Errorf("got %v", err)
	}
}
