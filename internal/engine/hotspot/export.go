package hotspot

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// maxExported is the most compile commands that make a readable command line.
const maxExported = 20

// Export prefers what a bug report can carry on one line. In place of
// confining C2, which takes a directives file, it offers the customary
// compileonly, and failing that the process-wide flags alone.
func (j *jvm) Export(stress trial.Stress, dir string) ([]engine.Launch, error) {
	process, err := stress.Process()
	if err != nil {
		return nil, err
	}
	optimized := stress.Optimized
	stress.Confined, stress.Optimized = false, nil
	plan, err := j.decide(stress, nil)
	if err != nil || len(plan.commands)+len(optimized) > maxExported {
		return nil, err
	}
	plan.commands = slices.Concat(plan.general, plan.commands)
	var options []string
	err = textfile.Refill(filepath.Join(dir, directivesFile), func() (err error) {
		options, err = plan.writeDirectives(dir)
		return err
	})
	if err != nil {
		return nil, err
	}
	options = append(options, process.Args...)
	if len(faultyBailouts(appliedModes(stress, process.Applied))) > 0 {
		options = append(options, abortOnBailout)
	}
	launch := func(commands []string) engine.Launch {
		all := j.unlocked(options)
		// Some commands, such as DisableIntrinsic, count as diagnostic flags.
		if slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(command, "Intrinsic,") }) {
			all = slices.Insert(all, 0, unlockFlag)
		}
		if len(commands) > 0 {
			commands = slices.Insert(commands, 0, "quiet")
		}
		for _, command := range commands {
			all = append(all, "-XX:CompileCommand="+command)
		}
		return j.launchWith(all, process.Env)
	}
	only := slices.Clone(plan.commands)
	patterns := newPatterns(j.compileOptions, optimized)
	for _, method := range optimized {
		if pattern, ok := patterns.of(method); ok {
			only = append(only, "compileonly,"+pattern)
		}
	}
	if len(only) == len(plan.commands) {
		return []engine.Launch{launch(only)}, nil
	}
	return []engine.Launch{launch(only), launch(plan.commands)}, nil
}
