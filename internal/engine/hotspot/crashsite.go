package hotspot

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

var (
	// A stub, such as that of arraycopy, and the system's own libraries stand for their callers.
	callees       = regexp.MustCompile(`^(?:(?:v |C +\[(?i:libc[.-]|libpthread|libsystem_|ld-musl|ntdll|ucrtbase|kernelbase|vcruntime)).*\n)*`)
	compiledBy    = regexp.MustCompile(`(?m)^J +\d+%? +(?i:(c[12]|jvmci)) +(\S+\(\S*\)[^\s+]+)`)
	nativeLibrary = regexp.MustCompile(`^C +\[([^\]]+?)\+0x`)
	outOfMemory   = regexp.MustCompile(`insufficient memory for the Java|#  Out of Memory Error|Native memory allocation \(`)
	currentThread = regexp.MustCompile(`(?m)^Current thread .*`)
	// replayTask has a replay file's class, method and tier.
	replayTask = regexp.MustCompile(`(?m)^compile (\S+) (\S+) \(\S+ -?\d+ (\d)`)

	// These match the crashed thread's name, the JVM's functions, and the source file of an internal error.
	ofCollector = regexp.MustCompile(`GCTaskThread|ConcurrentGCThread|"GC Thread|"[XZ]Worker|/gc(?:_implementation)?/|` +
		`\b(?:G1|PS|Z|Shenandoah|DefNew|ParNew|CMS)[A-Z]\w*(?:<.*>)?::|MarkSweep::|SerialFullGC::|OopOopIterate|::do_oop|::oops_do`)
	ofC1 = regexp.MustCompile(`"C1 Compiler|\bc1_\w+\.[ch]pp|\b(?:LinearScan\w*|GraphBuilder|LIR_?[A-Z]\w*|Compilation|RangeCheckEliminator|GlobalValueNumbering)::`)
	ofC2 = regexp.MustCompile(`"C2 Compiler|[/\\]opto[/\\]|` +
		`\b(?:Phase[A-Z]\w*|\w*Node|Compile|IdealLoopTree|Matcher|SuperWord|VTransform\w*|ConnectionGraph|GraphKit|LibraryCallKit|Parse)::`)

	// passFrames give the flag that turns off the pass to which a frame belongs.
	passFrames = []struct{ frame, pass, flag string }{
		{"SuperWord::", "vectorisation", "-XX:-UseSuperWord"},
		{"VTransform", "vectorisation", "-XX:-UseSuperWord"},
		{"unswitch", "loop unswitching", "-XX:-LoopUnswitching"},
		{"split_if", "the splitting of branches", "-XX:-SplitIfBlocks"},
		{"partial_peel", "partial peeling", "-XX:-PartialPeelLoop"},
		{"loop_predication", "loop predication", "-XX:-UseLoopPredicate"},
		{"do_range_check", "range check elimination", "-XX:-RangeCheckElimination"},
		{"RangeCheckEliminator::", "range check elimination", "-XX:-RangeCheckElimination"},
		{"do_unroll", "loop unrolling", "-XX:LoopUnrollLimit=0"},
		{"intrinsify_fill", "the optimisation of array fills", "-XX:-OptimizeFill"},
		{"PhaseStringOpts::", "the optimisation of string concatenation", "-XX:-OptimizeStringConcat"},
		{"ConnectionGraph::", "escape analysis", "-XX:-DoEscapeAnalysis"},
		{"eliminate_allocate_node", "allocation elimination", "-XX:-EliminateAllocations"},
		{"eliminate_locking_node", "lock elimination", "-XX:-EliminateLocks"},
		{"LoopInvariantCodeMotion::", "loop-invariant code motion", "-XX:-UseLoopInvariantCodeMotion"},
	}
)

