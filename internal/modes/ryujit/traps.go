package ryujit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// NameTraps warns of a typed name that is not what the JIT hashes.
func NameTraps(name string) []string {
	const remedy = "; give the name from an assert or a JitDisasm header, or a logged hash"
	parts := splitName(name)
	switch {
	case name == "":
		return nil
	case strings.Contains(name, " ") && (strings.HasSuffix(name, ")") || strings.HasSuffix(name, "]")):
		return []string{"the name seems to hold more of its line, such as the tier, and so will hash differently; give only Class:Method(args):ret:this"}
	case parts.class == "" || parts.signature == "" || strings.HasPrefix(parts.method, ":"):
		return []string{"the JIT hashes the full name, Ns.Class:Method(args):ret:this, so this one will hash differently" + remedy}
	case parts.tail == "":
		return []string{"the name has no :ret or :this, which is right only for a static void method; JitDisasmSummary drops both, so its names hash differently" + remedy}
	}
	return nil
}

// Traps warns of settings that do not do what they seem to.
func Traps(settings Settings, method Method, modes []catalog.Mode, scheme catalog.Scheme) []string {
	traps := slices.Concat(levelTraps(settings.Value(Stress)), rangeTraps(settings.Value(StressRange)), onlyTraps(settings.Value(StressOnly), method))
	for _, list := range []string{ModeNames, modeNamesNot, modeNamesAllow} {
		traps = append(traps, listTraps(list, settings.Value(list), modes)...)
	}
	if settings.Value(ModeNames) != "" {
		traps = append(traps, ModeNames+" forces every call site of its modes on, so it does not replay a run; "+modeNamesAllow+" keeps the weights, and does")
	} else if settings.Value(modeNamesOnly) != "" {
		traps = append(traps, modeNamesOnly+" does nothing without "+ModeNames)
	}
	if settings.Value(modeNamesAllow) != "" && scheme == catalog.EnumXor {
		traps = append(traps, modeNamesAllow+" is applied here, but a JIT from before .NET 9 ignores it")
	}
	for _, setting := range settings {
		if winner := settings.Value(setting.Name); setting.Origin == COMPlus && setting.Decides() && winner != setting.Value {
			traps = append(traps, fmt.Sprintf("COMPlus_%s=%s is ignored: the value %s takes precedence", setting.Name, setting.Value, winner))
		}
	}
	return traps
}

func levelTraps(text string) []string {
	level, ignored := parseInteger(text)
	decimal, err := strconv.ParseUint(text, 10, 32)
	switch {
	case text != "" && ignored == text:
		return []string{fmt.Sprintf("%s=%s is not a 32-bit hexadecimal number, so the level is 0", Stress, text)}
	case strings.TrimSpace(ignored) != "":
		return []string{fmt.Sprintf("%s=%s is read as hexadecimal %x, and %q is ignored", Stress, text, level, ignored)}
	case err == nil && uint32(decimal) != level:
		return []string{fmt.Sprintf("%s=%s is hexadecimal, so the level is %d; for decimal %d write %[4]x", Stress, text, level, decimal)}
	}
	return nil
}

func rangeTraps(text string) []string {
	ranges, ignored := parseRanges(text)
	switch {
	case strings.HasPrefix(strings.ToLower(ignored), "x"):
		return []string{StressRange + " takes bare hexadecimal: the JIT stops reading at 0x, which silently turns stress off for the rest; drop the 0x"}
	case ignored != "" && strings.Trim(ignored[:1], hexDigits+" ,") != "":
		return []string{fmt.Sprintf("the JIT stops reading %s at %q; write bare hexadecimal, a-b or a-, between spaces or commas", StressRange, ignored)}
	case strings.Trim(ignored, " ,") != "":
		return []string{fmt.Sprintf("%s has more than %d entries, and the JIT drops the rest; merge some", StressRange, MaxRanges)}
	case slices.ContainsFunc(ranges, func(r HashRange) bool { return r.Low > r.High }):
		return []string{StressRange + " has a range that ends below its start, which holds no method; swap its ends"}
	}
	return nil
}

func onlyTraps(set string, method Method) []string {
	var traps []string
	if set != "" && method.Name == "" {
		traps = append(traps, StressOnly+" matches names, and only a hash is known, so the method is taken to match")
	}
	if strings.Contains(set, "!") {
		traps = append(traps, StressOnly+" names an assembly, which a method's name does not tell, so that part is taken to match")
	}
	if strings.Contains(set, "):") {
		traps = append(traps, "a pattern with :ret or :this in "+StressOnly+" matches nothing; end it at the closing parenthesis")
	}
	if strings.Contains(set, "::") {
		traps = append(traps, "a pattern with :: in "+StressOnly+" matches nothing; write Class:Method")
	}
	return traps
}

var listWord = regexp.MustCompile(`\w+`)

func listTraps(list, text string, modes []catalog.Mode) []string {
	var traps []string
	words := slices.Compact(slices.Sorted(slices.Values(listWord.FindAllString(text, -1))))
	for _, word := range words {
		matched := false
		for _, mode := range modes {
			name := catalog.EnumName(mode.Name)
			matched = matched || name == word
			if strings.Contains(word, name) && !slices.Contains(words, name) {
				traps = append(traps, fmt.Sprintf("%s matches by substring, so %s also selects %s", list, word, name))
			}
		}
		if !matched {
			traps = append(traps, fmt.Sprintf("%s in %s is not a mode of this list; names are in capitals and start with STRESS_", word, list))
		}
	}
	return traps
}
