package explain_test

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/modes/explain"
	"github.com/jitstress/jitstress/internal/modes/ryujit/faillog"
	"github.com/jitstress/jitstress/internal/report"
)

const (
	anAssert       = "Assertion failed 'ok' in 'Program:M0()' during 'Morph' (IL size 9; hash 0xaf50ff37; FullOpts)\n"
	runtimesAssert = "Assert failure(PID 7 [0x07], Thread: 8 [0x08]): " + anAssert
)

// Each log is written after the shape of a public report, which the source names.
var reports = []struct {
	source, lesson, log string
	want, never         []string
}{
	{"dotnet/runtime#86398", "cmd lists variables with no set, and the tests print the date",
		"net8.0-windows-Release-x86-CoreCLR_checked-jitstress2-Queue\nC:\\w\\e>set DOTNET\nDOTNET_JitStress=2\nDOTNET_TieredCompilation=0\n" +
			"----- start Wed 05/17/2023  8:02:36.48 =====\n" + runtimesAssert,
		[]string{`set "DOTNET_JitStressRange=af50ff37"`, "name-xor, modes from ryujit-8", "the date 2023-05-17"}, []string{"export", "STRESS_OPT_REPEAT"}},
	{"dotnet/runtime#49880", "a Linux leg of .NET 6 needs the old prefix and list",
		"Seen in \"net6.0-Linux-Release-x64-CoreCLR_checked-jitstress1_tiered-Queue\"\nCOMPlus_TieredCompilation=1\nCOMPlus_JitStress=1\n" + runtimesAssert,
		[]string{"export COMPlus_JitStress=1", "enum-xor, modes from ryujit-2023"}, []string{"ModeNamesAllow="}},
	{"dotnet/runtime#95946", "a row of test results holds the build's number, and the paths tell the machine",
		`| Checked-jitstress1 | {"BuildNumber":"20231129.2","BuildId":"1"}` + "\n" + runtimesAssert + "\n    File: D:\\s\\jit\\emit.cpp:1\n    Image: /tmp/p/corerun\n",
		[]string{"(ryujit-8, ryujit-9)", "export DOTNET_JitStress=1"}, nil},
	{"dotnet/runtime#67488", "values between slashes, and a replay command below the assert",
		"For JitStressRegs=1/2/3/8, in one collection:\nISSUE: <ASSERT> #48953 C:\\s\\lclvars.cpp (5360) - Assertion failed 'ok' in " +
			"'<>c:<EmitMatchCharacterClass>b__130_1(Span`1,ValueTuple`2):this' during 'Generate code' (IL size 88; hash 0x34b0649e; Tier1-OSR)\n" +
			"I ran C:\\root\\superpmi.exe C:\\root\\clrjit.dll c:\\spmi\\web.mch\n",
		[]string{"the name hashes to the same", `superpmi -c 48953 -jitoption force JitStressRegs=1 C:\root\clrjit.dll c:\spmi\web.mch`, "force JitStressRegs=2 ", "force JitStressRegs=3 ", "force JitStressRegs=8 "}, nil},
	{"dotnet/runtime#68781", "SuperPMI names its inputs, and prints one assert twice",
		"superpmi -jitoption JitStress=2\nUsing jit(/b/libclrjit.so) with input (/spmi/web.mch)\nISSUE: <ASSERT> #57595 /s/gentree.cpp (8292) - " + anAssert +
			"\nERROR: SuperPMI: Assert Failure (PID 1, Thread 2/2)\n" + anAssert,
		[]string{"Failure 1 of 1", "seen 2 times", "superpmi -c 57595 -jitoption force JitStress=2 -jitoption force 'JitStressModeNamesAllow=STRESS_", "' /b/libclrjit.so /spmi/web.mch"}, []string{"JitStressRange="}},
	{"dotnet/runtime#54009", "an early SuperPMI gives no context, and takes the variables as options",
		"COMPlus_EnableAVX=0\nCOMPlus_JitStressRegs=0x80\nISSUE: <ASSERT> D:\\s\\simd.cpp (1282) - " + anAssert,
		[]string{"superpmi -jitoption force EnableAVX=0 -jitoption force JitStressRegs=0x80 -jitoption force JitStressRegsRange=af50ff37 clrjit.dll"}, []string{" -c "}},
	{"dotnet/runtime#95978", "superpmi.py sums up asserts without their methods",
		"[14:10:35] ====== Assertions:\n[14:10:35] next != nullptr (C:\\s\\block.cpp:1623)\n[14:10:35]   c:\\spmi\\libs.mch # 51563 : IL size 136\n",
		[]string{"next != nullptr", `superpmi -c 51563 clrjit.dll c:\spmi\libs.mch`}, []string{"no JIT assert", "bisect"}},
	{"dotnet/runtime#117991", "PowerShell's prompt, and a list of collections that does not say which one failed",
		"PS C:\\s> python superpmi.py replay -jitoption JitStressRegs=4000\n[11:03:42] JIT Path: C:\\my root\\clrjit.dll\n[11:03:42]   C:\\a.mch\n[11:03:42]   C:\\b.mch\n" +
			"[11:03:50] ISSUE: <ASSERT> #5 C:\\s\\lsra.cpp (1) - " + anAssert,
		[]string{"superpmi -c 5 -jitoption force JitStressRegs=4000 ", `'C:\my root\clrjit.dll' COLLECTION.mch`}, []string{"b.mch"}},
	{"dotnet/runtime#33884", "crossgen2's own command is run again, with the settings as options",
		`"D:\my root\corerun" "D:\my root\crossgen2.dll" -r:"D:\my root\*.dll" -O --codegenopt JitStressRegs=8 --out:t.dll in.dll` + "\nD:\\s\\optcse.cpp:2768\n" + anAssert,
		[]string{`"D:\my root\corerun" "D:\my root\crossgen2.dll" "-r:D:\my root\*.dll" -O --out:t.dll in.dll --codegenopt JitStressRegs=8 --codegenopt JitStressRegsRange=af50ff37`}, []string{"set ", "ignores the environment"}},
	{"dotnet/runtime#58388", "crossgen2 ignores the variables of a stress leg",
		"export DOTNET_JitStressRegs=1\nexport DOTNET_TieredCompilation=0\nRunning Crossgen2 on the test\n/s/jit/lsra.cpp:10\n" + anAssert,
		[]string{"crossgen2 @ARGUMENTS.rsp --codegenopt JitStressRegs=1 ", "ignores the environment"}, []string{"codegenopt TieredCompilation"}},
	{"dotnet/runtime#72753", "the runtime's assert is in the JIT that runs crossgen2, and not in crossgen2's",
		"export COMPlus_JitStress=1\n/p/corerun /p/crossgen2/crossgen2.dll --map -o:a.dll in.dll\nAssert failure(PID 1 [0x01], Thread: 2 [0x02]): Assertion failed 'ok' in " +
			"'HillClimbing:Update(int,double,int):System.ValueTuple`2[Int32,Int32]:this' during 'Generate code' (IL size 1472; hash 0x27d1e134; FullOpts)\n",
		[]string{"the name hashes to the same", "export COMPlus_JitStressRange=27d1e134"}, []string{"codegenopt"}},
	{"dotnet/runtime#63004", "several legs of GC stress, and an assert of the runtime's",
		"Failed in gcstress-extra 20211226.1\nCoreCLR windows x86 Checked gcstress0xc_jitstress1 @ Queue\nCoreCLR windows x86 Checked gcstress0xc_jitminopts_heapverify1 @ Queue\n" +
			"Assert failure(PID 1 [0x01], Thread: 2 [0x02]): SanityCheck()\n",
		[]string{"first try each without the others: JitStress, GCStress", "wrong GC info", `set "COMPlus_JitStress=1"`, "It also fails with GCStress=0xc  HeapVerify=1  JITMinOpts=1"}, nil},
	{"dotnet/coreclr#14542", "a second level in brackets",
		"It happens with `COMPlus_JitStress=1` (or `COMPlus_JitStress=2`).\nE:\\tests>RunTests.cmd\n" + runtimesAssert,
		[]string{`set "COMPlus_JitStress=1"`, `set "COMPlus_JitStress=2"`}, nil},
	{"dotnet/runtime#65395", "register stress alone gets no advice on modes",
		"All of these are JitStressRegs=2/3\nAssert failure(PID 1 [0x01], Thread: 2 [0x02]): SIGSEGV\n",
		[]string{"bisect DOTNET_JitStressRegsRange", "export DOTNET_JitStressRegs=3"}, []string{"JitStressRange", "fewer bits"}},
}

