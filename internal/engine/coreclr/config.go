package coreclr

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/jitstress/jitstress/internal/text/textfile"
)

const maxRuntimeConfig = 1 << 20

// runtimeConfig is an application's runtimeconfig.json.
type runtimeConfig struct {
	Framework        framework
	Frameworks       []framework
	RollForward      string
	ConfigProperties map[string]any // each is a string, a number or a boolean
}

type framework struct{ Version string }

func configOf(assembly string) string {
	return strings.TrimSuffix(assembly, filepath.Ext(assembly)) + ".runtimeconfig.json"
}

// readConfig leaves a file that it cannot read for the host to complain about.
func readConfig(path string) runtimeConfig {
	var file struct{ RuntimeOptions runtimeConfig }
	if text, err := textfile.Read(path, maxRuntimeConfig); err != nil || json.Unmarshal(text, &file) != nil {
		return runtimeConfig{}
	}
	return file.RuntimeOptions
}

// major is the version that the application wants, or 0.
func (c runtimeConfig) major() (major int) {
	for _, framework := range append(c.Frameworks, c.Framework) {
		major = max(major, majorOf(framework.Version))
	}
	return major
}

func (c runtimeConfig) sets(property, value string) bool {
	return fmt.Sprint(c.ConfigProperties[property]) == value
}

// voidedByConfig says which property, if any, keeps a mode's settings from acting.
// A variable beats the property of the same meaning, except for concurrent GC.
func (d *dotnet) voidedByConfig(made map[string]string, tunesTiering bool) string {
	const concurrent, tiering = "System.GC.Concurrent", "System.Runtime.TieredCompilation"
	if isZero(made["gcConcurrent"]) && d.config.sets(concurrent, "true") {
		return "runtimeconfig.json sets " + concurrent + " to true"
	}
	if value, _ := d.user.get(tieringSwitch); value == "" && tunesTiering && d.config.sets(tiering, "false") {
		return "runtimeconfig.json sets " + tiering + " to false"
	}
	return ""
}
