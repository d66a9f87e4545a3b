package hotspot

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// manyCommands is how long a list must be for its order to matter to the JVM's speed.
const manyCommands = 500

// busyOption is one that the JVM looks up at every call site or every few hundred calls.
type busyOption struct{ name, unset string }

// busyOptions are in the order in which they are searched: the shortest lists first.
var busyOptions = []busyOption{{"exclude", "false"}, {"inline", "false"}, {"dontinline", "false"}, {scalingOption, "1.0"}}

// inSearchOrder makes a long list quick to search. The JVM keeps all commands in
// one list, and goes through it from the last until one of the wanted option
// matches. Most methods have none. So the commands for the classes of one initial
// stand together, the smallest such section first, and behind each busy option's
// is one that matches the rest of those classes with the default value.
func inSearchOrder(commands, general []string) []string {
	var rare, scalings, unsorted []string
	// Every program looks up the JDK's methods, listed or not.
	sections, used := map[string]section{"j": {}, "s": {}}, map[string]bool{}
	for _, command := range commands {
		option, pattern, _ := strings.Cut(command, ",")
		switch initial := initialOf(pattern); {
		case !slices.ContainsFunc(busyOptions, func(busy busyOption) bool { return busy.name == option }):
			rare = append(rare, command)
		case option == scalingOption && len(general) > 0:
			scalings = append(scalings, command)
		case initial == "":
			unsorted = append(unsorted, command)
		default:
			if sections[initial] == nil {
				sections[initial] = section{}
			}
			sections[initial][option], used[option] = append(sections[initial][option], command), true
		}
	}
	inUse := slices.DeleteFunc(slices.Clone(busyOptions), func(busy busyOption) bool { return !used[busy.name] })
	largestFirst := func(a, b string) int { return cmp.Or(sections[b].size()-sections[a].size(), cmp.Compare(a, b)) }
	ordered := append(rare, section{}.closed("", inUse)...)
	for _, initial := range slices.SortedFunc(maps.Keys(sections), largestFirst) {
		ordered = append(ordered, sections[initial].closed(initial, inUse)...)
	}
	if len(general) > 0 {
		general = slices.Concat([]string{scalingCommand(everyMethod, 1)}, general)
	}
	return slices.Concat(ordered, unsorted, general, scalings)
}

// initialOf is the letter that a pattern starts with, or "".
func initialOf(pattern string) string {
	if pattern == "" || pattern[0] > unicode.MaxASCII || !unicode.IsLetter(rune(pattern[0])) {
		return ""
	}
	return pattern[:1]
}

// section holds commands by their option.
type section map[string][]string

func (s section) size() (commands int) {
	for _, ofOption := range s {
		commands += len(ofOption)
	}
	return commands
}

// closed returns the commands, with those that end every search for a class of that initial.
func (s section) closed(initial string, options []busyOption) (commands []string) {
	for _, busy := range slices.Backward(options) {
		commands = append(append(commands, busy.name+","+initial+everyMethod+","+busy.unset), s[busy.name]...)
	}
	return commands
}

// withoutWaits drops the commands to wait for a compilation, for a JVM that waits for all.
func withoutWaits(commands []string) []string {
	return slices.DeleteFunc(commands, func(command string) bool {
		return strings.HasPrefix(command, "BackgroundCompilation,") && strings.HasSuffix(command, ",false")
	})
}

// compilationOptions are those that the JVM looks up whenever it considers compiling a
// method, each with a value that it accepts. Any will do for a method that is not compiled.
var compilationOptions = []struct{ name, value string }{
	{"BackgroundCompilation", "false"}, {"BlockLayoutByFrequency", "true"}, {"DisableIntrinsic", `"_hashCode"`},
	{"MaxNodeLimit", "80000"}, {"RepeatCompilation", "0"}, {"Vectorize", "false"},
}

// neverCompiled returns the members of a directive for methods that stay interpreted. Under -Xcomp
// the JVM considers them again and again, and searches a long list for each option that they lack.
func neverCompiled(commands []string) string {
	members := []string{interpreted}
	for _, option := range compilationOptions {
		isUsed := func(command string) bool { return strings.HasPrefix(command, option.name+",") }
		if len(commands) > manyCommands && slices.ContainsFunc(commands, isUsed) {
			members = append(members, `"`+option.name+`": `+option.value)
		}
	}
	return strings.Join(members, ", ")
}
