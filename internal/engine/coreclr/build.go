package coreclr

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"
)

// build is one installed runtime, and the settings that it reads.
type build struct {
	version string // empty if its core library does not say
	// knobs are what its JIT asks its host for. They are nil without the agent.
	knobs []string
	// noAgent says why the agent cannot work in this runtime.
	noAgent string
	// libraries are the files of the JIT and the runtime.
	libraries []string
	// unknown stands for the runtime of a process that did not say which it had.
	unknown   bool
	mentioned sync.Map // name to bool
}

func libraryName(name string) string {
	switch runtime.GOOS {
	case "windows":
		return name + ".dll"
	case "darwin":
		return "lib" + name + ".dylib"
	}
	return "lib" + name + ".so"
}

// inspect examines the runtime in a folder. The agent may be empty.
func inspect(ctx context.Context, folder string, agent agent) *build {
	jit := filepath.Join(folder, libraryName("clrjit"))
	b := &build{libraries: slices.DeleteFunc([]string{jit, filepath.Join(folder, libraryName("coreclr"))}, func(path string) bool { return !exists(path) })}
	b.version = productVersion(folder)
	b.noAgent = unknownToAgent(b.version)
	if b.noAgent == "" && agent != "" {
		var err error
		b.knobs, err = agent.knobs(ctx, jit)
		if err != nil {
			b.noAgent = err.Error()
		}
	}
	return b
}

// productVersion reads the version resource of a runtime's core library. The folder's
// name will not do, since a Core_Root or a self-contained application has any name.
func productVersion(folder string) string {
	const longest = 128
	found := findIn(filepath.Join(folder, "System.Private.CoreLib.dll"), longest, widened([]byte("\x01ProductVersion\x00")))
	match := releaseName.FindSubmatch(bytes.ReplaceAll(found, []byte{0}, nil))
	if match == nil {
		return ""
	}
	return string(match[1]) + string(match[2])
}

// releaseName matches 10.0.12, 11.0.0-preview.1.2 or 11.0.0-dev, but not the -servicing or -rtm of a release.
var releaseName = regexp.MustCompile(`ProductVersion(\d+\.\d+\.\d+)(?:-servicing|-rtm|(-[a-z]+(?:\.\d+)*))?`)

// unknownToAgent says why the agent cannot work in a version, or "" if it can.
func unknownToAgent(version string) string {
	if major := majorOf(version); major >= oldestVersion && major <= newestVersion {
		return ""
	}
	return fmt.Sprintf("the agent knows the JIT interface of .NET %d to %d only, and this is .NET %s", oldestVersion, newestVersion, cmp.Or(version, "of unknown version"))
}

func (b *build) readsKnob(name string) bool { return slices.Contains(b.knobs, name) }

// reads reports whether the runtime or its JIT reads a setting, named without
// its prefix. The runtime cannot be asked, but a build holds the names of the
// settings that it was compiled to read, and no others.
func (b *build) reads(name string) bool {
	if b.unknown || b.readsKnob(name) {
		return true
	}
	if known, ok := b.mentioned.Load(name); ok {
		return known.(bool)
	}
	narrow := append([]byte(name), 0)
	// A single-file application has no libraries to look in.
	found := len(b.libraries) == 0 && !isRyuJITStress(name) ||
		slices.ContainsFunc(b.libraries, func(library string) bool { return findIn(library, 0, widened(narrow), narrow) != nil })
	b.mentioned.Store(name, found)
	return found
}

// widened is ASCII text in UTF-16.
func widened(narrow []byte) (wide []byte) {
	for _, c := range narrow {
		wide = append(wide, c, 0)
	}
	return wide
}

// scanChunk is small because a target's peak memory starts from ours.
const scanChunk = 64 << 10

// findIn looks in a file for any of some byte strings, of which the first is the longest.
// It returns the one that it found with the bytes after it, or nil.
func findIn(path string, after int, wanted ...[]byte) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	window := make([]byte, scanChunk+len(wanted[0]))
	for offset := int64(0); err == nil; offset += scanChunk {
		var n int
		n, err = file.ReadAt(window, offset)
		for _, text := range wanted {
			if i := bytes.Index(window[:n], text); i >= 0 {
				n, _ = file.ReadAt(window[:len(text)+after], offset+int64(i)) // the file may end sooner
				return window[:n]
			}
		}
	}
	return nil
}

func (b *build) String() string {
	if b.version == "" {
		return "this runtime"
	}
	return ".NET " + b.version
}
