package faillog

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func failureOf(method string) string {
	return "Assert failure(PID 1 [0x01], Thread: 2 [0x02]): Assertion failed 'x' in 'C:" + method + "()' during 'P' (IL size 1; hash 0x0000000a; FullOpts)\n"
}

var m, n = failureOf("M"), failureOf("N")

const ofM, ofN = "C:M() 0000000a ", "C:N() 0000000a "

var shapes = []struct{ name, log, want string }{
	{"PowerShell", "PS C:\\> $env:DOTNET_JitStress = '22c'; $Env:DOTNET_JitStressRange=\"1-2 5\"\n" + m, ofM + "JitStress=22c JitStressRange=1-2 5"},
	{"cmd with quotes", "C:\\w>set \"DOTNET_JitStressOnly=A:B C:<D>\" && SET dotnet_jitstress=2 \n" + m, ofM + "JitStress=2 JitStressOnly=A:B C:<D>"},
	{"cmd with a bare list", "set DOTNET_JitStressModeNames=STRESS_FOLD STRESS_REGS\nset DOTNET_JitStressOnly=A B\n" + m, ofM + "JitStressModeNames=STRESS_FOLD STRESS_REGS JitStressOnly=A B"},
	{"inline", "me@box:~$ DOTNET_JitStressRange=a-ff DOTNET_JitStress=1f ./corerun a.dll\n" + m, ofM + "JitStress=1f JitStressRange=a-ff"},
	{"sh trace", "+ export DOTNET_JitStress=2\n+ DOTNET_JitStress=2\n+ export DOTNET_ROOT=/x DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1\n" + m, ofM + "JitStress=2"},
	{"DOTNET_ wins", "export DOTNET_JitStress=1\nexport COMPlus_JitStress=2\n" + m, ofM + "JitStress=1"},
	{"unset", "export DOTNET_JitStress=1 DOTNET_JitStressRegs=8 DOTNET_GCStress=3 DOTNET_TieredPGO=1\nunset DOTNET_JitStressRegs DOTNET_GCStress\nexport DOTNET_TieredPGO=\n" + m, ofM + "JitStress=1"},
	{"PowerShell unset", "$env:DOTNET_JitStress=1\n$env:DOTNET_GCStress=3\n$env:DOTNET_HeapVerify=1\nRemove-Item Env:DOTNET_GCStress\n$env:DOTNET_HeapVerify = $null\n" + m, ofM + "JitStress=1"},
	{"a name alone", "set DOTNET_JitStress=1\nset DOTNET_JitStress\necho %DOTNET_JitStress% $DOTNET_JitStress\nDOTNET_JitStress: what it does\n" + m, ofM + "JitStress=1"},
	{"a project file", `<CLRTestEnvironmentVariable Include="DOTNET_JitStressModeNames" Value="STRESS_FOLD STRESS_REGS" />` + "\n" + m, ofM + "JitStressModeNames=STRESS_FOLD STRESS_REGS"},
	{"JSON", `{"DOTNET_JitStress": "1f", "log": "x\nDOTNET_TieredCompilation=0\nAssertion failed \u0027x\u0027 in \u0027C:M()\u0027 (IL size 1; hash 0xa)"}`, ofM + "JitStress=1f TieredCompilation=0"},
	{"SuperPMI runs", "superpmi -jitoption JitStress=2 -jitoption JitStressRegs=1 a.mch\nsuperpmi.py replay -jitoption force JitStressRegs=0x80 a.mch\n" + m + "superpmi -jitoption \"JitStressModeNames=STRESS_FOLD STRESS_REGS\"\n" + n,
		ofM + "JitStressRegs=0x80|" + ofN + "JitStressModeNames=STRESS_FOLD STRESS_REGS"},
	{"crossgen", "export DOTNET_JitStress=1\ncrossgen2 --codegenopt:JitStress=2 a.dll\n" + m, ofM + "JitStress=2"},
	{"prose", "It happens with `COMPlus_JitStress=2` and **JitStressRegs=1/2/8**, but not with JitStress=1.\n" + m, ofM + "JitStress=2 JitStressRegs=1"},
	{"prose loses to a command", "export DOTNET_JitStress=2\nIt passes with DOTNET_JitStress=1 or JitStressRegs=8.\n" + m, ofM + "JitStress=2"},
	{"a numbered list", "2. set COMPlus_JitStress=1\n3. `DOTNET_JitStressRegs=8`\n" + m, ofM + "JitStress=1 JitStressRegs=8"},
	{"settings below", m + "\nSaw it with\n```\nset DOTNET_JitStress=2\n```\n", ofM + "JitStress=2"},
	{"a title", "# Assertion failed 'x' in 'C:M()' during 'P'\n\nIn CI:\nexport DOTNET_JitStress=2\n" + m + m, ofM + "JitStress=2"},
	{"a title alone", "JitStress=2: Assertion failed 'x' in 'C:M()'\nPlease look.", "C:M() JitStress=2"},
	{"a condition that names a setting", "export DOTNET_JitStress=2\nAssertion failed 'JitStress=0 || jitminopts' in 'C:M()' (IL size 1)", "C:M() JitStress=2"},
	{"an old assert", "COMPlus_JitStress=1\nAssertion failed 'a' in 'V`1[Int64][System.Int64]:F(ref):int' (IL size 7) File: a.cpp", "V`1[Int64][System.Int64]:F(ref):int JitStress=1"},
	{"a cut assert", "Assertion failed 'x' in 'C:M()' during 'P' (IL size 1; hash 0x4663", "C:M()"},
	{"a quote and spaces in a name", "Assertion failed 'x' in 'T:adds two f'(int)' during 'P' (IL size 1)", "T:adds two f'(int)"},
	{"two on a line", strings.TrimSpace(m) + " export DOTNET_JitStress=3 " + n, "C:M() 0000000a|" + ofN + "JitStress=3"},
	{"a VM assert first", "export DOTNET_JitStress=2\nAssert failure(PID 1 [0x01], Thread: 2 [0x02]): p != NULL\n" + m, ofM + "JitStress=2"},
	{"one session", "export DOTNET_JitStress=1\nexport DOTNET_JitStressRegs=8\n" + m + "export DOTNET_JitStress=2\n" + m, ofM + "JitStress=1 JitStressRegs=8|" + ofM + "JitStress=2 JitStressRegs=8"},
	{"two of CI's runs", "DOTNET_TieredCompilation=0\nDOTNET_JitStressRegs=8\n" + m + "DOTNET_JitStress=2\nDOTNET_TieredCompilation=0\n" + n,
		ofM + "JitStressRegs=8 TieredCompilation=0|" + ofN + "JitStress=2 TieredCompilation=0"},
	{"two shells", "export DOTNET_JitStress=1\n" + m + "set COMPlus_JitStress=2\n" + n, ofM + "JitStress=1|" + ofN + "JitStress=2"},
	{"two work items", "export DOTNET_JitStressRegs=8\nConsole log: 'B' from job 1\nexport DOTNET_JitStress=2\n" + m, ofM + "JitStress=2"},
	{"a work item below its leg", "coreclr osx x64 Checked jitstress2 @ Queue\nConsole log: 'B' from job 1\n" + m, ofM + "JitStress=2 TieredCompilation=0"},
	{"a scenario", "Failed in: runtime-coreclr jitstress2-jitstressregs 20240225.1\ncoreclr linux x64 Checked jitstress2_jitstressregs0x80 @ Queue\n" + m, ofM + "JitStress=2 JitStressRegs=0x80 TieredCompilation=0"},
	{"a leg", "net9.0-linux-Release-x64-CoreCLR_checked-jitstress1_tiered-Ubuntu.2204\n" + m + "coreclr osx x64 Checked jitstress_isas_2_x86_noavx512 @ Queue\n" + n,
		ofM + "JitStress=1 TieredCompilation=1|" + ofN + "EnableAVX512=0 JitStress=2 TieredCompilation=0"},
	{"a leg after a console log", "export DOTNET_JitStress=125\n" + m + "coreclr osx x64 Checked jitstress2 @ Queue\n" + n, ofM + "JitStress=125|" + ofN + "JitStress=2 TieredCompilation=0"},
	{"a dump", "export DOTNET_JitStress=2\n****** START compiling C:M() (MethodHash=0000000a)\nSegmentation fault", ofM + "JitStress=2"},
	{"a pass", "export DOTNET_JitStress=2\nAll is well", ""},
}

