package catalog

import (
	"regexp"
	"strings"
)

// HotSpot is how a mode reaches that JVM, beyond arguments.
type HotSpot struct {
	// CompileCommands are lines in which {method} stands for the method.
	CompileCommands []string `toml:"compile_commands" json:"compile_commands,omitempty"`
	// Directive holds members of a compiler directive.
	Directive string `toml:"directive" json:"directive,omitempty"`
	// OwnThresholds scales the compile thresholds of all the program's own
	// methods. It belongs to a process-wide mode.
	OwnThresholds float64 `toml:"own_thresholds" json:"own_thresholds,omitempty"`
	// Bailouts are how the reasons start for which giving up a compilation fails
	// the run. They belong to a process-wide mode.
	Bailouts []string `toml:"bailouts" json:"bailouts,omitempty"`
	// Since is the first release that takes the mode's arguments, where the names of the flags do not tell.
	Since int `toml:"since" json:"since,omitempty"`
}

func (h HotSpot) perMethod() bool { return len(h.CompileCommands)+len(h.Directive) > 0 }

var (
	// A hidden class is printed with its address, and on JDK 17 a lambda also
	// with a counter. Both change from run to run.
	hiddenAddress = regexp.MustCompile(`[/+.]0x[0-9a-fA-F]+`)
	lambdaCounter = regexp.MustCompile(`\$\$Lambda(\$\d+)+`)
)

// hotSpotName gives java.lang.String::indexOf(II)I for that spelling, for
// "java/lang/String indexOf (II)I" and for java.lang.String.indexOf(II)I.
func hotSpotName(printed string) string {
	if strings.Contains(printed, "0x") || strings.Contains(printed, "$$Lambda$") {
		printed = lambdaCounter.ReplaceAllLiteralString(hiddenAddress.ReplaceAllLiteralString(printed, ""), "$$Lambda")
	}
	head, signature := printed, ""
	if open := strings.LastIndexByte(printed, '('); open >= 0 {
		head, signature = strings.TrimRight(printed[:open], " "), printed[open:]
	}
	class, method, found := strings.Cut(head, "::")
	if !found {
		class, method, found = strings.Cut(head, " ")
	}
	if dot := strings.LastIndexByte(head, '.'); !found && dot >= 0 && signature != "" {
		class, method, found = head[:dot], head[dot+1:], true
	}
	if !found {
		return printed
	}
	return strings.ReplaceAll(class, "/", ".") + "::" + method + signature
}

// hotSpotPattern lets a pattern with no signature match every overload, as
// the JVM's own patterns do.
func hotSpotPattern(typed string) string {
	pattern := hotSpotName(typed)
	if !strings.Contains(pattern, "(") && !strings.HasSuffix(pattern, "*") {
		return pattern + "(*"
	}
	return pattern
}
