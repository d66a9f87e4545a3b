package faillog

import (
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

// Scenario is a named set of settings in dotnet/runtime's CI, which
// src/tests/Common/testenvironment.proj defines.
type Scenario struct {
	Name     string
	Settings ryujit.Settings
	Random   bool   // its level comes from the clock
	Unknown  string // the end of the name, if that is not understood
}

const (
	tiered = "TieredCompilation=1 TC_QuickJitForLoops=1"
	osr    = tiered + " TC_OnStackReplacement=1 TC_OnStackReplacement_InitialCounter=1"
	pgo    = tiered + " TieredPGO=1"
	evex   = "JitStressEvexEncoding=1"
)

// part is one or more words of a scenario's name.
type part struct {
	pattern  *regexp.Regexp
	settings string // $1 stands for the pattern's group
}

func parts(table ...string) []part {
	var list []part
	for i := 0; i < len(table); i += 2 {
		list = append(list, part{regexp.MustCompile(`^(?:` + table[i] + `)(?:_|$)`), table[i+1]})
	}
	return list
}

var (
	// heads can start a name, and each starts with one of headStarts.
	headStarts = []string{"jit", "gcstress", "tailcallstress", "heapverify", "disabler2r", "zapdisable", "forcerelocs", "no_tiered", "defaultpgo", "fullpgo", "syntheticpgo"}
	heads      = parts(
		`jitstress_random(?:_\d+)?`, "",
		`jitstress(?:_isas_)?(\d)`, "JitStress=$1",
		`jitstress_isas`, "",
		`jitstressregs(0x[0-9a-f]+|\d+)`, "JitStressRegs=$1",
		`gcstress(0x[0-9a-f]+)`, "GCStress=$1",
		`jitminopts`, "JITMinOpts=1",
		`heapverify1`, "HeapVerify=1",
		`tailcallstress`, "TailcallStress=1",
		`disabler2r`, "ReadyToRun=0",
		`zapdisable`, "ZapDisable=1 ReadyToRun=0",
		`forcerelocs`, "ForceRelocs=1",
		`no_tiered_compilation`, "",
		`jitelthookenabled`, "JitELTHookEnabled=1",
		`jitosr_stress_random`, osr+" OSR_HitLimit=2 JitRandomOnStackReplacement=15",
		`jitosr_stress`, osr+" OSR_HitLimit=1",
		`jit_stress_splitting`, "JitFakeProcedureSplitting=1 JitStressProcedureSplitting=1",
		`jitpartialcompilation`, tiered+" TC_PartialCompilation=1",
		`jitobjectstackallocation`, "JitObjectStackAllocation=1",
		`jitphysicalpromotion_only`, "JitStressModeNames=STRESS_NO_OLD_PROMOTION",
		`jitphysicalpromotion_full`, "JitStressModeNames=STRESS_PHYSICAL_PROMOTION_COST,STRESS_NO_OLD_PROMOTION",
		`jitcfg`, "JitForceControlFlowGuard=1",
		`jitrlcse`, "JitRLCSEGreedy=1",
		`jitoptrepeat`, "JitEnableOptRepeat=1 JitOptRepeat=* JitOptRepeatCount=2",
		`defaultpgo`, pgo,
		`fullpgo_random_gdv`, pgo+" ReadyToRun=0 JitRandomGuardedDevirtualization=1 JitRandomlyCollect64BitCounts=1",
		`fullpgo_methodprofiling`, pgo+" ReadyToRun=0 JitDelegateProfiling=1 JitVTableProfiling=1",
		`fullpgo`, pgo+" ReadyToRun=0 JitProfileCasts=1",
		`syntheticpgo`, tiered+" ReadyToRun=0 JitSynthesizeCounts=1 JitCheckSynthesizedCounts=1",
	)
	tails = append(parts(
		`tiered`, "TieredCompilation=1",
		`x86`, "",
		`nohwintrinsic`, "EnableHWIntrinsic=0",
		`noavx(2|512|)`, "EnableAVX$1=0",
		`evex`, evex+" PreferredVectorBitWidth=512",
		`noavx512_vectort128`, "EnableAVX512=0 MaxVectorTBitWidth=128",
		`vectort128`, evex+" MaxVectorTBitWidth=128",
		`vectort512`, evex+" PreferredVectorBitWidth=512 MaxVectorTBitWidth=512",
		`dispatcher_always`, "JitCFGUseDispatcher=1",
		`dispatcher_never`, "JitCFGUseDispatcher=0",
		`pgo`, "TieredPGO=1",
		`edge`, "JitRandomEdgeCounts=1",
		`blend`, "TieredPGO=1 JitSynthesizeCounts=3",
	), heads...)
)

// scenarioName finds where a scenario's name may start in a word, as in
// SetStressModes_jitstress2 or corefx_jitstressregs8.
func scenarioName(word string) string {
	for len(word) >= len("jitcfg") && len(word) <= maxName {
		for _, start := range headStarts {
			if word[0] == start[0] && strings.HasPrefix(word, start) && word != "jitstress" {
				return word
			}
		}
		_, word, _ = strings.Cut(word, "_")
	}
	return ""
}

// parseScenario composes a scenario from the words of its name.
func parseScenario(name string) (Scenario, bool) {
	name = strings.Clone(name)
	s := Scenario{Name: name, Random: strings.HasPrefix(name, "jitstress_random"), Unknown: name}
	s.Settings = ryujit.Settings{{Name: "TieredCompilation", Value: "0"}}
	for table := heads; s.Unknown != "" && s.takePart(table); {
		table = tails
	}
	return s, s.Unknown != name
}

// takePart applies the longest part that starts what is left of the name.
func (s *Scenario) takePart(table []part) bool {
	var length int
	var settings string
	for _, p := range table {
		if match := p.pattern.FindStringSubmatch(s.Unknown); match != nil && len(match[0]) > length {
			length, settings = len(match[0]), strings.ReplaceAll(p.settings, "$1", match[len(match)-1])
		}
	}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		s.Settings = s.Settings.With(ryujit.Setting{Name: name, Value: value})
	}
	s.Unknown = s.Unknown[length:]
	return length > 0
}
