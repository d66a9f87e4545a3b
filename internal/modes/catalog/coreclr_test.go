package catalog

import "testing"

var coreCLRNameCases = []struct{ printed, want string }{
	{"Codec:Pick", "Codec:Pick"},
	{"Codec::Pick", "Codec:Pick"},
	{"Codec:Pick(int):System.String:this", "Codec:Pick"},
	{"Codec:Pick(int):System.String:this (FullOpts)", "Codec:Pick"},
	{"Größe.Outer`1+Inner[System.__Canon]:计算[int](int)", "Größe.Outer`1+Inner:计算"},
	{"System.Collections.Generic.Dictionary`2[System.ValueTuple`2[int,int[]],System.__Canon]:.ctor(int)", "System.Collections.Generic.Dictionary`2:.ctor"},
	{"A+<>c__DisplayClass0_0`1[B+<>c,int]:<Run>b__0(A+<>c)", "A+<>c__DisplayClass0_0`1:<Run>b__0"},
	{"Outer`1[int]:IComparer<(System.Int32,T[])>.Compare(int[],int[])", "Outer`1:IComparer<(System.Int32,T[])>.Compare"},
	{"Set:global::System.IDisposable.Dispose()", "Set:global::System.IDisposable.Dispose"},
	{"Set+<global::IEnumerable-GetEnumerator>d__3:MoveNext()", "Set+<global::IEnumerable-GetEnumerator>d__3:MoveNext"},
	{"(dynamicClass):IL_STUB_PInvoke(long):int", "(dynamicClass):IL_STUB_PInvoke"},
	{"Tests:a < b(Tests+<>c)", "Tests:a < b"},
	{"Tests:a > b(int)", "Tests:a > b"},
	{"System.Span`1[*]:*", "System.Span`1:*"},
	{"", ""},
}

func TestCoreCLRNames(t *testing.T) {
	for _, c := range coreCLRNameCases {
		if got := CoreCLRNames.Apply(c.printed); got != c.want {
			t.Errorf("%q gives %q, want %q", c.printed, got, c.want)
		}
	}
}

func FuzzCoreCLRNameIsStable(f *testing.F) {
	for _, c := range coreCLRNameCases {
		f.Add(c.printed)
	}
	f.Fuzz(func(t *testing.T, printed string) {
		name := CoreCLRNames.Apply(printed)
		if again := CoreCLRNames.Apply(name); again != name {
			t.Errorf("%q gives %q, and that gives %q", printed, name, again)
		}
	})
}
