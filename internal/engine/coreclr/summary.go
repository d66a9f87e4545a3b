package coreclr

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
)

const summaryFile = "summary"

// summaryEntry matches a line such as this, for the method, the tier and the rest of the tier:
//
//	5: JIT compiled Cart:Add(int) [Tier1 with Dynamic PGO, IL size=19, code size=157]
var summaryEntry = regexp.MustCompile(`^ *\d+: JIT compiled (.*:.*) \[((?:Instrumented )?[\w-]+)([^\[\],]*), IL size=`)

// summarizes reports whether the JIT itself lists a run's methods, which unlike
// tracing changes nothing that is compiled. The JIT has only one file to write to.
func (d *dotnet) summarizes(run engine.Run) bool {
	return d.noAgent != "" && !run.Untraced && d.setting(run, "JitStdOutFile") == ""
}

func summarizing(dir string) []string {
	return []string{"DOTNET_JitDisasmSummary=1", "DOTNET_JitStdOutFile=" + filepath.Join(dir, summaryFile)}
}

// readSummary returns the compilations of all of a run's processes as those of one, or nil
// if no JIT wrote any. A crash loses the last lines, and two processes may spoil each other's.
func readSummary(dir string) (*process, error) {
	const longestLine = 16 << 20
	file, err := os.Open(filepath.Join(dir, summaryFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	p := &process{tiers: newTiers(), effects: map[string]bool{}}
	lines := bufio.NewScanner(file)
	for lines.Buffer(nil, longestLine); lines.Scan(); {
		entry := summaryEntry.FindStringSubmatch(lines.Text())
		if entry == nil || strings.HasPrefix(entry[1], "(dynamicClass)") || strings.Contains(entry[1], ":IL_STUB_") || strings.Contains(entry[1], "JIT compiled") {
			continue
		}
		tier, profiling := entry[2], "none"
		switch {
		case strings.HasSuffix(tier+entry[3], "MinOpts"):
			tier = "MinOpts"
		case strings.HasSuffix(entry[3], "FullOpts"):
			tier = "Tier0-FullOpts"
		case strings.HasPrefix(tier, "Instrumented"):
			profiling = "calls"
		}
		p.tiers.finish(catalog.CoreCLRNames.Apply(entry[1]), tier, profiling)
		if tier != "MinOpts" { // which Debug code has, with tiering or without
			p.effects[tieringSwitch] = p.effects[tieringSwitch] || tier != "FullOpts"
		}
	}
	return p, lines.Err()
}