func explained(t *testing.T, text string) string {
	t.Helper()
	log, err := faillog.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	result, err := explain.Setup{}.Log(log, "")
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := report.FailureLog(result).WriteText(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestPublicReports(t *testing.T) {
	for _, r := range reports {
		for _, log := range []string{r.log, strings.ReplaceAll(r.log, "\n", "\r\n")} {
			page := explained(t, log)
			for _, want := range r.want {
				if !strings.Contains(page, want) {
					t.Errorf("%s, %s: no %q in\n%s", r.source, r.lesson, want, page)
				}
			}
			for _, never := range r.never {
				if strings.Contains(page, never) {
					t.Errorf("%s, %s: %q in\n%s", r.source, r.lesson, never, page)
				}
			}
		}
	}
}

func TestASettingThatPassesIsNotOffered(t *testing.T) {
	for _, sentence := range []string{
		"It fails with JitStress=2, but not with JitStress=1 or JitStress=3.",
		"It passes with JitStress=1 and JitStress=3, but fails with JitStress=2.",
		"I can't repro with JitStress=1/3. The test does not work with JitStress=2, 3 times in 4.",
	} {
		page := explained(t, sentence+"\n"+runtimesAssert)
		if !strings.Contains(page, "export DOTNET_JitStress=2") || strings.Contains(page, "also fails") {
			t.Errorf("%s\n%s", sentence, page)
		}
	}
}

func TestALogsCommandStaysText(t *testing.T) {
	page := explained(t, "/p/crossgen2 --codegenopt JitStress=1 $(reboot);x\n"+anAssert)
	if want := "/p/crossgen2 '$(reboot);x' --codegenopt JitStress=1"; !strings.Contains(page, want) {
		t.Errorf("no %q in\n%s", want, page)
	}
}
