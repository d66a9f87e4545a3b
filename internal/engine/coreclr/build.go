package coreclr

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// build is one installed runtime, and the settings that it reads.
type build struct {
	version string // empty unless its folder is named for it
	// knobs are what its JIT asks its host for. They are nil without the agent.
	knobs []string
	// noAgent says why the agent cannot work in this runtime.
	noAgent string
	// libraries are the files of the JIT and the runtime.
	libraries []string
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
	major := majorOf(folder)
	if major > 0 {
		b.version = filepath.Base(folder)
	}
	if major > 0 && (major < oldestVersion || major > newestVersion) {
		b.noAgent = fmt.Sprintf("the agent knows the JIT interface of .NET %d to %d only, and this is .NET %s", oldestVersion, newestVersion, b.version)
	} else if agent != "" {
		var err error
		b.knobs, err = agent.knobs(ctx, jit)
		if err != nil {
			b.noAgent = err.Error()
		}
	}
	return b
}

func (b *build) readsKnob(name string) bool { return slices.Contains(b.knobs, name) }

// reads reports whether the runtime or its JIT reads a setting, named without
// its prefix. The runtime cannot be asked, but a build holds the names of the
// settings that it was compiled to read, and no others.
func (b *build) reads(name string) bool {
	if b.readsKnob(name) {
		return true
	}
	if known, ok := b.mentioned.Load(name); ok {
		return known.(bool)
	}
	narrow := append([]byte(name), 0)
	// A single-file application has no libraries to look in.
	found := len(b.libraries) == 0 && !isRyuJITStress(name) ||
		slices.ContainsFunc(b.libraries, func(library string) bool { return fileHolds(library, widened(narrow), narrow) })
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

// fileHolds looks for either of two byte strings, of which the first is the longer.
func fileHolds(path string, long, short []byte) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	window := make([]byte, scanChunk+len(long))
	for offset := int64(0); ; offset += scanChunk {
		n, err := file.ReadAt(window, offset)
		if found := bytes.Contains(window[:n], long) || bytes.Contains(window[:n], short); found || err != nil {
			return found
		}
	}
}

func (b *build) String() string {
	if b.version == "" {
		return "this runtime"
	}
	return ".NET " + b.version
}
