package ryujit

import (
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
)

// Narrow gives the settings that stress one method as these do, and no other
// method. Where the JIT may be new enough, they also spell out its modes in
// JitStressModeNamesAllow, for a developer to delete one at a time.
func Narrow(settings Settings, method Method, modes []catalog.Mode, scheme catalog.Scheme) Settings {
	hash := fmt.Sprintf("%08x", method.Hash)
	regs, _ := parseInteger(settings.Value(stressRegs))
	if ranges, _ := parseRanges(settings.Value(StressRegsRange)); regs != 0 && ranges.hold(method.Hash) {
		settings = settings.Override(Setting{Name: StressRegsRange, Value: hash})
	}
	table := NewTable(modes, scheme, settings, 0)
	if !table.admits(method) || !settings.SelectsModes() {
		return settings.InForce()
	}
	settings = settings.Override(Setting{Name: StressRange, Value: hash})
	var allowed []string
	for i, mode := range modes {
		// A mode that lost its roll against a guessed weight may have been on.
		if d := table.Decide(method, i); d.Enabled || d.Step == Rolled && mode.Assumed {
			allowed = append(allowed, catalog.EnumName(mode.Name))
		}
	}
	if scheme == catalog.NameXor && len(allowed) > 0 {
		settings = settings.Override(Setting{Name: modeNamesAllow, Value: strings.Join(allowed, " ")})
	}
	return settings.InForce()
}
