package cli

import "runtime/debug"

// version is the module version that the Go tool stamped into this binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
