package buglist

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/testenv"
)

// Command runs a built program from any folder.
type Command struct {
	Args []string
	// Env holds NAME=value settings to add to the environment.
	Env []string
}

// With returns the command under more settings. One that starts with a dash is
// a flag of the runtime, and any other is an environment variable.
func (c Command) With(settings ...string) Command {
	var flags []string
	env := slices.Clone(c.Env)
	for _, setting := range settings {
		if strings.HasPrefix(setting, "-") {
			flags = append(flags, setting)
		} else {
			env = append(env, setting)
		}
	}
	return Command{Args: slices.Concat(c.Args[:1], flags, c.Args[1:]), Env: env}
}

// IsJava reports whether the program runs on HotSpot.
func (p Program) IsJava() bool { return filepath.Ext(p.File) == ".java" }

// Build compiles the program, unless the user's cache folder has it already,
// and returns the command that runs it with no flags.
func (p Program) Build() (Command, error) { return p.BuildFor(p.Runtime) }

// BuildFor is Build, except that the same compiled program runs on another runtime.
func (p Program) BuildFor(runtime string) (Command, error) {
	var command Command
	var err error
	var folder string
	switch filepath.Ext(p.File) {
	case ".java":
		folder, err = p.cached(p.javac)
		command.Args = []string{pinned(runtime, "bin/java"), "-cp", folder, p.Name()}
	case ".cs":
		folder, err = p.cached(p.csc)
		command.Args = []string{pinned(runtime, "lib/dotnet/dotnet"), filepath.Join(folder, p.Name()+".dll")}
	case ".js":
		command.Args = []string{pinned(runtime, "bin/node"), p.File}
	default:
		return Command{}, fmt.Errorf("%s is not Java, C# or JavaScript", p.File)
	}
	if _, missing := os.Stat(command.Args[0]); missing != nil {
		return Command{}, fmt.Errorf("%s needs %s, which .ci/install --bench installs: %w", p.Name(), runtime, missing)
	}
	return command, err
}

func (p Program) javac(folder string) *exec.Cmd {
	return exec.Command(pinned(p.Runtime, "bin/javac"), "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", folder, p.File)
}

func (p Program) csc(folder string) *exec.Cmd {
	// A runtime such as dotnet10.0.0 has no SDK, and uses that of dotnet10.
	sdk, _, _ := strings.Cut(p.Runtime, ".")
	cmd := exec.Command(testenv.Checkout("examples/bugs/csc.sh"), p.File, folder)
	cmd.Env = append(os.Environ(), "DOTNET="+pinned(sdk, "lib/dotnet/dotnet"))
	return cmd
}

// cached returns the folder of the compiled program. The folder is named after
// the source's hash and appears whole, so benchmarks can share it.
func (p Program) cached(compiler func(folder string) *exec.Cmd) (string, error) {
	source, err := os.ReadFile(p.File)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "jitstress-bench")
	folder := filepath.Join(cache, fmt.Sprintf("%s-%s-%.6x", p.Name(), p.Runtime, sha256.Sum256(source)))
	if exists(folder) {
		return folder, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(cache, "partial-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if output, err := compiler(partial).CombinedOutput(); err != nil {
		return "", fmt.Errorf("compiling %s: %w\n%s", p.File, err, output)
	}
	if err := os.Rename(partial, folder); err != nil && !exists(folder) {
		return "", err
	}
	return folder, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func pinned(runtime, file string) string { return filepath.Join(testenv.Root(), runtime, file) }
