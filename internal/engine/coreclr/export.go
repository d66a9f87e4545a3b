package coreclr

import (
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

// Export widens each per-method mode to the whole process, since only the agent
// can confine one, and leaves out a confinement, since a retail JIT has no list
// of methods to optimise. The failure may not survive that, so the caller tries it.
func (d *dotnet) Export(stress trial.Stress, _ string) ([]engine.Launch, error) {
	process, err := stress.Process()
	if err != nil {
		return nil, err
	}
	launch := d.launchWith(process)
	for _, mode := range perMethod(stress, process.Applied).Modes {
		if mode.Action != "" {
			launch.Env = append(launch.Env, actions[mode.Action])
		}
		for name, value := range knobsOf(mode) {
			if len(d.builds) == 0 || slices.ContainsFunc(d.builds, func(b *build) bool { return b.readsKnob(name) }) {
				launch.Env = append(launch.Env, prefixes[0]+name+"="+value)
			}
		}
	}
	if stress.Confined && len(stress.Optimized) == 0 {
		launch.Env = append(launch.Env, actions["min-opts"])
	}
	slices.Sort(launch.Env)
	launch.Env = slices.Compact(launch.Env)
	return []engine.Launch{launch}, nil
}
