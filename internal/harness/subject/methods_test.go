package subject_test

import (
	"slices"
	"testing"

	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

func TestAColdRoundCompilesTheLibraryMethodsOfACorpus(t *testing.T) {
	const own, listed, unlisted = "Unpack::main([Ljava/lang/String;)V", "java.util.Arrays::hashCode([I)I", "java.util.stream.LongPipeline::sum()J"
	java, classes := testenv.Pinned(t, "jdk25", "bin/java"), testenv.CompileJava(t, "examples/bugs/Unpack.java")
	s, err := subject.Open(t.Context(), trial.Command{Args: []string{java, "-cp", classes, "Unpack"}, Runtime: "hotspot"},
		subject.Options{NoStress: true, Force: []string{"Cold", "C1Only"}, Corpus: []string{own, listed}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	s.Request.ListMethods = true
	seen, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for method, want := range map[string]bool{own: true, listed: true, unlisted: false} {
		compiled := slices.ContainsFunc(seen.Compiled, func(c trial.Compilation) bool { return c.Method == method && !c.Inlined })
		if compiled != want {
			t.Errorf("%s: compiled is %t", method, compiled)
		}
	}
}
