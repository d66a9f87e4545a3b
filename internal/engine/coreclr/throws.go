package coreclr

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	unsupportedError = "PlatformNotSupportedException"
	throwsPrefix     = "throws-"
)

// throwTracing has each process write its exceptions, caught or not, into a folder.
// With no rundown, the trace names no method, and so no type that was not thrown.
func throwTracing(dir string) []string {
	return []string{
		"DOTNET_EnableEventPipe=1", "DOTNET_EventPipeRundown=0",
		"DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:0x8000:4",
		"DOTNET_EventPipeOutputPath=" + filepath.Join(dir, throwsPrefix+"{pid}.nettrace"),
	}
}

func threwUnsupported(dir string) bool {
	entries, _ := os.ReadDir(dir) // it has just been read for the agent's log
	name := []byte(unsupportedError)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), throwsPrefix) && fileHolds(filepath.Join(dir, entry.Name()), widened(name), name)
	})
}
