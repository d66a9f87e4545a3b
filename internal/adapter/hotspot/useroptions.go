package hotspot

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

const maxOptionFile = 16 << 20

// userOptions are the JVM options that the user gave, as far as they can be
// seen: on the command line, in option files and in the environment.
type userOptions []string

var (
	flagSyntax = regexp.MustCompile(`^-XX:[+-]?(\w+)`)
	collector  = regexp.MustCompile(`^-XX:\+Use(Serial|Parallel|G1|Shenandoah|Z|Epsilon)GC$`)
	// embeddedOption also finds an option inside a wrapper's argument, as in -DargLine=-Xint.
	embeddedOption = regexp.MustCompile(`(?:^|[\s="']|-J)(-X[^\s"']+)`)
)

func readUserOptions(command trial.Command) userOptions {
	words := slices.Clone(command.Args[1:])
	for _, name := range optionVariables {
		split, _ := shellquote.Split(adapter.Getenv(command, name))
		words = append(words, split...)
	}
	var options userOptions
	for _, word := range words {
		if path, isFile := strings.CutPrefix(strings.Replace(word, "-XX:VMOptionsFile=", "@", 1), "@"); isFile {
			if !filepath.IsAbs(path) {
				path = filepath.Join(command.Dir, path)
			}
			text, _ := textfile.Read(path, maxOptionFile) // the JVM reports a file that it cannot read
			word = string(text)
		}
		for line := range strings.Lines(word) {
			line, _, _ = strings.Cut(line, "#")
			for _, match := range embeddedOption.FindAllStringSubmatch(line, -1) {
				options = append(options, match[1])
			}
		}
	}
	return options
}

// flagName is the name in a -XX option, or "".
func flagName(option string) string {
	if match := flagSyntax.FindStringSubmatch(option); match != nil {
		return match[1]
	}
	return ""
}

func (u userOptions) last(flag string) string {
	for _, option := range slices.Backward(u) {
		if flagName(option) == flag {
			return option
		}
	}
	return ""
}

func (u userOptions) sets(flag string) bool { return u.last(flag) != "" }

func (u userOptions) value(flag string) string {
	_, value, _ := strings.Cut(u.last(flag), "=")
	return value
}

// overriding returns the user's option that would undo or clash with one of a
// mode's. A seed of their own leaves the stress in place.
func (u userOptions) overriding(arg string) string {
	for _, own := range u {
		sameFlag := flagName(arg) != "" && flagName(own) == flagName(arg) && !strings.Contains(arg, "{seed}")
		bothYoungSize := strings.HasPrefix(arg, "-Xmn") && strings.HasPrefix(own, "-Xmn")
		// Stopping below C2 with no C1 would leave only the interpreter.
		noCompiler := arg == "-XX:-TieredCompilation" && flagName(own) == "TieredStopAtLevel" && !strings.HasSuffix(own, "=4")
		if own != arg && (sameFlag || bothYoungSize || noCompiler || collector.MatchString(arg) && collector.MatchString(own)) {
			return own
		}
	}
	return ""
}
