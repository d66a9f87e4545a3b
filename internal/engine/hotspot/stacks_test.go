package hotspot

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/trial"
)

func TestTheBusiestThreadIsTheStuckOne(t *testing.T) {
	const waiting = `Full thread dump OpenJDK 64-Bit Server VM (25.0.2 mixed mode, sharing):

&quot;main&quot; #3 [7] prio=5 os_prio=0 cpu=41.20ms elapsed=9.10s tid=0x1 nid=7 in Object.wait()  [0x2]
	at java.lang.Thread.join(java.base@25.0.2/Thread.java:1887)
	at App.main(App.java:9)

&quot;C1 CompilerThread0&quot; #21 [9] daemon prio=9 os_prio=0 cpu=9999.00ms elapsed=9.00s tid=0x1 nid=9 waiting on condition  [0x0]
   No compile task

`
	for thread, want := range map[string]*trial.Stuck{
		`&quot;Thread-0&quot; #25 [8] prio=5 os_prio=0 cpu=8800.51ms elapsed=9.00s tid=0x1 nid=8 runnable  [0x2]
	at app.Pool$Worker.poll(Pool.java:4)
	at java.lang.Thread.run(java.base@25.0.2/Thread.java:1474)
`: {Methods: []string{"app.Pool$Worker::poll", "java.lang.Thread::run"}},
		`&quot;C2 CompilerThread0&quot; #18 [8] daemon prio=9 os_prio=0 cpu=8800.51ms elapsed=9.00s tid=0x1 nid=8 runnable  [0x0]
   java.lang.Thread.State: RUNNABLE
   Compiling:   81 %  b  4       App::&lt;init&gt; @ 2 (40 bytes)
`: {Compiler: "C2", Methods: []string{"App::<init>"}},
	} {
		log := filepath.Join(t.TempDir(), "vm.xml")
		if err := os.WriteFile(log, []byte(waiting+thread), 0o600); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, stuckIn([]string{log})); diff != "" {
			t.Errorf("stuckIn (-want +got):\n%s", diff)
		}
	}
}
