package hotspot

import (
	"context"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/program/compiler"
)

// classesPrefix starts the name of a JVM's list of the classes that it loaded.
const classesPrefix = "classes-"

// loadedClass has a class that came from a folder, a jar or a source file, which the JDK's own do not.
var loadedClass = regexp.MustCompile(`(?m)([^\s\]]+) source: file:(.*?)\r?$`)

// Uses implements [engine.Inspector] with javap, on the very files that the run took its classes from.
func (j *jvm) Uses(ctx context.Context, methods []string, runDir string) ([]engine.Use, error) {
	jdk, err := compiler.FindJDK(j.java)
	if err != nil {
		return nil, err
	}
	origins, err := classOrigins(runDir)
	if err != nil {
		return nil, err
	}
	classes := slices.DeleteFunc(slices.Sorted(maps.Keys(origins)), func(class string) bool {
		return !slices.ContainsFunc(methods, func(method string) bool { return outerClass(method) == outerClass(class) })
	})
	listing, err := jdk.Disassemble(ctx, classes, origins, runDir)
	if err != nil {
		return nil, err
	}
	var others []string
	for _, use := range readJavap(listing) {
		class, _, _ := strings.Cut(strings.TrimPrefix(use.What, plainField), "::")
		if slices.Contains(methods, use.Method) && origins[class] != "" && !slices.Contains(classes, class) && !slices.Contains(others, class) {
			others = append(others, class)
		}
	}
	more, err := jdk.Disassemble(ctx, others, origins, runDir)
	return readJavap(listing + more), err
}

func classOrigins(runDir string) (map[string]string, error) {
	logs, err := filesIn(runDir, classesPrefix)
	origins := map[string]string{}
	for _, log := range logs {
		text, err := os.ReadFile(log)
		if err != nil {
			return nil, err
		}
		for _, match := range loadedClass.FindAllStringSubmatch(string(text), -1) {
			path, _ := url.PathUnescape(match[2])
			if filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
				path = path[1:]
			}
			origins[match[1]] = path
		}
	}
	return origins, err
}

func outerClass(name string) string { return name[:strings.IndexAny(name+":", "$:")] }

const plainField = "the plain field "

var (
	classLine  = regexp.MustCompile(`^(?:\w+ )*(?:class|interface) ([^\s<]+)(.*) \{$`)
	memberLine = regexp.MustCompile(`^  (\S.*?)(?:\(.*)?;$`)
	// reference has an instruction, and the class, name and type that its comment gives.
	reference = regexp.MustCompile(`^ +\d+: (\w+) .*// (?:Field|Method|InterfaceMethod) (?:([^.]+)\.)?"?([^":]+)"?:(.*)$`)
	arrayLine = regexp.MustCompile(`^ +\d+: ([a-z])a(load|store)$`)
	catchLine = regexp.MustCompile(`^ +\d+ +\d+ +\d+ +Class (\S+)$`)

	elementTypes = map[string]string{"a": "reference", "b": "byte or boolean", "c": "char", "d": "double", "f": "float", "i": "int", "l": "long", "s": "short"}
)

// readJavap reads the output of javap -p -s -c.
func readJavap(listing string) (uses []engine.Use) {
	var class, method string
	var member []string
	guarded := map[string]bool{}
	add := func(kind engine.UseKind, what string) {
		// What a constructor writes is there before another thread looks.
		if kind != engine.Writes || !strings.Contains(method, "::<") {
			uses = append(uses, engine.Use{Class: outerClass(class), Method: method, Kind: kind, What: what})
		}
	}
	for line := range strings.Lines(listing) {
		line = strings.TrimRight(line, "\r\n")
		if match := classLine.FindStringSubmatch(line); match != nil {
			class, method = match[1], match[1]
			add(engine.Has, "the supertypes in \""+strings.TrimSpace(match[2])+"\"")
		} else if match := memberLine.FindStringSubmatch(line); match != nil {
			member = strings.Fields(match[1])
		} else if descriptor, found := strings.CutPrefix(line, "    descriptor: "); found {
			name := member[len(member)-1]
			if name == class || name == "{}" {
				name = "<init>"
			}
			guarded[plainField+class+"::"+name] = slices.Contains(member, "volatile") || slices.Contains(member, "final")
			method = class + "::" + name + descriptor
			add(engine.Has, "")
			if slices.Contains(member, "native") {
				add(engine.Has, "native code")
			} else if name+descriptor == "finalize()V" {
				add(engine.Has, "finalisation")
			}
		} else if match := reference.FindStringSubmatch(line); match != nil {
			target := class + "::" + match[3]
			if match[2] != "" {
				target = strings.ReplaceAll(match[2], "/", ".") + "::" + match[3]
			}
			switch match[1][:3] {
			case "get":
				add(engine.Reads, plainField+target)
			case "put":
				add(engine.Writes, plainField+target)
			default:
				add(engine.Calls, target+match[4])
			}
		} else if match := arrayLine.FindStringSubmatch(line); match != nil {
			add(map[string]engine.UseKind{"load": engine.Reads, "store": engine.Writes}[match[2]], "an array's "+elementTypes[match[1]]+" element")
		} else if match := catchLine.FindStringSubmatch(line); match != nil {
			add(engine.Has, "a handler for "+strings.ReplaceAll(match[1], "/", "."))
		}
	}
	return slices.DeleteFunc(uses, func(use engine.Use) bool { return guarded[use.What] })
}
