package diagnose

import (
	"os"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sys/cpu"
)

// Host is where a failure was seen.
type Host struct {
	Runtime        string `json:"runtime"`
	RuntimeVersion string `json:"runtime_version,omitempty"`
	System         string `json:"system,omitempty"`
	CPU            string `json:"cpu,omitempty"`
	// Tracker is where the runtime's bugs are reported.
	Tracker string `json:"tracker,omitempty"`
}

var modelName = regexp.MustCompile(`(?m)^model name\s*: (.*)`)

func thisSystem() string { return runtime.GOOS + "/" + runtime.GOARCH }

// thisCPU gives the model where the system says it, and the vector extensions.
func thisCPU() string {
	parts := []string{runtime.GOARCH}
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := modelName.FindSubmatch(info); match != nil {
		parts[0] = string(match[1])
	}
	for _, extension := range []struct {
		name string
		has  bool
	}{{"AVX2", cpu.X86.HasAVX2}, {"AVX-512", cpu.X86.HasAVX512F}, {"SVE", cpu.ARM64.HasSVE}} {
		if extension.has {
			parts = append(parts, extension.name)
		}
	}
	return strings.Join(parts, ", ")
}
