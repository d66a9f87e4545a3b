package hotspot

import (
	"slices"
	"strings"
)

// manyCommands is how long a list must be for its order to matter to the JVM's speed.
const manyCommands = 500

// busyOption is one that the JVM looks up at every call site or every few hundred calls.
type busyOption struct{ name, unset string }

// busyOptions are in the order in which they are searched: the shortest lists first.
var busyOptions = []busyOption{{"exclude", "false"}, {"inline", "false"}, {"dontinline", "false"}, {scalingOption, "1.0"}}

// busyPackages hold many of the methods that any program looks up.
var busyPackages = []string{"java.", "jdk.", "sun."}

// inSearchOrder makes a long list quick to search. The JVM keeps all commands in
// one list, and goes through it from the last until one of the wanted option
// matches. Most methods have none. So each busy option's commands stand together,
// those of the JDK's packages apart, and behind them is one that matches the rest
// with the default value.
func inSearchOrder(commands, general []string) []string {
	type place struct {
		option string
		inJDK  bool
	}
	grouped := map[place][]string{}
	var others []string
	for _, command := range commands {
		option, pattern, _ := strings.Cut(command, ",")
		if !slices.ContainsFunc(busyOptions, func(busy busyOption) bool { return busy.name == option }) {
			others = append(others, command)
			continue
		}
		inJDK := slices.ContainsFunc(busyPackages, func(prefix string) bool { return strings.HasPrefix(pattern, prefix) })
		grouped[place{option, inJDK}] = append(grouped[place{option, inJDK}], command)
	}
	var ofJDK, ofProgram []string
	for _, busy := range slices.Backward(busyOptions) {
		jdk, program := grouped[place{busy.name, true}], grouped[place{busy.name, false}]
		ends := []string{busy.name + "," + everyMethod + "," + busy.unset}
		switch {
		case busy.name == scalingOption && len(general) > 0:
			ofProgram = slices.Concat(ofProgram, ends, general, program, jdk)
		case len(jdk)+len(program) > 0:
			for _, prefix := range busyPackages {
				ofJDK = append(ofJDK, busy.name+","+prefix+everyMethod+","+busy.unset)
			}
			ofJDK, ofProgram = append(ofJDK, jdk...), slices.Concat(ofProgram, ends, program)
		}
	}
	return slices.Concat(others, ofProgram, ofJDK)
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
