package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/explain"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

// Explanation shows every mode's decision for one method.
func Explanation(e explain.Explanation) *doc.Doc {
	d := doc.New("explain")
	addSubject(d, e.Subject)
	d.List("Warning", e.Warnings...)
	on, off := splitModes(e.Modes)
	addDecisions(d, fmt.Sprintf("On: %d of %s%s", len(on), Count(len(e.Modes), "mode"), ifReached(e.Scheme)), on)
	addDecisions(d, fmt.Sprint("Off: ", len(off)), off)
	if e.Scheme == catalog.XXHash {
		d.Command(e.Reproduce).Under("A mode is on when its draw, from 0 to 100, falls in its window. To run with exactly these:")
	} else {
		addEnvironment(d, e)
	}
	return d
}

func ifReached(scheme catalog.Scheme) string {
	if scheme == catalog.XXHash {
		return ""
	}
	return ", each where the JIT reaches its call site"
}

func addSubject(d *doc.Doc, s explain.Subject) (facts *doc.Doc) {
	facts = d.Facts().Fact("Method", cmp.Or(s.Method, "known only by its hash"))
	if s.Printed != "" {
		facts.Fact("Given as", fmt.Sprintf("%s, which the %s rule turns into the name above", s.Printed, s.Names))
	}
	return facts.Fact("Hash", s.Hash).Fact("Scheme", describeScheme(s)).Fact("Settings", spellSettings(s.Settings))
}

func describeScheme(s explain.Subject) string {
	if s.Seed != nil {
		return fmt.Sprintf("%s, seed %d, round %d, modes from %s", s.Scheme, *s.Seed, s.Round, s.Catalog)
	}
	return fmt.Sprintf("%s, modes from %s", s.Scheme, s.Catalog)
}

func spellSettings(settings map[string]string) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		words = append(words, name+"="+settings[name])
	}
	return strings.Join(words, "  ")
}

func splitModes(modes []explain.Mode) (on, off []explain.Mode) {
	for _, mode := range modes {
		if mode.Enabled {
			on = append(on, mode)
		} else {
			off = append(off, mode)
		}
	}
	return on, off
}

func addDecisions(d *doc.Doc, title string, modes []explain.Mode) {
	d = d.Section(title)
	if len(modes) == 0 {
		return
	}
	head := []string{"Mode", "Weight", "Why"}
	if modes[0].Draw != nil {
		head = []string{"Mode", "Weight", "Draw", "Window"}
	}
	if !modes[0].Enabled {
		head = append(head, "Next on")
	}
	table := d.Columns(head...)
	for _, mode := range modes {
		row := []string{mode.Name, WeightSource{Assumed: mode.Assumed}.percent(mode.Weight)}
		if mode.Draw != nil {
			row = append(row, drawCells(mode)...)
		} else {
			row = append(row, rollCells(mode)...)
		}
		table.Row(row...)
	}
}

func drawCells(mode explain.Mode) []string {
	const scale = 100.0 / (1 << 32)
	// Only a cycle's last window can pass 100, and then it wraps around.
	start, end := float64(mode.Start)*scale, float64(uint64(mode.Start)+mode.Width)*scale
	window := fmt.Sprintf("%.4g-%.4g", start, min(end, 100))
	if end > 100.005 {
		window += fmt.Sprintf(", 0-%.4g", end-100)
	} else if mode.Width == 0 {
		window = "none"
	}
	cells := []string{fmt.Sprintf("%.3f", float64(mode.Draw.Value)*scale), window}
	if mode.Scheduled {
		cells = []string{"-", "by schedule"}
	}
	if mode.NextRound != nil {
		cells = append(cells, fmt.Sprintf("round %d", *mode.NextRound))
	} else if !mode.Enabled {
		cells = append(cells, "never")
	}
	if mode.Scope == catalog.ProcessWide {
		cells = append(cells, "process-wide")
	}
	if len(mode.MaskedBy) > 0 {
		cells = append(cells, "masked by "+strings.Join(mode.MaskedBy, ", "))
	}
	return cells
}

func rollCells(mode explain.Mode) []string {
	why := mode.Reason.String()
	if mode.Reason == ryujit.Rolled && mode.Enabled {
		why = fmt.Sprintf("roll %d < %v", mode.Roll.Value, mode.Weight)
	} else if mode.Reason == ryujit.Rolled {
		why = fmt.Sprintf("roll %d >= %v", mode.Roll.Value, mode.Weight)
	}
	sites := map[bool][]int{}
	for _, site := range mode.Sites {
		sites[site.Enabled] = append(sites[site.Enabled], site.Weight)
	}
	if len(sites[true]) > 0 {
		why += "; on at the sites of weight " + commaSeparated(sites[true])
	}
	if len(sites[true]) > 0 && len(sites[false]) > 0 {
		why += ", off at " + commaSeparated(sites[false])
	}
	if mode.VariableSite && mode.Enabled && mode.Reason != ryujit.Listed {
		why += fmt.Sprintf("; one site computes its own, against roll %d", mode.Roll.Value)
	}
	switch {
	case mode.Enabled:
		return []string{why}
	case mode.NextLevel == "":
		return []string{why, "no level"}
	}
	return []string{why, "JitStress=" + mode.NextLevel}
}

func addEnvironment(d *doc.Doc, e explain.Explanation) {
	lead := "To run with the same settings:"
	if e.Hash != "" && (e.Environment[ryujit.StressRange] == e.Hash || e.Environment[ryujit.StressRegsRange] == e.Hash) {
		lead = "To stress this method alone, in the same way:"
	}
	d.Listing("sh", e.Reproduce).Under(lead)
}

// Search shows the rounds or levels in which a method has some modes.
func Search(s explain.Search) *doc.Doc {
	d := doc.New("explain")
	addSubject(d, s.Subject).Fact("Wanted on", strings.Join(s.On, " ")).Fact("Wanted off", strings.Join(s.Off, " "))
	d.List("Warning", s.Warnings...)
	searched, remedy := fmt.Sprintf("rounds %d to %d", s.Round, s.Searched), "--force turns a mode on in any round"
	if s.Scheme != catalog.XXHash {
		searched, remedy = fmt.Sprintf("levels 1 to %x (hexadecimal)", s.Searched), "DOTNET_JitStressModeNames forces modes on at any level"
	}
	if s.Impossible != "" {
		d.Sayf("Nothing can fit. %s.", s.Impossible)
	} else if len(s.Matches) == 0 {
		d.Sayf("None of %s fits. Ask for fewer modes; %s.", searched, remedy)
	}
	fits := d.Columns().Under("Of " + searched + ", these fit:")
	for _, match := range s.Matches {
		setting := "JitStress=" + match.Level
		if match.Round != nil {
			setting = fmt.Sprintf("--round %d", *match.Round)
		}
		fits.Row(setting, Count(len(match.ModesOn), "mode")+" on in all")
	}
	return d
}