func TestShapes(t *testing.T) {
	for _, shape := range shapes {
		if diff := cmp.Diff(shape.want, strings.Join(summary(read(t, shape.log)), "|")); diff != "" {
			t.Errorf("%s: %s", shape.name, diff)
		}
	}
}

func TestAge(t *testing.T) {
	for text, old := range map[string]bool{
		"export COMPlus_JitStress=1":                                true,
		"export DOTNET_JitStress=1":                                 false,
		"jitstress 20230110.3\nexport DOTNET_JitStress=1":           true,
		"jitstress 20230601.1\nexport COMPlus_JitStress=1":          false,
		"net7.0-Linux-Release-x64-CoreCLR_checked-jitstress1":       true,
		"bin/net7.0/a.dll at 20220101.123456\nDOTNET_JitStress=1":   false,
		"net10.0-windows-Release-x64-jitstress1\nCOMPlus_JitDump=M": false,
	} {
		if age := read(t, text+"\n"+m).Failures[0].Age; age.Old != old || age.Sign == "" {
			t.Errorf("%s: got %+v", text, age)
		}
	}
}

func TestAgeIsNotCarriedToAnotherReport(t *testing.T) {
	log := read(t, "jitstress 20220913.3\nset COMPlus_JitStress=1\n"+m+"export DOTNET_JitStress=1\n"+n)
	if !log.Failures[0].Age.Old || log.Failures[1].Age.Old {
		t.Errorf("got %+v", log.Failures)
	}
}

