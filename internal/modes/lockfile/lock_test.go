package lockfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

var (
	ours       = coverage.Draw{Scheme: catalog.XXHash, Seed: 1}
	byEnum     = coverage.Draw{Scheme: catalog.EnumXor, Level: 1}
	byName     = coverage.Draw{Scheme: catalog.NameXor, Level: 1}
	atTwo      = coverage.Draw{Scheme: catalog.NameXor, Level: 2}
	lockFields = cmp.AllowUnexported(mode{})
	methods    = func() (names []string) {
		for i := range 500 {
			names = append(names, fmt.Sprintf("Class%d:Method(int%d)", i/2, i))
		}
		return names
	}()
)

// list reads modes written as NAME, NAME=WEIGHT or NAME=WEIGHT=KEY, with | for COUNT_VARN.
func list(text string) *catalog.Catalog {
	var c catalog.Catalog
	afterVarn := false
	for i, word := range strings.Fields(text) {
		if word == "|" {
			afterVarn = true
			continue
		}
		m := catalog.Mode{Weight: 25, Scope: catalog.PerMethod, RyuJITSites: catalog.RyuJITSites{Enum: i + 1, AfterVarn: afterVarn}}
		_, _ = fmt.Sscan(strings.ReplaceAll(word, "=", " "), &m.Name, &m.Weight, &m.Key)
		c.Modes = append(c.Modes, m)
	}
	return &c
}

func outline(d Diff) string {
	var words []string
	for i, changes := range [][]Change{d.Shifted, d.Removed, d.Added, d.Renamed} {
		for _, c := range changes {
			parts := []string{[]string{"~", "-", "+", c.Was + ">"}[i] + c.Name}
			for _, cause := range c.Causes {
				parts = append(parts, string(cause.Kind))
			}
			word := strings.Join(parts, ":")
			if c.SuggestedKey != "" {
				word += " key=" + c.SuggestedKey
			}
			words = append(words, word)
		}
	}
	for _, name := range d.Unmoved {
		words = append(words, "="+name)
	}
	return strings.Join(words, ", ")
}

func TestCauses(t *testing.T) {
	for _, c := range []struct {
		draw           coverage.Draw
		old, now, want string
		fails          bool
	}{
		{ours, "A B | C", "C N | B A", "+N", false},
		{byName, "A B | C", "B N A | C", "+N", false},
		{byName, "A B | C", "A | B C", "~B:moved across COUNT_VARN", true},
		{byEnum, "A B C=100", "A N B C=100", "~B:reordered, +N, =C", true},
		{atTwo, "A B | C", "A | B C", "~B:moved across COUNT_VARN", true},
		{atTwo, "A | B", "A B=50 |", "~B:moved across COUNT_VARN:reweighted", true},
		{ours, "A B", "A B=30", "~B:reweighted", true},
		{ours, "A B", "A=25.01 B", "=A", false},
		{ours, "A B", "A", "-B", true},
		{ours, "A B", "A B=25=K", "~B:key changed", true},
		{ours, "A B", "A=25=B B=25=A", "~A:key changed, ~B:key changed", true},
		{ours, "A B", "A N=25=B", "B>N", false},
		{byName, "A B", "A N=25=B", "B>N", false},
		{ours, "A B", "A N=50=B", "~N:reweighted, B>N:reweighted", true},
		{ours, "A B=25=K", "A N", "-B, +N, B>N:renamed key=K", true},
		{ours, "A B", "A N=50", "-B, +N", true},
		{byEnum, "A B C", "M N C", "-A, -B, +M, +N, A>M, B>N", true},
		{
			ours, "STRESS_A STRESS_FOLD", "STRESS_B STRESS_FOLDING",
			"-STRESS_A, -STRESS_FOLD, +STRESS_B, +STRESS_FOLDING, STRESS_FOLD>STRESS_FOLDING:renamed key=STRESS_FOLD", true,
		},
	} {
		diff, err := Compare(New(list(c.old), c.draw, methods, Origin{}), New(list(c.now), c.draw, methods, Origin{}), methods)
		if got := outline(diff); got != c.want || diff.Fails() != c.fails || err != nil {
			t.Errorf("%s, %s to %s: got %q, fails %v, %v; want %q", c.draw.Scheme, c.old, c.now, got, diff.Fails(), err, c.want)
		}
	}
}

func TestCausesOutsideTheModes(t *testing.T) {
	ruled, processWide := list("A"), list("A")
	ruled.Names, processWide.Modes[0].Scope = catalog.CoreCLRNames, catalog.ProcessWide
	for want, pair := range map[string][2]*Lock{
		"~A:seed changed":      {New(list("A"), ours, methods, Origin{}), New(list("A"), coverage.Draw{Scheme: catalog.XXHash}, methods, Origin{})},
		"~A:level changed":     {New(list("| A"), byName, methods, Origin{}), New(list("| A"), atTwo, methods, Origin{})},
		"~A:scheme changed":    {New(list("A"), byEnum, methods, Origin{}), New(list("A"), ours, methods, Origin{})},
		"~A:name rule changed": {New(list("A"), ours, methods, Origin{}), New(ruled, ours, methods, Origin{})},
		"~A:scope changed":     {New(list("A"), ours, methods, Origin{}), New(processWide, ours, methods, Origin{})},
	} {
		if diff, err := Compare(pair[0], pair[1], methods); outline(diff) != want || diff.Corpus != nil || err != nil {
			t.Errorf("got %q, %v, %v; want %q", outline(diff), diff.Corpus, err, want)
		}
	}
}

