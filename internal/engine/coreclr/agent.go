package coreclr

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/helpercache"
	"github.com/jitstress/jitstress/stress/include"
)

//go:embed agent
var agentFiles embed.FS

const (
	agentLibrary = "libjitstress-agent.so"
	knobLister   = "list-knobs"
	// agentClass is the profiler's class. The agent answers to any.
	agentClass = "{6A697473-7472-4573-8073-6167656E7401}"
	// The agent's own bounds are in agent/profiler.c.
	oldestVersion, newestVersion = 8, 10
)

// The runtime throws C++ exceptions through the agent, and unloads a profiler
// that gives up, though the JIT may still point into it.
var (
	compileFlags = []string{"-std=gnu11", "-O2", "-g1", "-Wall", "-Wextra", "-fexceptions", "-fvisibility=hidden", "-pthread"}
	libraryFlags = []string{"-shared", "-fPIC", "-Wl,-z,nodelete"}
)

// agent is the folder of a compiled agent.
type agent string

// buildAgent compiles the agent with $CC, unless the cache has it.
func buildAgent(ctx context.Context) (agent, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return "", fmt.Errorf("the agent runs on linux/amd64 only, and this is %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	sources := helpercache.Sources(agentFiles, "agent")
	sources["jitstress.h"] = include.Header
	library := slices.DeleteFunc(slices.Sorted(maps.Keys(sources)), func(file string) bool {
		return filepath.Ext(file) != ".c" || file == "list_knobs.c"
	})
	cc := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	steps := [][]string{
		slices.Concat(cc, compileFlags, libraryFlags, library, []string{"-o", agentLibrary, "-ldl"}),
		slices.Concat(cc, compileFlags, []string{"list_knobs.c", "host.c", "text.c", "-o", knobLister, "-ldl"}),
	}
	dir, err := helpercache.Build("coreclr-agent", sources, slices.Concat(steps...), func(dir string) error {
		for _, step := range steps {
			_, err := runTool(ctx, dir, step...)
			if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("the agent needs a C compiler, and %s was not found; install one, or set CC", cc[0])
			}
			if err != nil {
				return fmt.Errorf("the agent did not compile (%w); set CC to a working C compiler", err)
			}
		}
		return nil
	})
	if strings.ContainsAny(dir, "=;") {
		return "", fmt.Errorf("the runtime cannot load a profiler from %s, which has = or ; in its name; set XDG_CACHE_HOME to another folder", dir)
	}
	return agent(dir), err
}

// knobs starts a JIT outside any runtime, and lists the settings it asks for.
func (a agent) knobs(ctx context.Context, jit string) ([]string, error) {
	names, err := runTool(ctx, string(a), filepath.Join(string(a), knobLister), jit)
	if err != nil {
		return nil, fmt.Errorf("the agent in %s cannot load this JIT (%w)", a, err)
	}
	return strings.Fields(names), nil
}

// variables make a runtime load the agent as a notification profiler, beside
// any profilers that the user has.
func (a agent) variables(user settings) []string {
	const enabling, list = "CORECLR_ENABLE_NOTIFICATION_PROFILERS", "CORECLR_NOTIFICATION_PROFILERS"
	variable := list
	if user.variable(list+"_64") != "" { // which would win
		variable += "_64"
	}
	profilers := filepath.Join(string(a), agentLibrary) + "=" + agentClass + ";"
	if strings.Trim(user.variable(enabling), "0") != "" {
		profilers += user.variable(variable)
	}
	return []string{enabling + "=1", variable + "=" + profilers}
}
