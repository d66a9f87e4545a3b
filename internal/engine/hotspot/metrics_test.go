package hotspot_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

const collectionsSource = "internal/engine/hotspot/testdata/Collections.java"

var forMetrics = harness.Request{Unjudged: true}

// ownFigures is what Collections.java read from its JVM.
type ownFigures struct{ collections, pauses, pausedMillis, allocated float64 }

func figuresIn(t *testing.T, seen trial.Observation) (own ownFigures) {
	t.Helper()
	if _, err := fmt.Sscan(seen.Stdout.Head, &own.collections, &own.pauses, &own.pausedMillis, &own.allocated); err != nil {
		t.Fatalf("%v in %q", err, seen.Stdout.Head)
	}
	return own
}

func (own ownFigures) check(t *testing.T, seen trial.Observation, collector string) {
	t.Helper()
	m := seen.Metrics
	if m[trial.GCCount] != own.collections || m[trial.GCPauseCount] != own.pauses || seen.GC != collector {
		t.Errorf("%s has %v, and the JVM says %+v", seen.GC, m, own)
	}
	// The two clocks start at slightly different points of a pause.
	if millis := 1000 * m[trial.GCSeconds]; millis <= 0 || math.Abs(millis-own.pausedMillis) > 30+own.pausedMillis/2 {
		t.Errorf("paused for %v ms, and the JVM says %v", millis, own.pausedMillis)
	}
	if bytes, known := m[trial.AllocatedBytes]; (known || collector != "ZGC") && math.Abs(bytes/own.allocated-1) > 0.25 {
		t.Errorf("allocated %v bytes, and the JVM says %v", bytes, own.allocated)
	}
}

func TestGCMetricsAgreeWithTheJVMsOwn(t *testing.T) {
	classes := testenv.CompileJava(t, collectionsSource)
	// The heap is so large that no concurrent cycle starts unasked, after the program has read its figures.
	for _, c := range []struct{ collector, flags, phase string }{
		{"Serial", "-XX:+UseSerialGC -Xmn4m", "Pause Young"},
		{"Parallel", "-XX:+UseParallelGC -Xmn4m", "Pause Full"},
		{"G1", "-XX:+UseG1GC -Xmn8m", "Pause Young / Evacuate Collection Set"},
		{"G1", "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent", "Concurrent Mark"},
		{"ZGC", "-XX:+UseZGC -XX:-ZProactive", "Concurrent Mark"},
		{"Shenandoah", "-XX:+UseShenandoahGC", "Concurrent Marking"},
	} {
		for _, jdk := range []string{"jdk17", "jdk25"} {
			t.Run(jdk+c.flags, func(t *testing.T) {
				args := slices.Concat([]string{testenv.Pinned(t, jdk, "bin/java"), "-Xms512m", "-Xmx512m"}, strings.Fields(c.flags))
				seen := passing(t, open(t, append(args, "-cp", classes, "Collections")...), forMetrics)
				own := figuresIn(t, seen)
				if strings.Contains(c.flags, "InvokesConcurrent") {
					own.collections += 3 // No bean counts G1's concurrent cycles,
					if jdk == "jdk17" {
						own.pauses += 3 * 2 // and in 17 none counts their pauses.
						own.pausedMillis += 1000 * secondsIn(seen, "Pause Remark", "Pause Cleanup")
					}
				}
				own.check(t, seen, c.collector)
				if secondsIn(seen, c.phase) <= 0 {
					t.Errorf("no time in %s among %v", c.phase, seen.Phases)
				}
			})
		}
	}
}

func secondsIn(seen trial.Observation, phases ...string) (seconds float64) {
	for _, phase := range seen.Phases {
		if slices.Contains(phases, strings.TrimPrefix(phase.Name, "Old / ")) {
			seconds += phase.Seconds
		}
	}
	return seconds
}

func TestAChildJVMIsCountedOrTheMetricsAreAbsent(t *testing.T) {
	classes := testenv.CompileJava(t, collectionsSource)
	for _, jdk := range []string{"jdk17", "jdk25"} {
		h := open(t, testenv.Pinned(t, jdk, "bin/java"), "-XX:+UseSerialGC", "-Xmn64m", "-cp", classes, "Collections", "parent")
		first := passing(t, h, forMetrics)
		if _, measured := first.Metrics[trial.GCCount]; measured {
			t.Errorf("%s: the parent alone gave %v", jdk, first.Metrics)
		}
		second := passing(t, h, forMetrics)
		if own := figuresIn(t, second); own.collections == 0 || second.Metrics[trial.GCCount] != own.collections {
			t.Errorf("%s: got %v, and the child says %+v", jdk, second.Metrics, own)
		}
	}
}

func TestAKilledJVMLosesOnlyItsOwnTemporaryFiles(t *testing.T) {
	java := testenv.Pinned(t, "jdk17", "bin/java")
	// The stranger's file has the JVM's process id, as that of a JVM in another namespace may.
	source := filepath.Join(t.TempDir(), "Killed.java")
	if err := os.WriteFile(source, []byte(`class Killed { public static void main(String[] args) throws Exception {
		long pid = ProcessHandle.current().pid();
		System.out.print(pid);
		new java.io.File("/tmp/hs_c0_pid" + pid + ".log").createNewFile();
		new ProcessBuilder("sh", "-c", "kill -9 " + pid).start().waitFor();
	} }`), 0o600); err != nil {
		t.Fatal(err)
	}
	seen, err := open(t, java, "-XX:TieredStopAtLevel=1", source).Run(t.Context(), harness.Request{ListMethods: true})
	stranger := "/tmp/hs_c0_pid" + seen.Stdout.Head + ".log"
	t.Cleanup(func() { _ = os.Remove(stranger) })
	left, _ := filepath.Glob("/tmp/hs_c*_pid" + seen.Stdout.Head + ".log")
	if err != nil || seen.Signal != "SIGKILL" || !slices.Contains(left, stranger) {
		t.Fatalf("%v %s left %q", err, seen.Signature(), left)
	}
	for _, path := range left {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "com.sun.tools.javac") {
			t.Errorf("%s was left", path)
		}
	}
}
