package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// cutOptions takes the options with these names out of a command line, and returns
// their values. A value follows = or :, or is the next word.
func cutOptions(args []string, names ...string) (rest, values []string) {
	for i := 0; i < len(args); i++ {
		end := strings.IndexAny(args[i], "=:")
		switch {
		case slices.Contains(names, args[i]) && i+1 < len(args):
			i++
			values = append(values, args[i])
		case end > 0 && slices.Contains(names, args[i][:end]):
			values = append(values, args[i][end+1:])
		default:
			rest = append(rest, args[i])
		}
	}
	return rest, values
}

// optionValue returns the last value of an option, or "".
func optionValue(args []string, names ...string) string {
	_, values := cutOptions(args, names...)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

func withoutOptions(args []string, names ...string) []string {
	rest, _ := cutOptions(args, names...)
	return rest
}

func inserted(args []string, at int, words ...string) []string {
	return slices.Concat(args[:at], words, args[at:])
}

func prefixed(prefix string, words []string) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = prefix + word
	}
	return all
}

// inFolder resolves a path as the command will.
func inFolder(command trial.Command, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(command.Dir, path)
}

// splitName takes "pkg.Class#method[2]" apart. The method is empty for a failure
// of the whole class, and the suffix tells the cases of one method apart.
func splitName(name string) (class, method, suffix string) {
	class, method, _ = strings.Cut(name, "#")
	if end := strings.IndexAny(method, "[({"); end >= 0 {
		method, suffix = method[:end], method[end:]
	}
	if method == "initializationError" || method == "classMethod" || strings.ContainsAny(method, " .,+") {
		return class, "", ""
	}
	return class, method, suffix
}

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// existing returns the path of a file in a folder, if it is there.
func existing(dir, name string) []string {
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
		return nil
	}
	return []string{filepath.Join(dir, name)}
}
