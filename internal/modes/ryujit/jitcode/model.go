package jitcode

import (
	"fmt"
	"slices"
	"strings"
)

// step is one part of a function of the model, in each form that a JIT has given it.
type step struct {
	about    string
	optional bool // some releases lack it
	forms    []string
}

func always(about string, forms ...string) step    { return step{about, false, forms} }
func sometimes(about string, forms ...string) step { return step{about, true, forms} }

func names(list string) string {
	return fmt.Sprintf("strstr(JitConfig.%s(), %s[mode])", list, modeNames)
}

func roll(salt string) string {
	return "return (info.compMethodHash() ^ " + salt + " ^ getJitStressLevel()) % 100 < weight;"
}

// function is what package ryujit takes a function of the JIT to do.
type function struct {
	name       string
	parameters []string
	steps      []step
}

var model = []function{
	{entry, []string{"mode", "weight"}, []step{
		sometimes("the answer before a method has a name", "if (info.compMethodName == nullptr || info.compFullName == nullptr) return false;"),
		always("an inlinee's use of its root's answer", "if (compIsForInlining()) return impInlineRoot()->compStressCompile(mode, weight);"),
		always("the call of the helper", "return compStressCompileHelper(mode, weight);"),
	}},
	{helper, []string{"mode", "weight"}, []step{
		always("the test of JitStressRange", "if (!compAllowStress) return false;", "if (!bRangeAllowStress) return false;"),
		sometimes("the test of JitStressOnly",
			"if (!JitConfig.JitStressOnly().isEmpty() && !JitConfig.JitStressOnly().contains(info.compMethodHnd, info.compClassHnd, &info.compMethodInfo->args)) return false;",
			"if (!JitConfig.JitStressOnly().isEmpty() && !JitConfig.JitStressOnly().contains(info.compMethodName, info.compClassName, &info.compMethodInfo->args)) return false;"),
		always("the test of JitStressModeNamesNot", "if (JitConfig.JitStressModeNamesNot() != nullptr && "+names("JitStressModeNamesNot")+" != nullptr) return false;"),
		sometimes("the test of JitStressModeNamesAllow", "if (JitConfig.JitStressModeNamesAllow() != nullptr && "+names("JitStressModeNamesAllow")+" == nullptr) return false;"),
		always("the test of JitStressModeNames", "if (JitConfig.JitStressModeNames() != nullptr && "+names("JitStressModeNames")+" != nullptr) return true;"),
		always("the test of JitStressModeNamesOnly", "if (JitConfig.JitStressModeNames() != nullptr && JitConfig.JitStressModeNamesOnly() != 0) return false;"),
		always("the rule for a level or weight of 0", "if (getJitStressLevel() == 0 || weight == 0) return false;"),
		always("the rule for level 2", "if (mode > STRESS_COUNT_VARN && getJitStressLevel() == 2) return true;"),
		sometimes("the rule for a weight of 100, which every roll is below", "if (weight == 100) return true;"),
		always("the roll", roll("compStressAreaHash(mode)"), roll("mode")),
	}},
	{modeHash, []string{"mode"}, []step{
		always("the hash of the mode's name", `local1 = table[mode];
			if (local1 == 0) { local1 = HashStringA(s_compStressModeNames[mode]); if (local1 == 0) local1 = 1; InterlockedExchange(&table[mode], local1); }
			return local1;`),
	}},
	{methodHash, nil, []step{
		always("the hash of the full name",
			"if (compMethodHashPrivate == 0) compMethodHashPrivate = HashStringA(compFullName); return compMethodHashPrivate;",
			"return HashStringA(compFullName);"),
	}},
	{stringHash, []string{"text"}, []step{
		always("the string hash", "local1 = 5381; while ((local2 = *text) != 0) { local1 = ((local1 << 5) + local1) ^ local2; ++text; } return local1;"),
	}},
}

// Salt is what a JIT mixes into a method's hash to tell the modes apart.
type Salt int

// The salts.
const (
	UnknownSalt Salt = iota
	EnumValue
	NameHash
)

// Salt reads the helper's roll, which is plain even where the rest is not known.
func (c Code) Salt() Salt {
	if c.Lines(helper) == nil {
		return UnknownSalt
	}
	for _, effect := range effectsOf(c.Lines(helper), []string{"mode", "weight"}) {
		switch {
		case strings.Contains(effect.meaning, modeHash+"("):
			return NameHash
		case strings.Contains(effect.meaning, "^ mode)") || strings.Contains(effect.meaning, "(mode ^"):
			return EnumValue
		}
	}
	return UnknownSalt
}

// Recognize says how the code differs from the model, in a phrase for each
// definition that does. It says nothing of code that the model knows.
func (c Code) Recognize() (differences []string) {
	if c.Lines(helper) == nil {
		return []string{helper + " was not found"}
	}
	for _, f := range model {
		lines := c.Lines(f.name)
		needed := f.name == methodHash || f.name == modeHash && c.Salt() == NameHash
		switch {
		case lines == nil && needed:
			differences = append(differences, f.name+" was not found")
		case lines == nil:
		default:
			if difference := f.differenceFrom(effectsOf(lines, f.parameters)); difference != "" {
				differences = append(differences, f.name+" "+difference)
			}
		}
	}
	if lines := c.Lines(maxWeight); lines != nil && !slices.Equal(lines, []string{"#define " + maxWeight + " 100"}) {
		differences = append(differences, maxWeight+" is not 100")
	}
	if lines := c.Lines(modeNames); lines != nil && !strings.Contains(strings.Join(lines, ""), `"STRESS_"`) {
		differences = append(differences, modeNames+" does not start its names with STRESS_")
	}
	return differences
}

func (f function) differenceFrom(effects []effect) string {
	for _, e := range effects {
		if !slices.ContainsFunc(f.steps, func(s step) bool { return s.has(e) }) {
			return "has `" + e.source + "`"
		}
	}
	for _, s := range f.steps {
		length := s.leads(effects)
		if length == 0 && !s.optional {
			return "lacks " + s.about + ", or has it in another place"
		}
		effects = effects[length:]
	}
	if len(effects) > 0 {
		return "has `" + effects[0].source + "` in another place"
	}
	return ""
}

func effectsOfForm(form string) []effect {
	r := reader{tokens: tokenize(form), locals: map[string]string{}}
	return r.readAll()
}

func (e effect) same(other effect) bool { return e.meaning == other.meaning }

func (s step) has(e effect) bool {
	return slices.ContainsFunc(s.forms, func(form string) bool { return slices.ContainsFunc(effectsOfForm(form), e.same) })
}

// leads counts the first effects, if they are this step.
func (s step) leads(effects []effect) int {
	for _, form := range s.forms {
		want := effectsOfForm(form)
		if len(want) <= len(effects) && slices.EqualFunc(want, effects[:len(want)], effect.same) {
			return len(want)
		}
	}
	return 0
}