func TestScenarios(t *testing.T) {
	for name, want := range map[string]string{
		"gcstress0xc_disabler2r_jitstress2":       "GCStress=0xc JitStress=2 ReadyToRun=0 TieredCompilation=0",
		"jitstressregs0x1000_x86_noavx":           "EnableAVX=0 JitStressRegs=0x1000 TieredCompilation=0",
		"jitstress_isas_x86_noavx512_vectort128":  "EnableAVX512=0 MaxVectorTBitWidth=128 TieredCompilation=0",
		"jitphysicalpromotion_only":               "JitStressModeNames=STRESS_NO_OLD_PROMOTION TieredCompilation=0",
		"jitstress_random_2":                      "TieredCompilation=0 random",
		"jitstress_isas_1_x86_nobmi2":             "JitStress=1 TieredCompilation=0 nobmi2",
		"SetStressModes_jitstress2_jitstressregs": "JitStress=2 TieredCompilation=0 jitstressregs",
	} {
		s, ok := parseScenario(scenarioName(name))
		got := spell(s.Settings) + " " + s.Unknown
		if s.Random {
			got += "random"
		}
		if !ok || strings.TrimSpace(got) != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestVersions(t *testing.T) {
	for text, want := range map[string][3]int{ // from, to, nearest
		"DOTNET_JitStress=1":                                          {},
		"net9.0-linux-Release-x64-jitstress1":                         {9, 9, 9},
		"net12.0-linux-Release-x64-jitstress1":                        {11, 11, 11},
		"/p/shared/Microsoft.NETCore.App/10.0.0/libclrjit.so":         {10, 10, 10},
		"It fails on .NET 9.":                                         {9, 9, 9},
		"It is a regression from .NET 9.":                             {},
		"Ported to .NET 6. DOTNET_JitStress=1":                        {},
		"jitstress 20250301.2 on release/8.0":                         {8, 8, 8},
		"dotnet-runtime-refs-heads-release-90-1a2b/console.log":       {9, 9, 9},
		"jitstress 20250301.2\nnet8.0-linux-Release-x64-jitstress1":   {8, 8, 8},
		"jitstress 20250701.2\nnet10.0-linux-Release-x64-jitstress1":  {9, 10, 10},
		"jitstress 20230301.2\nnet8.0-linux-Release-x64-jitstress1":   {7, 7, 7},
		"net8.0-linux-Release-x64-jitstress1\nCOMPlus_JitStress=1":    {},
		"jitstress 20230501.1":                                        {7, 8, 8},
		"jitstress 20240106.1":                                        {8, 9, 8},
		"2024-07-30T04:12:33Z DOTNET_JitStress=1":                     {8, 9, 9},
		"2024-07-30T04:12:33Z COMPlus_JitStress=1":                    {},
		"----- start Fri Mar  6 08:22:54 UTC 2026 =====":              {10, 11, 11},
		"jitstress 20290101.1":                                        {11, 11, 11},
		"2024-13-45 is no date, and 20241345.1 no build; 2000-01-01.": {},
	} {
		if age := read(t, text+"\n"+m).Failures[0].Age; [3]int{age.From, age.To, age.Nearest} != want {
			t.Errorf("%s: got %+v, want %v", text, age, want)
		}
	}
}
