package v8

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/adapter"
	"github.com/jitstress/jitstress/internal/shell"
	"github.com/jitstress/jitstress/internal/trial"
)

// startedFile is made by the stand-in for node, to show that a wrapper used it.
const startedFile = "started"

func (n *node) Prepare(run adapter.Run) (adapter.Launch, error) {
	process, err := run.Stress.Process()
	if err != nil {
		return adapter.Launch{}, err
	}
	if !n.tracesItself() {
		process.Args = append(process.Args, traceFlags(run.Dir)...)
	}
	return n.launchWith(process, run.Dir)
}

// Export has nothing for a wrapper, whose flags no command line can carry.
func (n *node) Export(stress trial.Stress, dir string) ([]adapter.Launch, error) {
	process, err := stress.Process()
	if err != nil || n.wrapped {
		return nil, err
	}
	launch, err := n.launchWith(process, dir)
	return []adapter.Launch{launch}, err
}

// tracesItself reports whether the user traces, and so would lose events to our flags.
func (n *node) tracesItself() bool {
	return n.own["trace-event-categories"]+n.own["trace-event-file-pattern"]+n.own["trace-events-enabled"] != ""
}

// launchWith puts flags on node's command line, since NODE_OPTIONS rejects
// V8's. For a wrapper, a script that adds them goes first on PATH as node.
func (n *node) launchWith(process trial.Process, dir string) (adapter.Launch, error) {
	launch := adapter.Launch{Args: n.command.Args, Env: process.Env, Applied: process.Applied}
	if !n.wrapped {
		launch.Args = slices.Insert(slices.Clone(launch.Args), 1, process.Args...)
		return launch, nil
	}
	bin := filepath.Join(dir, "bin")
	if err := os.Mkdir(bin, 0o700); err != nil {
		return launch, err
	}
	launch.Env = append(launch.Env, "PATH="+bin+string(os.PathListSeparator)+adapter.Getenv(n.command, "PATH"))
	script := fmt.Sprintf("#!/bin/sh\ntrue >> %s\nexec %s %s \"$@\"\n",
		shell.Quote(filepath.Join(dir, startedFile)), shell.Quote(n.path), shell.Join(process.Args...))
	return launch, os.WriteFile(filepath.Join(bin, "node"), []byte(script), 0o700)
}
