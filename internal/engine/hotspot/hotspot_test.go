package hotspot_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/engine/hotspot"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

func open(t *testing.T, args ...string) *harness.Harness {
	t.Helper()
	h, err := harness.Open(t.Context(), trial.Command{Args: args, Runtime: "hotspot"}, hotspot.Probe)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

// stress is the built-in catalog with some modes forced, or with none, drawn.
func stress(t *testing.T, h *harness.Harness, force ...string) trial.Stress {
	t.Helper()
	modes, err := catalog.Load("hotspot")
	if err != nil {
		t.Fatal(err)
	}
	rules, err := trial.ParseRules(modes, force, nil)
	if err != nil {
		t.Fatal(err)
	}
	fitted, _, err := h.Fit(trial.Stress{Modes: modes.Modes, Seed: 1, Drawn: len(force) == 0, Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	return fitted
}

func passing(t *testing.T, h *harness.Harness, request harness.Request) trial.Observation {
	t.Helper()
	seen, err := h.Run(t.Context(), request)
	if err != nil || seen.Outcome != trial.Pass {
		t.Fatalf("%v %s\n%s%s", err, seen.Signature(), seen.Stdout.Head, seen.Stderr.Head)
	}
	return seen
}

// twins is testdata/Twins.java on one JVM, after a run with no stress.
type twins struct {
	java, classes string
	h             *harness.Harness
	plain         trial.Observation
}

func TestOnRealJVMs(t *testing.T) {
	classes := testenv.CompileJava(t, "internal/engine/hotspot/testdata/Twins.java")
	for _, jdk := range []string{"jdk17", "jdk25"} {
		w := twins{java: testenv.Pinned(t, jdk, "bin/java"), classes: classes}
		w.h = open(t, w.java, "-Xbatch", "-cp", classes, "Twins")
		w.plain = passing(t, w.h, harness.Request{ListMethods: true})
		t.Run(jdk+"/only the selected twin changes", w.onlyTheSelectedTwinChanges)
		t.Run(jdk+"/awkward names are addressed", w.awkwardNamesAreAddressed)
		t.Run(jdk+"/every mode is accepted", w.everyModeIsAccepted)
		t.Run(jdk+"/metrics", w.metrics)
		t.Run(jdk+"/a long list changes only its own methods", w.aLongListChangesOnlyItsOwnMethods)
		t.Run(jdk+"/names stay text", w.namesStayText)
		t.Run(jdk+"/only a listed bailout fails", w.onlyAListedBailoutFails)
	}
}

func (w twins) onlyTheSelectedTwinChanges(t *testing.T) {
	var log bytes.Buffer
	talking := open(t, w.java, "-Xbatch", "-XX:+DisplayVMOutput", "-XX:+PrintCompilation", "-XX:+PrintInlining", "-cp", w.classes, "Twins")
	passing(t, talking, harness.Request{Stress: stress(t, w.h, "InlineNothing=Twins::left"), Methods: w.plain.Methods, Stdout: &log})
	for twin, wantRefusal := range map[string]bool{"left": true, "right": false} {
		callee := regexp.MustCompile(`(?m)\d +Twins::` + twin + ` \(\d+ bytes\)\n.*Twins::step \(\d+ bytes\) +(.*)`).FindStringSubmatch(log.String())
		if callee == nil || strings.Contains(callee[1], "disallowed") != wantRefusal {
			t.Errorf("in %s, the JVM says of inlining: %q", twin, callee)
		}
	}
}

func (w twins) awkwardNamesAreAddressed(t *testing.T) {
	awkward := []string{"Twins::print(I)I", "Twins::größe(I)I", "Twins$$Lambda::applyAsInt(I)I"}
	var force []string
	for _, method := range awkward {
		force = append(force, "Exclude="+method)
	}
	seen := passing(t, w.h, harness.Request{Stress: stress(t, w.h, force...), Methods: w.plain.Methods, ListMethods: true})
	for _, method := range awkward {
		if !slices.Contains(w.plain.Methods, method) || slices.Contains(seen.Methods, method) {
			t.Errorf("%s should be compiled only when it is not excluded", method)
		}
	}
}

// everyModeIsAccepted forces as many modes at once as can be combined. Those that
// compile the whole JDK or nothing go alone.
func (w twins) everyModeIsAccepted(t *testing.T) {
	var batches [][]catalog.Mode
	for _, mode := range stress(t, w.h).Modes {
		clashes := func(other catalog.Mode) bool {
			return mode.Excludes(other) || mode.Hides(other.Name) || other.Hides(mode.Name) || mode.Slow || other.Slow ||
				mode.Reference+other.Reference > 0 || mode.Scope != other.Scope
		}
		at := slices.IndexFunc(batches, func(batch []catalog.Mode) bool { return !slices.ContainsFunc(batch, clashes) })
		if at < 0 {
			at, batches = len(batches), append(batches, nil)
		}
		batches[at] = append(batches[at], mode)
	}
	for _, batch := range batches {
		var force []string
		for _, mode := range batch {
			force = append(force, mode.Name)
		}
		passing(t, w.h, harness.Request{Stress: stress(t, w.h, force...), Methods: w.plain.Methods, Baseline: trial.NewBaseline(w.plain)})
	}
}

func (w twins) metrics(t *testing.T) {
	m := w.plain.Metrics
	if m[trial.GCCount] < 1 || m[trial.GCSeconds] <= 0 || m[trial.JITSeconds] <= 0 || m[trial.JITSeconds] > m[trial.ElapsedSeconds] ||
		m[trial.CompiledMethods] < 7 || m[trial.CodeBytes] <= 0 || w.plain.GC == "" {
		t.Errorf("implausible: %v on %q", m, w.plain.GC)
	}
}

func (w twins) namesStayText(t *testing.T) {
	hostile := []string{"Twins::left(I)I", "a::b()V\nexclude,*::*", `a::b"],"Log":true,"x":["`, "*::*", "[I::clone()Ljava/lang/Object;", "a::" + strings.Repeat("b", 300)}
	seen := passing(t, w.h, harness.Request{Stress: stress(t, w.h, "SkipC2", "DontInline"), Methods: hostile})
	if len(seen.Applied) != 2 || len(seen.Notes) != 1 || !strings.Contains(seen.Notes[0], "cannot name them: 5") {
		t.Errorf("applied %v with notes %q", seen.Applied, seen.Notes)
	}
}

func TestStressThatWasNotAppliedIsAnError(t *testing.T) {
	java := testenv.Pinned(t, "jdk17", "bin/java")
	t.Setenv("JAVA_HOME", filepath.Join(java, "..", ".."))
	for want, script := range map[string]string{
		"no JVM took the stress options":       "true",
		"Multiple garbage collectors selected": `"$JAVA_HOME"/bin/java -XX:+Use""G1GC -version`,
	} {
		h := open(t, "sh", "-c", strings.ReplaceAll(script, "-XX", "-''XX"))
		if _, err := h.Run(t.Context(), harness.Request{Stress: stress(t, h, "SerialTinyYoung")}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	h := open(t, java, "-XX:+UseParallelGC", "-version")
	if reason := h.Runtime.Lacks(catalog.Mode{Scope: catalog.ProcessWide, Args: []string{"-XX:+UseSerialGC"}}); !strings.Contains(reason, "UseParallelGC") {
		t.Errorf("the user's collector was not respected: %q", reason)
	}
	if _, err := h.Run(t.Context(), harness.Request{Stress: stress(t, h, "Vectorize=Typo::x")}); err == nil {
		t.Error("a pattern that matches nothing passed")
	}
}

func TestJavacCompilesTheSameUnderStress(t *testing.T) {
	out := t.TempDir()
	sources, _ := filepath.Glob(testenv.Checkout("examples/bugs/[GSU]*.java"))
	h := open(t, append([]string{testenv.Pinned(t, "jdk25", "bin/javac"), "-d", out}, sources...)...)
	classes := func() (all []byte) {
		files, _ := filepath.Glob(filepath.Join(out, "*.class"))
		for _, file := range files {
			content, _ := os.ReadFile(file)
			all = append(all, content...)
			_ = os.Remove(file)
		}
		return all
	}
	plain := passing(t, h, harness.Request{ListMethods: true})
	want := classes()
	seen := passing(t, h, harness.Request{Stress: stress(t, h), Methods: plain.Methods})
	if len(want) == 0 || !bytes.Equal(classes(), want) || len(seen.Applied) < 1000 {
		t.Errorf("the class files differ, or only %d pairs were applied", len(seen.Applied))
	}
}

func TestABriefListHasOnlyWhatWasCompiledByItself(t *testing.T) {
	classes := testenv.CompileJava(t, "internal/engine/hotspot/testdata/Twins.java")
	for _, jdk := range []string{"jdk17", "jdk25"} {
		h := open(t, testenv.Pinned(t, jdk, "bin/java"), "-Xbatch", "-cp", classes, "Twins")
		seen := passing(t, h, harness.Request{ListMethods: true, Brief: true})
		if len(seen.Compiled) == 0 || slices.ContainsFunc(seen.Compiled, func(c trial.Compilation) bool { return c.Inlined }) {
			t.Errorf("%s: got %v", jdk, seen.Compiled)
		}
	}
}

func TestShenandoahPhasesAreCollected(t *testing.T) {
	classes := testenv.CompileJava(t, "internal/engine/hotspot/testdata/Twins.java")
	seen := passing(t, open(t, testenv.Pinned(t, "jdk25", "bin/java"), "-XX:+UseShenandoahGC", "-cp", classes, "Twins"), forMetrics)
	if !slices.ContainsFunc(seen.Phases, func(p trial.Phase) bool { return p.Name == "Concurrent Marking" && p.Cycles == 1 && p.Seconds >= 0 }) {
		t.Errorf("got %v", seen.Phases)
	}
}

// A long list is reordered, with commands that match every method.
func (w twins) aLongListChangesOnlyItsOwnMethods(t *testing.T) {
	const own, library = "Twins::left(I)I", "java.lang.String::hashCode()I"
	methods := []string{own, library}
	for i := range 600 {
		methods = append(methods, fmt.Sprintf("absent.Class::method%d()V", i))
	}
	seen := passing(t, w.h, harness.Request{Stress: stress(t, w.h, "Exclude", "DontInline"), Methods: methods, ListMethods: true})
	for _, method := range []string{own, library, "Twins::right(I)I", "java.lang.String::isLatin1()Z"} {
		if want := method != own && method != library; !slices.Contains(w.plain.Methods, method) || slices.Contains(seen.Methods, method) != want {
			t.Errorf("%s: compiled should be %v", method, want)
		}
	}
	if !slices.ContainsFunc(seen.Compiled, func(c trial.Compilation) bool { return c.Inlined }) {
		t.Error("nothing was inlined")
	}
	perCompilation := stress(t, w.h, "MaxNodeLimit", "RepeatCompilation", "NoIntrinsics", "PlainBlockLayout", "Vectorize")
	seen = passing(t, w.h, harness.Request{Stress: perCompilation, Methods: methods, ListMethods: true})
	for method, want := range map[string]bool{own: false, "Twins::right(I)I": true} {
		optimized := func(c trial.Compilation) bool { return c.Method == method && c.Optimized && !c.Inlined }
		if slices.ContainsFunc(seen.Compiled, optimized) != want {
			t.Errorf("%s: optimised should be %v", method, want)
		}
	}
}

func TestAnExportedCureStartsByItself(t *testing.T) {
	h := open(t, testenv.Pinned(t, "jdk25", "bin/java"), "-version")
	cure := stress(t, h).Only([]selection.Pair{{Method: "App::hash()I", Mode: "NoIntrinsics"}})
	launches, err := h.Runtime.(engine.Exporter).Export(cure, t.TempDir())
	if err != nil || len(launches) == 0 {
		t.Fatal(launches, err)
	}
	if output, err := exec.Command(launches[0].Args[0], launches[0].Args[1:]...).CombinedOutput(); err != nil {
		t.Errorf("%v: %v\n%s", launches[0].Args, err, output)
	}
}
