package coreclr

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

// The runtime takes a setting under either prefix, and prefers the first.
var prefixes = []string{"DOTNET_", "COMPlus_"}

var (
	// bearsOnRun matches the settings that change what is compiled or collected.
	bearsOnRun = regexp.MustCompile(`^(?i:jit|altjit|tc_|tiered|osr_|readytorun|gc|heapverify|fasttailcalls|tailcall)|` +
		`^(Enable[A-Z]|(PreferredVector|MaxVectorT)BitWidth$|PROCESSOR_COUNT$|ROLL_FORWARD$|SYSTEM_GLOBALIZATION_INVARIANT$)`)
	// namesOutput matches those of them that only say where a report goes.
	namesOutput = regexp.MustCompile(`(File|Csv)$`)
)

// settings is the environment that the user gave a command.
type settings struct{ command trial.Command }

func (s settings) variable(name string) string { return engine.Getenv(s.command, name) }

// get returns a setting, named without its prefix, and the variable that holds it.
func (s settings) get(name string) (value, variable string) {
	for _, prefix := range prefixes {
		if value := s.variable(prefix + name); value != "" {
			return value, prefix + name
		}
	}
	return "", ""
}

func (s settings) isOff(name string) bool {
	value, _ := s.get(name)
	return isZero(value)
}

func isZero(value string) bool { return value != "" && strings.Trim(value, "0") == "" }

// settingName strips a variable's prefix. It reports false for a variable that
// is not the runtime's.
func settingName(variable string) (string, bool) {
	for _, prefix := range prefixes {
		if name, ok := strings.CutPrefix(variable, prefix); ok {
			return name, true
		}
	}
	return "", false
}

func isRuntimeVariable(variable string) bool {
	_, ok := settingName(variable)
	return ok || strings.HasPrefix(variable, "CORECLR_")
}

// inherited lists the variables that a repro needs. The root of the
// installation matters to every program but the host itself.
func inherited(isHost bool) []string {
	return slices.DeleteFunc(engine.Inherited(prefixes...), func(setting string) bool {
		variable, _, _ := strings.Cut(setting, "=")
		name, _ := settingName(variable)
		if name == "ROOT" {
			return isHost
		}
		return !bearsOnRun.MatchString(name) || namesOutput.MatchString(name)
	})
}

// barsAgent says which setting, if any, keeps the agent from the runtime or its JIT.
func (s settings) barsAgent() string {
	for _, name := range []string{"JitName", "JitPath"} {
		if _, variable := s.get(name); variable != "" {
			return variable + " replaces the JIT that the agent would drive"
		}
	}
	for _, name := range []string{"EnableDiagnostics", "EnableDiagnostics_Profiler"} {
		if _, variable := s.get(name); s.isOff(name) {
			return variable + "=0 keeps the agent out of the runtime"
		}
	}
	return ""
}

// setting is a value that a run starts with, from a mode or from the user.
func (d *dotnet) setting(run engine.Run, name string) string {
	process, _ := run.Stress.Process() // Prepare reports its error
	command := d.command
	command.Env = slices.Concat(command.Env, process.Env)
	value, _ := settings{command}.get(name)
	return value
}

// isRyuJITStress reports whether a setting is one of the stress settings that
// only a Checked or Debug JIT reads.
func isRyuJITStress(name string) bool {
	return strings.HasPrefix(name, "JitStress") || name == "TailcallStress"
}

// checkRyuJITStress refuses RyuJIT's own stress settings if none of the
// runtimes would heed them.
func (s settings) checkRyuJITStress(builds []*build) error {
	for _, setting := range slices.Concat(os.Environ(), s.command.Env) {
		variable, _, _ := strings.Cut(setting, "=")
		name, _ := settingName(variable)
		if !isRyuJITStress(name) || s.variable(variable) == "" || s.isOff(name) || len(builds) == 0 {
			continue
		}
		if !slices.ContainsFunc(builds, (*build).isChecked) {
			return fmt.Errorf("%s would be ignored: only a Checked or Debug build of the runtime reads it, and %s is a retail build; "+
				"unset it, or run a Checked corerun", variable, builds[len(builds)-1])
		}
	}
	return nil
}

func (b *build) isChecked() bool { return b.reads("JitStress") }
