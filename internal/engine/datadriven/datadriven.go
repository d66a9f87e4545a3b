// Package datadriven drives a runtime that its profile describes whole. The modes
// are process-wide, the methods come from a compile log, and list files keep the
// compilers to some of them. It knows no runtime; see [engine.Driver].
package datadriven

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// patience bounds a query, since a program that is not the runtime may never end.
const patience = time.Minute

type runtime struct {
	engine.Driver
	command trial.Command
	path    string
	version string
	// options are those of this build, or nil if the profile cannot ask.
	options []string
	// own holds the command's arguments by the option that they set.
	own map[string]string
}

// Probe asks the command's program what its profile says to ask.
func Probe(ctx context.Context, command trial.Command) (engine.Runtime, error) {
	profile, err := engine.ProfileOf(command)
	if err != nil {
		return nil, err
	}
	r := &runtime{Driver: *profile.Driver, command: command, own: map[string]string{}}
	if r.path, err = engine.LookPath(command); err != nil {
		return nil, err
	}
	if r.options, err = r.ask(ctx, r.Options); err != nil {
		return nil, err
	}
	for _, arg := range command.Args[1:] {
		if arg == "--" {
			break
		}
		for _, option := range r.Argument.Find(arg) {
			r.own[option] = arg
		}
	}
	r.version, err = r.findVersion(ctx)
	return r, err
}

func (r *runtime) ask(ctx context.Context, query engine.Query) ([]string, error) {
	if len(query.Args) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	probe := exec.CommandContext(ctx, r.path, query.Args...)
	probe.Dir, probe.Env, probe.WaitDelay = r.command.Dir, append(os.Environ(), r.command.Env...), time.Second
	said, err := probe.CombinedOutput()
	if answers := query.Pattern.Find(string(said)); len(answers) > 0 {
		return answers, nil
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(string(said)), "\n")
	if err != nil {
		firstLine = cmp.Or(firstLine, err.Error())
	}
	return nil, fmt.Errorf("%s did not answer as the profile %s expects, but with %.200q; start the runtime itself, or a script that passes its arguments on",
		shell.Join(append([]string{r.command.Args[0]}, query.Args...)...), r.command.Runtime, firstLine)
}

// findVersion takes the program's digest where a runtime cannot be asked.
func (r *runtime) findVersion(ctx context.Context) (string, error) {
	versions, err := r.ask(ctx, r.Version)
	if err != nil {
		return "", err
	}
	if len(versions) > 0 {
		return strings.TrimSpace(versions[0]), nil
	}
	program, err := os.ReadFile(r.path)
	return fmt.Sprintf("build %.4x", sha256.Sum256(program)), err
}

func (r *runtime) Info() engine.Info {
	info := engine.Info{
		Version: r.version, NoMetrics: true, Libraries: r.Libraries, Unoptimized: r.Unoptimized,
		Settings: engine.Inherited(r.Inherited...), Unlisted: r.unlisted(),
	}
	info.Confinable = info.Unlisted == "" && len(r.Confine.Optimizer) > 0 && r.clash(slices.Concat(r.Confine.Optimizer, r.Confine.AllTiers)) == ""
	return info
}

// unlisted says why runs cannot have a compile log, if they cannot.
func (r *runtime) unlisted() string {
	if len(r.Log.Args) == 0 {
		return "its profile has no driver.log"
	}
	return r.clash(r.Log.Args)
}

func (r *runtime) Lacks(mode catalog.Mode) string {
	switch {
	case mode.Scope == catalog.PerMethod:
		return "this runtime has no per-method modes"
	case len(mode.Args)+len(mode.Env) == 0:
		return "a mode of this runtime needs args or env"
	}
	if _, err := mode.Place.Index(r.command.Args); err != nil {
		return err.Error()
	}
	for _, name := range slices.Sorted(maps.Keys(mode.Env)) {
		if engine.Getenv(r.command, name) != "" {
			return "you set " + name
		}
	}
	return r.clash(mode.Args)
}

// clash says why some arguments cannot be added to the command, or "" if they can.
func (r *runtime) clash(args []string) string {
	for _, arg := range args {
		for _, option := range r.Argument.Find(arg) {
			if r.options != nil && !slices.Contains(r.options, option) {
				return "this build has no option " + option
			}
			if own := r.own[option]; own != "" && own != arg {
				return "the command sets " + own
			}
		}
	}
	return ""
}
