package coreclr

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

// placement is where a command's runtime lies, as far as can be told before it
// runs. Each process reports the runtime that it really got.
type placement struct {
	// direct is set if the program is a .NET process itself, and not a wrapper.
	direct bool
	// isHost is set if it is dotnet or corerun, which take arguments of their own.
	isHost bool
	// assembly is the program's entry assembly, where the command shows it.
	assembly string
	// folders hold the runtimes that the command may use. None means unknown.
	folders []string
	// likely are the runtimes that a wrapper finds through its environment, if folders are unknown.
	likely []string
}

func locate(command trial.Command) (placement, error) {
	program, err := resolve(command)
	if err != nil {
		return placement{}, err
	}
	var p placement
	root := engine.Getenv(command, "DOTNET_ROOT")
	dir, name := filepath.Dir(program), strings.TrimSuffix(filepath.Base(program), ".exe")
	switch config := filepath.Join(dir, name+".runtimeconfig.json"); {
	case name == "dotnet" && exists(filepath.Join(dir, "shared")):
		p = placement{direct: true, isHost: true, assembly: entryAssembly(command)}
		p.folders = installed(dir, command, configOf(p.assembly))
		root = dir
	case name == "corerun":
		p = placement{direct: true, isHost: true, assembly: entryAssembly(command), folders: withRuntime(coreRoot(command, dir))}
	case exists(config):
		p = placement{direct: true, assembly: filepath.Join(dir, name+".dll"), folders: withRuntime(dir)} // self-contained, or else an apphost
		if p.folders == nil && root != "" {
			p.folders = installed(root, command, config)
		}
	}
	if p.folders == nil {
		p.likely = likelyFolders(command, root)
	}
	return p, nil
}

func likelyFolders(command trial.Command, root string) []string {
	if coreRoot := engine.Getenv(command, "CORE_ROOT"); coreRoot != "" {
		return withRuntime(command.Resolve(coreRoot))
	}
	var folders []string
	for _, host := range []string{filepath.Join(root, "dotnet"), "dotnet"} {
		command.Args = []string{host}
		if path, err := resolve(command); err == nil {
			folders = append(folders, installed(filepath.Dir(path), command, "")...)
		}
	}
	return folders
}

func resolve(command trial.Command) (string, error) {
	path, err := engine.LookPath(command)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func coreRoot(command trial.Command, dir string) string {
	root := cmp.Or(engine.Getenv(command, "CORE_ROOT"), dir)
	if len(command.Args) > 2 && (command.Args[1] == "-c" || command.Args[1] == "--clr-path") {
		root = command.Args[2]
	}
	return command.Resolve(root)
}

func withRuntime(dir string) []string {
	if exists(filepath.Join(dir, libraryName("coreclr"))) {
		return []string{dir}
	}
	return nil
}

// entryAssembly finds App.dll in "dotnet [exec] [--option value]... App.dll".
func entryAssembly(command trial.Command) string {
	args := command.Args[1:]
	if len(args) > 0 && args[0] == "exec" {
		args = args[1:]
	}
	for len(args) > 2 && strings.HasPrefix(args[0], "-") && !hasExtension(args[1], ".dll") {
		args = args[2:]
	}
	if len(args) == 0 || !hasExtension(args[0], ".dll", ".exe") {
		return ""
	}
	return command.Resolve(args[0])
}

// installed lists the newest runtime of each major version under a root, or
// only the one that an application's configuration settles on.
func installed(root string, command trial.Command, configPath string) []string {
	folders := versionsIn(filepath.Join(root, "shared", "Microsoft.NETCore.App"), libraryName("coreclr"))
	slices.Reverse(folders)
	folders = slices.CompactFunc(folders, func(a, b string) bool { return majorOf(a) == majorOf(b) })
	slices.Reverse(folders)

	config := readConfig(configPath)
	wanted := config.major()
	i := slices.IndexFunc(folders, func(folder string) bool { return majorOf(folder) >= wanted })
	switch {
	case wanted == 0 || i < 0:
		return folders
	case strings.EqualFold(cmp.Or(engine.Getenv(command, "DOTNET_ROLL_FORWARD"), config.RollForward), "LatestMajor"):
		return folders[len(folders)-1:]
	}
	return folders[i : i+1]
}

// versionsIn lists the folders, named for versions, that hold a file, oldest first.
func versionsIn(parent, file string) []string {
	entries, _ := os.ReadDir(parent)
	var folders []string
	for _, entry := range entries {
		if folder := filepath.Join(parent, entry.Name()); majorOf(folder) > 0 && exists(filepath.Join(folder, file)) {
			folders = append(folders, folder)
		}
	}
	slices.SortFunc(folders, func(a, b string) int { return slices.Compare(versionOf(a), versionOf(b)) })
	return folders
}

// versionOf reads a name such as 10.0.1 or 10.0.0-rc.2, so that a release sorts
// after its previews. It is nil for any other name.
func versionOf(folder string) []int {
	release, _, preview := strings.Cut(filepath.Base(folder), "-")
	var version []int
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		version = append(version, number)
	}
	if len(version) != 3 {
		return nil
	}
	if !preview {
		version = append(version, 1)
	}
	return version
}

func majorOf(folder string) int {
	if version := versionOf(folder); version != nil {
		return version[0]
	}
	return 0
}
