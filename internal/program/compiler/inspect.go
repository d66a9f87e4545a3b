package compiler

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/helpercache"
)

//go:embed bare il
var inspection embed.FS

// output runs a tool in a folder.
func output(ctx context.Context, dir string, command ...string) (string, error) {
	tool := exec.CommandContext(ctx, command[0], command[1:]...)
	var complaints strings.Builder
	tool.Dir, tool.Env, tool.Stderr = dir, toolEnvironment(), &complaints
	said, err := tool.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed (%w): %.300s", filepath.Base(command[0]), err, complaints.String()+string(said))
	}
	return string(said), nil
}

// compiled returns a folder in the user's cache where some commands have built one of our
// folders. The first is given the sources.
func compiled(ctx context.Context, folder string, commands ...[]string) (string, error) {
	sources := helpercache.Sources(inspection, folder)
	commands[0] = slices.Concat(commands[0], slices.Sorted(maps.Keys(sources)))
	return helpercache.Build(folder, sources, slices.Concat(commands...), func(dir string) error {
		for _, command := range commands {
			if _, err := output(ctx, dir, command...); err != nil {
				return err
			}
		}
		return nil
	})
}

func (j JDK) tool(name string, args ...string) []string {
	return append([]string{filepath.Join(string(j), name), "-J-XX:TieredStopAtLevel=1"}, args...)
}

// BareExceptions returns a jar for --patch-module java.base, under which the exceptions
// that the JVM throws have no message and no stack trace.
func (j JDK) BareExceptions(ctx context.Context) (string, error) {
	const jar = "bare.jar"
	dir, err := compiled(ctx, "bare",
		j.tool("javac", "-Werror", "-source", "17", "-target", "17", "-Xlint:-options", "--patch-module", "java.base=.", "-d", "."),
		j.tool("jar", "--create", "--file", jar, "java"))
	return filepath.Join(dir, jar), err
}

// Disassemble returns javap's listing of some classes. Each has its origin, which is a folder,
// a jar, or a source file that is compiled into the scratch folder.
func (j JDK) Disassemble(ctx context.Context, classes []string, origins map[string]string, scratch string) (string, error) {
	if len(classes) == 0 {
		return "", nil
	}
	var path []string
	for _, class := range classes {
		if !slices.Contains(path, origins[class]) {
			path = append(path, origins[class])
		}
	}
	for i, origin := range path {
		if filepath.Ext(origin) != ".java" {
			continue
		}
		path[i] = filepath.Join(scratch, "compiled")
		libraries := strings.Join(slices.Compact(slices.Sorted(maps.Values(origins))), string(filepath.ListSeparator))
		if _, err := output(ctx, scratch, j.tool("javac", "-proc:none", "-cp", libraries, "-sourcepath", filepath.Dir(origin), "-d", path[i], origin)...); err != nil {
			return "", err
		}
	}
	// A class that was made at run time, such as a lambda's, has no file.
	classes = slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return strings.Contains(class, "$$") })
	javap := j.tool("javap", "-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8", "-p", "-s", "-c", "-cp", strings.Join(path, string(filepath.ListSeparator)))
	return output(ctx, scratch, append(javap, classes...)...)
}

// ListUses returns what il/Lister.cs prints for the assemblies that define any of some types.
func (s SDK) ListUses(ctx context.Context, types, assemblies []string) (string, error) {
	csc := []string{s.host, filepath.Join(s.roslyn, "csc.dll"), "-nologo", "-noconfig", "-optimize", "-warnaserror", "-out:Lister.dll"}
	framework, err := filepath.Glob(filepath.Join(s.own, "*.dll"))
	if err != nil {
		return "", err
	}
	for _, reference := range framework {
		csc = append(csc, "-reference:"+reference)
	}
	dir, err := compiled(ctx, "il", csc)
	if err != nil {
		return "", err
	}
	lister := []string{s.host, "exec", "--runtimeconfig", filepath.Join(s.roslyn, "csc.runtimeconfig.json"), filepath.Join(dir, "Lister.dll")}
	return output(ctx, "", slices.Concat(lister, types, []string{"--"}, assemblies)...)
}
