package datadriven

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// The files of a run.
const (
	logFile    = "compile.log"
	configFile = "log.config"
	listFile   = "compiled-methods.txt"
)

func (r *runtime) Prepare(run engine.Run) (engine.Launch, error) {
	launch, err := r.launch(run.Stress, run.Dir)
	if err == nil && run.Stress.Confined {
		err = writeList(run.Dir, run.Stress)
	}
	if err != nil || !r.logs(run) {
		return launch, err
	}
	launch.Args = slices.Insert(launch.Args, 1, withFiles(run.Dir, r.Log.Args...)...)
	return launch, os.WriteFile(filepath.Join(run.Dir, configFile), []byte(withFiles(run.Dir, r.Log.Config)[0]), 0o600)
}

// Export gives the command of a run that has no log.
func (r *runtime) Export(stress trial.Stress, dir string) ([]engine.Launch, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	launch, err := r.launch(stress, dir)
	if err == nil && stress.Confined {
		err = textfile.Refill(filepath.Join(dir, listFile), func() error { return writeList(dir, stress) })
	}
	return []engine.Launch{launch}, err
}

func (r *runtime) logs(run engine.Run) bool { return run.ListMethods && r.unlisted() == "" }

func (r *runtime) launch(stress trial.Stress, dir string) (engine.Launch, error) {
	process, err := stress.Process()
	if err != nil {
		return engine.Launch{}, err
	}
	var confining []string
	if stress.Confined {
		if !r.Info().Confinable {
			return engine.Launch{}, errors.New("the compilers of this command cannot be confined to some methods")
		}
		confining = withFiles(dir, r.Confine.Optimizer...)
		if stress.AllTiers {
			confining = append(confining, withFiles(dir, r.Confine.AllTiers...)...)
		}
	}
	return engine.Launch{Args: slices.Insert(process.Into(r.command.Args), 1, confining...), Env: process.Env, Applied: process.Applied}, nil
}

func writeList(dir string, stress trial.Stress) error {
	var list strings.Builder
	for _, method := range stress.Optimized {
		list.WriteString(method + "\n")
	}
	return os.WriteFile(filepath.Join(dir, listFile), []byte(list.String()), 0o600)
}

// withFiles puts the paths of a folder's files in place of their marks.
func withFiles(dir string, texts ...string) []string {
	paths := strings.NewReplacer(
		engine.LogMark, filepath.Join(dir, logFile), engine.ConfigMark, filepath.Join(dir, configFile), engine.ListMark, filepath.Join(dir, listFile))
	filled := make([]string, len(texts))
	for i, text := range texts {
		filled[i] = paths.Replace(text)
	}
	return filled
}
