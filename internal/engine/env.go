package engine

import (
	"os"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/trial"
)

// Getenv returns a variable as the command will see it.
func Getenv(command trial.Command, name string) string {
	for _, setting := range slices.Backward(command.Env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return os.Getenv(name)
}

// Inherited returns the inherited NAME=value variables that start with one of
// the prefixes, sorted.
func Inherited(prefixes ...string) []string {
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(setting, prefix) })
	})
	slices.Sort(settings)
	return settings
}