// findSite says in which part of the JVM a log's crash was.
func findSite(log *engine.CrashLog, text string) {
	stack := crashedStack(text)
	top, _, _ := strings.Cut(stack[len(callees.FindString(stack)):], "\n")
	// A thread's name is surer than a frame, whose class may serve several parts of the JVM.
	signs := []string{currentThread.FindString(text), fatalInternal.FindString(text)}
	if strings.HasPrefix(top, "V") {
		signs = append(signs, top)
	}
	compiler, collector := partOf(signs)
	log.Compiler, log.Method = compileTaskIn(text)
	switch library := cmp.Or(firstGroup(nativeLibrary, top), firstGroup(nativeLibrary, stack)); {
	case outOfMemory.MatchString(text):
		log.Site, log.Fatal.Cause = engine.OutOfMemory, strings.Replace(log.Fatal.Cause, "fatal error", "Out of Memory Error", 1)
		log.Account = "The JVM ran out of native memory, which is not the Java heap. Give the process more memory, or lower -Xmx to leave it more."
		if log.Method != "" {
			log.Account += fmt.Sprintf(" %s was compiling %s; suspect that only if it is the same method each time.", log.Compiler, log.Method)
		}
	case log.Compiler != "" || compiler != "":
		if symbol := firstGroup(nativeSymbol, text); log.Compiler == "" && symbol != "" {
			log.Fatal.Where = "in " + compiler + ", " + symbol // as the whole log would have it
		}
		log.Site, log.Compiler = engine.InCompiler, cmp.Or(log.Compiler, compiler)
		log.Account = fmt.Sprintf("%s crashed while it compiled %s%s.", log.Compiler, cmp.Or(log.Method, "a method"), findPass(log, stack))
		if log.Method == "" {
			log.Account += ` The whole hs_err file names the method, under "Current CompileTask".`
		}
	case takeCompiled(log, top):
		log.Site, log.Account = engine.InCompiledCode, fmt.Sprintf("The crash was in the code that %s made for %s.", log.Compiler, log.Method)
	case collector:
		log.Site, log.Account = engine.InCollector, "The collector crashed, most likely on a reference that was damaged earlier, by native code, Unsafe or a compiler. "+
			"In a test run, -XX:+UnlockDiagnosticVMOptions -XX:+VerifyBeforeGC stops nearer to the cause."
		if _, scanned, _ := strings.Cut(text, "was being processed"); strings.Contains(stack, "OopMap") && takeCompiled(log, scanned) {
			log.Account = fmt.Sprintf("The collector crashed on a reference that a compiled frame's oop map gave it. "+
				"The first suspect is that thread's top compiled frame, which %s made for %s.", log.Compiler, log.Method)
		}
	case library != "" && !strings.HasPrefix(top, "V"):
		log.Site = engine.InNativeLibrary
		log.Account = fmt.Sprintf("The crash was in the native library %s, outside the JVM. Look at that library and its callers; -Xcheck:jni checks its use of JNI.", library)
	default:
		log.Site, log.Account = engine.Elsewhere, "The log does not place the crash in a compiler, compiled code, the collector or a native library."
	}
}

var frameLines = regexp.MustCompile(`(?m)(?:^(?:# )?(?:[VC] +(?:\[|0x)|v +~|[Jj] +\S.*\().*\n)+`)

// crashedStack is the problematic frame, followed by the native stack.
func crashedStack(text string) string {
	text, _, _ = strings.Cut(text, "was being processed") // which is another thread
	return strings.TrimPrefix(strings.Join(frameLines.FindAllString(text, 2), ""), "# ")
}

func partOf(signs []string) (compiler string, collector bool) {
	for _, sign := range signs {
		switch {
		case ofCollector.MatchString(sign):
			return "", true
		case ofC1.MatchString(sign):
			return "C1", false
		case ofC2.MatchString(sign):
			return "C2", false
		}
	}
	return "", false
}

func compileTaskIn(text string) (compiler, method string) {
	if task := compileTask.FindStringSubmatch(text); task != nil {
		return task[1], catalog.HotSpotNames.Apply(task[2])
	}
	task := replayTask.FindStringSubmatch(text)
	if task == nil {
		return "", ""
	}
	method = catalog.HotSpotNames.Apply(strings.ReplaceAll(task[1], "/", ".") + "::" + task[2])
	if task[3] == "4" {
		return "C2", method
	}
	return "C1", method
}

// takeCompiled blames the first compiled frame of a stack, if it has one.
func takeCompiled(log *engine.CrashLog, stack string) bool {
	frame := compiledBy.FindStringSubmatch(stack)
	if frame != nil {
		log.Compiler, log.Method = strings.ToUpper(frame[1]), catalog.HotSpotNames.Apply(frame[2])
	}
	return frame != nil
}

// findPass takes the innermost frame that belongs to a pass with a flag, and returns the words for it.
func findPass(log *engine.CrashLog, stack string) string {
	for line := range strings.Lines(stack) {
		for _, p := range passFrames {
			if strings.Contains(line, p.frame) {
				log.Workarounds = [][]string{{p.flag}}
				return ", in " + p.pass
			}
		}
	}
	return ""
}
