package hotspot

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func pasted(t *testing.T, name string) string {
	text, err := os.ReadFile("testdata/pasted/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheSiteOfACrash(t *testing.T) {
	const (
		banner   = "#  SIGSEGV (0xb) at pc=0x1\n# Problematic frame:\n# "
		stack    = "\n#\n\nNative frames: (J=compiled Java code)\n"
		memcpy   = "C  [libc.so.6+0x1a]  memcpy+0x1\n"
		caller   = "J 7 c2 A.f()V (3 bytes) @ 0x1\n"
		exclude  = "[-XX:CompileCommand=quiet -XX:CompileCommand=exclude,"
		withoutC = "[-XX:TieredStopAtLevel=1]]"
	)
	task := crashedCompiler[strings.Index(crashedCompiler, "Current CompileTask"):strings.Index(crashedCompiler, "\n\n5620")]
	for _, c := range []struct{ log, want, says string }{
		{pasted(t, "hs_console_c2.log"), "compiler C2  [[-XX:-LoopUnswitching] " + withoutC, "loop unswitching"},
		{pasted(t, "hs_err_jdk8.log"), "compiled-code C2 com.foo.Bar::baz(I)V [" + exclude + "com.foo.Bar::baz] " + withoutC, "code that C2 made"},
		{pasted(t, "hs_gc_frame.log"), "collector C2 shop.Basket::merge(Lshop/Basket;)V [" + exclude + "shop.Basket::merge] " + withoutC, "oop map"},
		{pasted(t, "hs_oom.log"), "memory   []", "native memory"},
		{task, "compiler C2 app.Shop$Cart::total [[-XX:-LoopUnswitching] " + exclude + "app.Shop$Cart::total] " + withoutC, "loop unswitching"},
		{"version 2\nciMethod a/B log (I)V 0 0 1 0 -1\ncompile a/B log (I)V -1 4 inline 1 0 -1 0 a/B log (I)V\n", "compiler C2 a.B::log [" + exclude + "a.B::*og] " + withoutC, "a.B::log"},
		{banner + "V  [libjvm.so+0x1]  LinearScan::assign_reg_num()+0x1", "compiler C1  [[-XX:-TieredCompilation]]", "Current CompileTask"},
		{banner + "V  [libjvm.so+0x1]  G1ParScanThreadState::trim_queue()+0x1", "collector   []", "VerifyBeforeGC"},
		{banner + "V  [libjvm.so+0x1]\n\nCurrent thread (0x1):  JavaThread \"C2 CompilerThread0\" daemon", "compiler C2  [" + withoutC, "a method"},
		{banner + memcpy + stack + memcpy + "C  [libzip2.so+0x2]  inflate+0x1\n" + caller, "native-library   []", "libzip2.so"},
		{banner + memcpy + stack + memcpy + "V  [libjvm.so+0x2]  Unsafe_CopyMemory0+0x1\n" + caller, "unknown   []", "does not place"},
		{banner + memcpy + stack + memcpy + "J 6  A.copy()V (0 bytes) @ 0x1\n" + caller, "native-library   []", "libc.so.6"},
		{banner + "j  A.g()V+1" + stack + "j  A.g()V+1\n" + caller, "unknown   []", "does not place"},
	} {
		log := ReadCrashLog(c.log)
		got := fmt.Sprintf("%s %s %s %v", log.Site, log.Compiler, log.Method, log.Workarounds)
		if !IsCrashLog(c.log) || got != c.want || !strings.Contains(log.Account, c.says) {
			t.Errorf("%s\ngot  %s: %s\nwant %s: %s", c.log, got, log.Account, c.want, c.says)
		}
	}
}

func TestAPastedLogReadsAsTheFileDoes(t *testing.T) {
	for _, log := range []string{crashedCompiler, pasted(t, "hs_console_c2.log"), pasted(t, "hs_err_jdk8.log"), pasted(t, "hs_gc_frame.log")} {
		for pattern, lead := range map[string]string{`(?m)^#`: "", `(?m)^# *`: "", `(?m)^`: "> ", `(?m)^()`: "2026-03-01T10:00:00.123Z [ERROR]     "} {
			changed := regexp.MustCompile(pattern).ReplaceAllString(log, lead)
			if diff := cmp.Diff(ReadCrashLog(log), ReadCrashLog(changed)); diff != "" {
				t.Errorf("with %q as %q:\n%s", pattern, lead, diff)
			}
		}
	}
}
