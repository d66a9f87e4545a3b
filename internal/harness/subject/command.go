package subject

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// NewCommand gives a template its words, of which the first may be NAME=value
// as in a shell. Unless the template names a runtime, the words do.
func NewCommand(template trial.Command, words []string) (trial.Command, error) {
	command := template
	command.Env = slices.Clone(template.Env)
	for len(words) > 0 && isAssignment(words[0]) {
		command.Env, words = append(command.Env, words[0]), words[1:]
	}
	if len(words) == 0 {
		return command, errors.New("no command to run; put it after --, as in: -- java -cp classes App")
	}
	command.Args = words
	if isProfileFile(template.Runtime) {
		var err error
		command.Runtime = filepath.Base(template.Runtime)
		command.Profile, err = readProfile(template.Runtime)
		return command, err
	}
	command.Runtime = cmp.Or(strings.ToLower(template.Runtime), RuntimeOf(words))
	if !slices.Contains(Runtimes(), command.Runtime) {
		return command, fmt.Errorf("--runtime %s: use one of %s, or a profile's file, whose name ends in .toml", template.Runtime, strings.Join(Runtimes(), ", "))
	}
	return command, nil
}

// ParseCommand is NewCommand for a line as it is typed into a shell.
func ParseCommand(template trial.Command, line string) (trial.Command, error) {
	words, _, err := shell.Split(line)
	if err != nil {
		return template, err
	}
	return NewCommand(template, words)
}

func isAssignment(word string) bool {
	name, _, assigns := strings.Cut(word, "=")
	return assigns && name != "" && !strings.ContainsAny(name, `/\ `)
}