func TestCountsAndExamplesAreRyuJITs(t *testing.T) {
	old, now := list("A"), list("N M A")
	var gained, lost []string
	for _, method := range methods {
		on := func(mode catalog.Mode) bool {
			return ryujit.NewTable([]catalog.Mode{mode}, catalog.EnumXor, byEnum.Settings(), 0).Decide(ryujit.Named(method), 0).Enabled
		}
		if was, is := on(old.Modes[0]), on(now.Modes[2]); is && !was {
			gained = append(gained, method)
		} else if was && !is {
			lost = append(lost, method)
		}
	}
	diff, err := Compare(New(old, byEnum, methods, Origin{}), New(now, byEnum, methods, Origin{}), methods)
	want := []Change{{
		Name: "A", Gained: len(gained), Lost: len(lost), GainedExamples: gained[:3], LostExamples: lost[:3],
		Causes: []Cause{{Reordered, "enum 1", "enum 3"}},
	}}
	if wrong := cmp.Diff(want, diff.Shifted); wrong != "" || err != nil {
		t.Error(err, wrong)
	}
}

func TestAChangedCorpusIsNotBlamedOnAMode(t *testing.T) {
	other := append(slices.Clone(methods[1:]), "Another:Method()")
	for now, want := range map[string]string{"A B": "", "A B=50": "~B:reweighted"} {
		diff, err := Compare(New(list("A B"), ours, methods, Origin{}), New(list(now), ours, other, Origin{}), other)
		if outline(diff) != want || !cmp.Equal(diff.Corpus, &CorpusChange{500, 500}) || !diff.Fails() || err != nil {
			t.Errorf("%s: got %q, %v, %v", now, outline(diff), diff.Corpus, err)
		}
	}
}

func TestAnEditedLockIsRefused(t *testing.T) {
	edited := New(list("A B"), ours, methods, Origin{})
	edited.Modes[1].Weight = 50
	if _, err := Compare(edited, New(list("A B=50"), ours, methods, Origin{}), methods); err == nil || !strings.Contains(err.Error(), `"B"`) {
		t.Errorf("got %v", err)
	}
}

func TestOrderLeavesTheFileIdentical(t *testing.T) {
	const modes = "A B=0.01 | C=100 D=5=old E's\"é\\ F=0"
	want, err := New(list(modes), ours, methods, Origin{}).marshal()
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		shuffled := strings.Join(rapid.Permutation(strings.Fields(modes)).Draw(t, "modes"), " ")
		got, _ := New(list(shuffled), ours, rapid.Permutation(methods).Draw(t, "methods"), Origin{}).marshal()
		if !bytes.Equal(got, want) {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestFileSurvivesAWindowsCheckout(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stress.lock")
	if _, err := Read(path, false); !errors.Is(err, ErrAbsent) {
		t.Errorf("a missing file: %v", err)
	}
	for _, draw := range []coverage.Draw{{Scheme: catalog.XXHash, Seed: 1<<64 - 1}, byEnum, atTwo} {
		want := New(list(`A=0.07=k | B'"é`), draw, methods, Origin{File: "../a b.txt"})
		if err := want.Write(path); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(path)
		if err := os.WriteFile(path, append([]byte("\xef\xbb\xbf"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path, false); err != nil || !cmp.Equal(got, want, lockFields) {
			t.Errorf("%v\n%s", err, cmp.Diff(want, got, lockFields))
		}
	}
}

func TestANewFileHasOrdinaryPermissions(t *testing.T) {
	plain, locked := filepath.Join(t.TempDir(), "plain"), filepath.Join(t.TempDir(), "lock")
	if err := errors.Join(os.WriteFile(plain, nil, 0o666), New(list("A"), ours, methods, Origin{}).Write(locked)); err != nil {
		t.Fatal(err)
	}
	want, _ := os.Stat(plain)
	if got, _ := os.Stat(locked); got.Mode() != want.Mode() {
		t.Errorf("got %v, want %v", got.Mode(), want.Mode())
	}
}

func TestACutFileIsRefused(t *testing.T) {
	text, _ := New(list("A B"), ours, methods, Origin{}).marshal()
	for end := range len(bytes.TrimSpace(text)) {
		if _, err := parse("cut", text[:end]); err == nil {
			t.Fatalf("accepted:\n%s", text[:end])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, draw := range []coverage.Draw{ours, byEnum, atTwo} {
		text, _ := New(list("A=5=k | B"), draw, methods[:70], Origin{Embedded: "csc"}).marshal()
		f.Add(text)
	}
	now := New(list("A C"), ours, methods[:70], Origin{})
	f.Fuzz(func(t *testing.T, text []byte) {
		old, err := parse("fuzz", text)
		if err != nil {
			return
		}
		_, _ = Compare(old, now, methods[:70])
		written, _ := old.marshal()
		if again, err := parse("again", written); err != nil || !cmp.Equal(again, old, lockFields, cmpopts.EquateEmpty(), cmpopts.EquateNaNs()) {
			t.Fatalf("%v\n%s", err, written)
		}
	})
}
