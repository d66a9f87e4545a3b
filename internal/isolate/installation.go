package isolate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/trial"
)

// An Installation is another build of a runtime.
type Installation struct {
	Program string
	layout  engine.Installation
}

// FindInstallation takes the program or the folder of another build of a harness's runtime.
// Where the profile knows no layout, the command's own program is the runtime.
func FindInstallation(h *harness.Harness, given string) (Installation, error) {
	in := Installation{layout: h.Profile.Installation}
	launchers := in.layout.Launchers
	if len(launchers) == 0 {
		launchers = []string{filepath.Base(h.Command.Args[0])}
	}
	candidates := []string{given}
	for _, launcher := range launchers {
		candidates = append(candidates, filepath.Join(given, launcher))
	}
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		if !in.isLauncher(path) {
			return in, fmt.Errorf("%s is not the program of a %s runtime", given, h.Command.Runtime)
		}
		in.Program, err = filepath.Abs(path)
		return in, err
	}
	return in, fmt.Errorf("%s is neither a runtime's program nor a folder with %s", given, launchers[0])
}

func (in Installation) isLauncher(program string) bool {
	name := strings.TrimSuffix(filepath.Base(program), ".exe")
	return len(in.layout.Launchers) == 0 || slices.ContainsFunc(in.layout.Launchers, func(launcher string) bool { return filepath.Base(launcher) == name })
}

// Move points a command at the installation. A wrapper finds it through its environment.
func (in Installation) Move(command trial.Command) trial.Command {
	command.Args, command.Env = slices.Clone(command.Args), slices.Concat(command.Env, in.layout.Env)
	if in.isLauncher(command.Args[0]) {
		command.Args[0] = in.Program
		return command
	}
	bin := filepath.Dir(in.Program)
	command.Env = append(command.Env, "PATH="+bin+string(os.PathListSeparator)+engine.Getenv(command, "PATH"))
	if in.layout.HomeVariable != "" {
		home := filepath.Join(bin, strings.Repeat("../", in.layout.HomeDepth))
		command.Env = append(command.Env, in.layout.HomeVariable+"="+home)
	}
	return command
}

// HarnessOn opens a command on another installation. Its harness has the command as it is there.
func (s *Search) HarnessOn(ctx context.Context, command trial.Command, in Installation) (*harness.Harness, error) {
	h, err := s.Harness(ctx, in.Move(command))
	if err == nil && !in.isLauncher(command.Args[0]) && h.Runtime.Info().Version == s.Subject.Harness.Runtime.Info().Version {
		return nil, errors.New("the command still seems to start the first runtime; it may name that itself")
	}
	return h, err
}
