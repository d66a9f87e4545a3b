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

// searchedOption is a compile option, with a value that acts as having no command does.
type searchedOption struct{ name, unset string }

// busyOptions are looked up at every call site or every few hundred calls. They are
// in the order in which they are searched: the shortest lists first.
var busyOptions = []searchedOption{{"exclude", "false"}, {"inline", "false"}, {"dontinline", "false"}, {scalingOption, "1.0"}}

// flagOptions are looked up for every compilation, and default to the flag of their name.
// A list of intrinsics cannot be empty, so it has one that no compiler implements.
var flagOptions = []searchedOption{
	{"MaxNodeLimit", "80000"}, {"RepeatCompilation", "0"}, {"DisableIntrinsic", "_invoke"}, {"BlockLayoutByFrequency", "true"}, {"Vectorize", "false"},
}

// withKnownDefaults lists those of them whose value is sure for a method with no
// command, in a JVM that also gets these options. A wrapper's own cannot be known.
func (j *jvm) withKnownDefaults(options []string) []searchedOption {
	all := slices.Concat(j.user, options)
	unsure := func(option searchedOption) bool {
		return !j.direct || all.sets(option.name) || option.name == "DisableIntrinsic" && all.sets("ControlIntrinsic")
	}
	return slices.DeleteFunc(slices.Clone(flagOptions), unsure)
}

// inSearchOrder makes a long list quick to search. The JVM keeps all commands in
// one list, and goes through it from the last until one of the wanted option
// matches. So the busy options come last, behind the known ones and the rest.
func inSearchOrder(commands, general []string, known []searchedOption) []string {
	var scalings []string
	if len(general) > 0 {
		// The general commands are scalings too, which those of single methods must override.
		scalings, commands = splitByOption(commands, []searchedOption{{name: scalingOption}})
		general = slices.Concat([]string{scalingCommand(everyMethod, 1)}, general)
	}
	busy, commands := splitByOption(commands, busyOptions)
	perCompilation, rest := splitByOption(commands, known)
	return slices.Concat(rest, inSections(perCompilation, known), inSections(busy, busyOptions), general, scalings)
}

func splitByOption(commands []string, options []searchedOption) (with, without []string) {
	for _, command := range commands {
		name, _, _ := strings.Cut(command, ",")
		if slices.ContainsFunc(options, func(option searchedOption) bool { return option.name == name }) {
			with = append(with, command)
		} else {
			without = append(without, command)
		}
	}
	return with, without
}

// inSections ends the search early for a method with no command, as most are. The
// commands for the classes of one initial stand together, the smallest such section
// is searched first, and behind each option's commands is one that matches the rest
// of those classes with the default value.
func inSections(commands []string, options []searchedOption) []string {
	var unsorted []string
	// Every program looks up the JDK's methods, listed or not.
	sections, used := map[string]section{"j": {}, "s": {}}, map[string]bool{}
	for _, command := range commands {
		option, pattern, _ := strings.Cut(command, ",")
		initial := initialOf(pattern)
		if initial == "" {
			unsorted = append(unsorted, command)
			continue
		}
		if sections[initial] == nil {
			sections[initial] = section{}
		}
		sections[initial][option], used[option] = append(sections[initial][option], command), true
	}
	inUse := slices.DeleteFunc(slices.Clone(options), func(option searchedOption) bool { return !used[option.name] })
	largestFirst := func(a, b string) int { return cmp.Or(sections[b].size()-sections[a].size(), cmp.Compare(a, b)) }
	ordered := section{}.closed("", inUse)
	for _, initial := range slices.SortedFunc(maps.Keys(sections), largestFirst) {
		ordered = append(ordered, sections[initial].closed(initial, inUse)...)
	}
	return append(ordered, unsorted...)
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
func (s section) closed(initial string, options []searchedOption) (commands []string) {
	for _, option := range slices.Backward(options) {
		commands = append(append(commands, option.name+","+initial+everyMethod+","+option.unset), s[option.name]...)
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
