package hotspot

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

const crashedCompiler = `#
# A fatal error has been detected by the Java Runtime Environment:
#
#  SIGSEGV (0xb) at pc=0x00007f626cec7a38, pid=32100, tid=32101
#
# Java VM: OpenJDK 64-Bit Server VM (17.0.3+7, mixed mode, linux-amd64)
# Problematic frame:
# V  [libjvm.so+0xa1b2c3]  Node::uncast(bool) const+0x4
#

Host: AMD EPYC, 2 cores, 23G

Current CompileTask:
C2:    141   12    b  4       app.Shop$Cart::total (88 bytes)

Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
V  [libjvm.so+0xa1b2c3]  Node::uncast(bool) const+0x4
V  [libjvm.so+0xa1b2c4]  PhaseIdealLoop::do_unswitching(IdealLoopTree*, Node_List&)+0x4

5620ccbac000-5620ccbad000 r--p 00000000 fe:00 10078459                   /opt/my jdk/bin/java

jvm_args: -Xmx1g -Dname=two words -XX:ErrorFile=/gone/hs_err.log 
java_command: app.Shop --fast 3
java_class_path (initial): classes:lib/a.jar
`

func TestReadCrashLog(t *testing.T) {
	want := engine.CrashLog{
		Fatal:    trial.Fatal{Cause: "SIGSEGV", Where: "in C2, Node::uncast", Detail: "the crash was in C2 compiling app.Shop$Cart::total"},
		Compiler: "C2", Method: "app.Shop$Cart::total", Site: engine.InCompiler, Version: "17.0.3+7", CPU: "AMD EPYC, 2 cores, 23G",
		Account: "C2 crashed while it compiled app.Shop$Cart::total, in loop unswitching.",
		Workarounds: [][]string{
			{"-XX:-LoopUnswitching"}, {"-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,app.Shop$Cart::total"}, {"-XX:TieredStopAtLevel=1"},
		},
		Args: []string{"/opt/my jdk/bin/java", "-Xmx1g", "-Dname=two words", "-cp", "classes:lib/a.jar", "app.Shop", "--fast", "3"},
	}
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		if diff := cmp.Diff(want, ReadCrashLog(strings.ReplaceAll(crashedCompiler, "\n", lineEnd))); diff != "" {
			t.Errorf("with %q (-want +got):\n%s", lineEnd, diff)
		}
	}
}

func TestACrashInAStubBelongsToItsCaller(t *testing.T) {
	const caller = "J 7 c1 A.copy([J)V (35 bytes) @ 0x1 [0x1+0x18]\n"
	for frames, want := range map[string]string{
		"v  ~StubRoutines::jlong_arraycopy\n" + caller: "A::copy([J)V",
		"C  [libnative.so+0x10]\n" + caller:            "",
	} {
		if got := ReadCrashLog("\nNative frames: (J=compiled)\n" + frames).Method; got != want {
			t.Errorf("under %q: got %q, want %q", frames, got, want)
		}
	}
}

func TestTheCommandLineOfACrash(t *testing.T) {
	for log, want := range map[string]string{
		"java_command: my app.jar x\njava_class_path (initial): my app.jar":                                    "java|-jar|my app.jar|x",
		"java_command: jdk.compiler/com.sun.tools.javac.launcher.Main A.java\njava_class_path (initial): ":     "java|A.java",
		"jvm_args: -Djdk.module.main=shop \njava_command: shop/app.Main\njava_class_path (initial): <not set>": "java|-Djdk.module.main=shop|-m|shop/app.Main",
		"java_command: <unknown>": "",
	} {
		if got := strings.Join(commandLine("\n"+log), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

const compilationLog = `<task compile_id='1' method='A &lt;init&gt; ()V' level='3'>
<intrinsic id='_hashCode' nodes='3'/>
</task>
<fragment>
<![CDATA[<task compile_id='2' method='A f ([I)V' bytes='9'>
<intrinsic id='_arraycopy' nodes='9'/>
]]>
</fragment>
`

func TestARecordKeepsOnlyItsMethods(t *testing.T) {
	for method, want := range map[string]string{"A::<init>()V": "NoIntrinsic_hashCode", "A::f([I)V": "NoIntrinsic_arraycopy"} {
		tasks, err := tasksOf(strings.NewReader(compilationLog), []string{method})
		switches := new(jvm).ReadRecord(string(tasks)).Switches
		if err != nil || len(switches) != 1 || switches[0].Name != want || strings.Contains(string(tasks), "fragment") {
			t.Errorf("%s: got %v and %v from %q", method, switches, err, tasks)
		}
	}
}

func FuzzCrashLog(f *testing.F) {
	f.Add(crashedCompiler)
	f.Add(compilationLog)
	f.Fuzz(func(t *testing.T, text string) {
		for _, flags := range ReadCrashLog(text).Workarounds {
			if joined := strings.Join(flags, ""); strings.ContainsAny(joined, " \n\"'") {
				t.Errorf("a name broke out of its flag: %q", flags)
			}
		}
		_, _ = tasksOf(strings.NewReader(text), []string{"A::f([I)V"})
	})
}
