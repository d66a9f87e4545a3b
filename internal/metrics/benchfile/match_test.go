package benchfile

import (
	"slices"
	"testing"
)

func TestEveryBenchmarkDotNetFormatPairsWithEveryOther(t *testing.T) {
	formats := []string{"bdn.json", "bdn.log", "bdn-excerpt.txt", "bdn.csv"}
	for _, a := range formats {
		for _, b := range formats {
			before, after := mustRead(t, fixture(t, a)), mustRead(t, fixture(t, b))
			slices.Reverse(after.Benchmarks)
			pairs, _, _ := Match(before, after)
			if len(pairs) != 3 || slices.ContainsFunc(pairs, func(p Pair) bool { return p.Old.id.base != p.New.id.base }) {
				t.Errorf("%s and %s pair as %v", a, b, pairs)
			}
		}
	}
}

func TestMatch(t *testing.T) {
	log := func(displays ...string) (text string) {
		for _, display := range displays {
			text += "// Benchmark: " + display + "\n"
		}
		return text
	}
	for _, test := range []struct {
		name, before, after string
		want                []string
	}{
		{
			"one job each", log("A.Run: .NET 8.0(Runtime=.NET 8.0)"), log("A.Run: .NET 9.0(Runtime=.NET 9.0)"),
			[]string{"A.Run = A.Run"},
		},
		{
			"the job in common", log("A.Run: Six", "A.Run: Eight"), log("A.Run: Eight", "A.Run: Nine"),
			[]string{"A.Run (Eight) = A.Run (Eight)", "A.Run (Six)", "A.Run (Nine)"},
		},
		{
			"one of several jobs", log("A.Run: Six", "A.Run: Eight"), log("A.Run: Eight"),
			[]string{"A.Run (Eight) = A.Run", "A.Run (Six)"},
		},
		{
			"random job ids",
			log("A.Run: Job-AAAAAA(Server=True, WarmupCount=1)", "A.Run: Job-BBBBBB(Server=False, WarmupCount=1)"),
			"Method,Job,Server,WarmupCount,Mean\nRun,Job-CCCCCC,False,1,1 s\nRun,Job-DDDDDD,True,1,1 s",
			[]string{"A.Run (Server=True) = Run (Server=True)", "A.Run (Server=False) = Run (Server=False)"},
		},
		{"another class", log("A.Run: X"), log("B.Run: X"), []string{"A.Run", "B.Run"}},
		{"either class", log("A.Run: X", "B.Run: X"), "Method,Mean\nRun,1 s", []string{"A.Run", "B.Run", "Run"}},
		{"a parameter named as a setting", log("A.Run: X [Force=1]"), "Method,Force,WarmupCount,Force,Mean\nRun,True,1,1,1 s", []string{"A.Run [Force=1] = Run [Force=1]"}},
		{"a repeated name", log("A.Run: X", "A.Run: X"), log("A.Run: X"), []string{"A.Run = A.Run", "A.Run #2"}},
		{"more cores", "BenchmarkRun-8 1 1 ns/op", "BenchmarkRun-16 1 1 ns/op", []string{"Run-8 = Run-16"}},
		{
			"packages", "pkg: a\nBenchmarkRun 1 1 ns/op\npkg: b\nBenchmarkRun 1 1 ns/op", "pkg: b\nBenchmarkRun 1 1 ns/op\npkg: c\nBenchmarkRun 1 1 ns/op",
			[]string{"b.Run = b.Run", "a.Run", "c.Run"},
		},
	} {
		pairs, onlyOld, onlyNew := Match(mustRead(t, test.before), mustRead(t, test.after))
		var got []string
		for _, pair := range pairs {
			got = append(got, pair.Old.Name+" = "+pair.New.Name)
		}
		got = slices.Concat(got, onlyOld, onlyNew)
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestHyperfineRowsPairByTheirParameters(t *testing.T) {
	pairs, _, _ := Match(mustRead(t, fixture(t, "hyperfine-a.json")), mustRead(t, fixture(t, "hyperfine-b.json")))
	if len(pairs) != 2 || pairs[0].Old.Name != "./job [n=1]" {
		t.Fatalf("got %+v", pairs)
	}
	for _, pair := range pairs {
		if pair.Old.Metrics[0].Value() != pair.New.Metrics[0].Value() {
			t.Errorf("got %s", describe([]Benchmark{pair.Old, pair.New}))
		}
	}
}

func TestJMHFormatsPairWithEachOther(t *testing.T) {
	for _, other := range []string{"jmh-table.txt", "jmh.csv"} {
		if pairs, _, onlyNew := Match(mustRead(t, fixture(t, "jmh.log")), mustRead(t, fixture(t, other))); len(pairs) != 2 || onlyNew != nil {
			t.Errorf("%s: %d pairs, and %v left", other, len(pairs), onlyNew)
		}
	}
}
