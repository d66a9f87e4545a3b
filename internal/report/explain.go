package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/explain"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

// WriteExplanation writes every mode's decision for one method.
func WriteExplanation(w io.Writer, e explain.Explanation) {
	writeTable(w, "", subjectRows(e.Subject))
	writeLabelled(w, "Warning", e.Warnings)
	on, off := splitModes(e.Modes)
	fmt.Fprintf(w, "\nOn: %d of %s%s\n", len(on), Count(len(e.Modes), "mode"), ifReached(e.Scheme))
	writeDecisions(w, on)
	fmt.Fprintf(w, "\nOff: %d\n", len(off))
	writeDecisions(w, off)
	if e.Scheme == catalog.XXHash {
		fmt.Fprintf(w, "\nA mode is on when its draw, from 0 to 100, falls in its window. To run with exactly these:\n  %s\n", e.Reproduce)
	} else {
		writeEnvironment(w, e)
	}
}

func ifReached(scheme catalog.Scheme) string {
	if scheme == catalog.XXHash {
		return ""
	}
	return ", each where the JIT reaches its call site"
}

func subjectRows(s explain.Subject) [][]string {
	rows := [][]string{{"Method", cmp.Or(s.Method, "known only by its hash")}}
	if s.Printed != "" {
		rows = append(rows, []string{"Given as", fmt.Sprintf("%s, which the %s rule turns into the name above", s.Printed, s.Names)})
	}
	rows = append(rows, []string{"Hash", s.Hash}, schemeRow(s))
	if len(s.Settings) > 0 {
		rows = append(rows, []string{"Settings", spellSettings(s.Settings)})
	}
	return rows
}

func schemeRow(s explain.Subject) []string {
	if s.Seed != nil {
		return []string{"Scheme", fmt.Sprintf("%s, seed %d, round %d, modes from %s", s.Scheme, *s.Seed, s.Round, s.Catalog)}
	}
	return []string{"Scheme", fmt.Sprintf("%s, modes from %s", s.Scheme, s.Catalog)}
}

func spellSettings(settings map[string]string) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		words = append(words, name+"="+settings[name])
	}
	return strings.Join(words, "  ")
}

func writeLabelled(w io.Writer, label string, sentences []string) {
	if len(sentences) > 0 {
		fmt.Fprintln(w)
	}
	for _, sentence := range sentences {
		fmt.Fprintf(w, "%s: %s\n", label, Plain(sentence))
	}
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

func writeDecisions(w io.Writer, modes []explain.Mode) {
	if len(modes) == 0 {
		return
	}
	rows := [][]string{{"MODE", "WEIGHT", "WHY"}}
	if modes[0].Draw != nil {
		rows[0] = []string{"MODE", "WEIGHT", "DRAW", "WINDOW"}
	}
	if !modes[0].Enabled {
		rows[0] = append(rows[0], "NEXT ON")
	}
	for _, mode := range modes {
		row := []string{mode.Name, WeightSource{Assumed: mode.Assumed}.percent(mode.Weight)}
		if mode.Draw != nil {
			row = append(row, drawCells(mode)...)
		} else {
			row = append(row, rollCells(mode)...)
		}
		rows = append(rows, row)
	}
	writeTable(w, "  ", rows)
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

func writeEnvironment(w io.Writer, e explain.Explanation) {
	if e.Reproduce == "" {
		return
	}
	if e.Hash != "" && (e.Environment[ryujit.StressRange] == e.Hash || e.Environment[ryujit.StressRegsRange] == e.Hash) {
		fmt.Fprintln(w, "\nTo stress this method alone, in the same way:")
	} else {
		fmt.Fprintln(w, "\nTo run with the same settings:")
	}
	writeIndented(w, e.Reproduce)
}

func writeIndented(w io.Writer, lines string) {
	for line := range strings.SplitSeq(lines, "\n") {
		fmt.Fprintln(w, "  "+Plain(line))
	}
}

// WriteSearch writes the rounds or levels in which a method has some modes.
func WriteSearch(w io.Writer, s explain.Search) {
	rows := subjectRows(s.Subject)
	if len(s.On) > 0 {
		rows = append(rows, []string{"Wanted on", strings.Join(s.On, " ")})
	}
	if len(s.Off) > 0 {
		rows = append(rows, []string{"Wanted off", strings.Join(s.Off, " ")})
	}
	writeTable(w, "", rows)
	writeLabelled(w, "Warning", s.Warnings)
	searched, remedy := fmt.Sprintf("rounds %d to %d", s.Round, s.Searched), "--force turns a mode on in any round"
	if s.Scheme != catalog.XXHash {
		searched, remedy = fmt.Sprintf("levels 1 to %x (hexadecimal)", s.Searched), "DOTNET_JitStressModeNames forces modes on at any level"
	}
	switch {
	case s.Impossible != "":
		fmt.Fprintf(w, "\nNothing can fit. %s.\n", Plain(s.Impossible))
		return
	case len(s.Matches) == 0:
		fmt.Fprintf(w, "\nNone of %s fits. Ask for fewer modes; %s.\n", searched, remedy)
		return
	}
	fmt.Fprintf(w, "\nOf %s, these fit:\n", searched)
	rows = nil
	for _, match := range s.Matches {
		setting := "JitStress=" + match.Level
		if match.Round != nil {
			setting = fmt.Sprintf("--round %d", *match.Round)
		}
		rows = append(rows, []string{setting, Count(len(match.ModesOn), "mode") + " on in all"})
	}
	writeTable(w, "  ", rows)
}
