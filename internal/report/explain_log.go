package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/explain"
	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

// WriteFailureLog writes each failure of a RyuJIT log.
func WriteFailureLog(w io.Writer, log explain.Log) {
	if len(log.Failures) == 0 {
		fmt.Fprintf(w, "Settings  %s\n\nMissing: no method and no failure: the log has no JIT assert.\n", Plain(spellSettings(log.Settings)))
	}
	for i, failure := range log.Failures {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "Failure %d of %d, line %d", i+1, len(log.Failures), failure.Line)
		if failure.Count > 1 {
			fmt.Fprintf(w, ", seen %d times", failure.Count)
		}
		fmt.Fprint(w, "\n\n")
		writeLoggedFailure(w, failure)
	}
	if log.Omitted > 0 {
		fmt.Fprintf(w, "\nLeft out: %s past the limit on distinct ones; split the log to see them.\n", Count(log.Omitted, "assert"))
	}
}

func writeLoggedFailure(w io.Writer, f explain.Failure) {
	writeTable(w, "", loggedFailureRows(f))
	writeLabelled(w, "Assumed", f.Assumed)
	writeLabelled(w, "Warning", f.Warnings)
	writeLabelled(w, "Missing", f.Missing)
	if len(f.Missing) == 0 {
		writeLoggedModes(w, f)
	}
	writeLoggedCommands(w, f)
	writeLabelled(w, "Next", f.Advice)
}

func writeLoggedCommands(w io.Writer, f explain.Failure) {
	switch {
	case f.Context != "":
		fmt.Fprintf(w, "\nTo replay context %s, from Core_Root:\n", f.Context)
		writeIndented(w, f.Reproduce)
	case f.Tool != "":
		fmt.Fprintf(w, "\nTo run %s in the same way:\n", f.Tool)
		writeIndented(w, f.Reproduce)
	default:
		writeEnvironment(w, f.Explanation)
	}
	for _, variant := range f.Variants {
		fmt.Fprintf(w, "\nIt also fails with %s. To try that instead:\n", Plain(spellSettings(variant.Settings)))
		writeIndented(w, variant.Reproduce)
	}
}

func writeLoggedModes(w io.Writer, f explain.Failure) {
	on, off := splitModes(f.Modes)
	switch {
	case len(on)+len(f.OnInSome) == 0 && off[0].Roll != nil:
		fmt.Fprintf(w, "\nNo mode was on: %s.\n", off[0].Reason)
	case len(f.Candidates) > 0:
		fmt.Fprintf(w, "\nOn under every list that the JIT may have had (%s): %s%s\n", strings.Join(f.Candidates, ", "), Count(len(f.OnInAll), "mode"), ifReached(f.Scheme))
		writeDecisions(w, slices.DeleteFunc(on, func(mode explain.Mode) bool { return !slices.Contains(f.OnInAll, mode.Name) }))
	default:
		fmt.Fprintf(w, "\nOn: %d of %s%s\n", len(on), Count(len(f.Modes), "mode"), ifReached(f.Scheme))
		writeDecisions(w, on)
	}
	if len(f.OnInSome) > 0 {
		fmt.Fprintln(w, "On only if the JIT had them:")
		var rows [][]string
		for _, mode := range f.OnInSome {
			rows = append(rows, []string{mode.Name, "in " + strings.Join(mode.Catalogs, ", ")})
		}
		writeTable(w, "  ", rows)
	}
	var doubtful []string
	for _, mode := range off {
		if mode.Assumed && mode.Roll != nil && mode.Reason == ryujit.Rolled {
			doubtful = append(doubtful, fmt.Sprintf("%s (roll %d)", mode.Name, mode.Roll.Value))
		}
	}
	if len(doubtful) > 0 {
		fmt.Fprintf(w, "Perhaps on, as their weights are not known: %s\n", strings.Join(doubtful, ", "))
	}
	writeSharedModes(w, f.Scenarios)
}

// writeSharedModes narrows the suspects where a method failed at several levels.
func writeSharedModes(w io.Writer, scenarios []explain.Scenario) {
	if len(scenarios) < 2 || slices.ContainsFunc(scenarios, func(s explain.Scenario) bool { return s.ModesOn == nil }) {
		return
	}
	shared := slices.DeleteFunc(slices.Clone(scenarios[0].ModesOn), func(mode string) bool {
		return slices.ContainsFunc(scenarios, func(s explain.Scenario) bool { return !slices.Contains(s.ModesOn, mode) })
	})
	fmt.Fprintf(w, "On in all %d scenarios: %s\n", len(scenarios), cmp.Or(strings.Join(shared, " "), "none"))
}

func loggedFailureRows(f explain.Failure) [][]string {
	rows := [][]string{{"Method", cmp.Or(f.Method, "not in the log")}}
	switch {
	case f.Hash == "":
	case f.HashMatches == nil:
		rows = append(rows, []string{"Hash", f.Hash + ", computed from the name"})
	case *f.HashMatches:
		rows = append(rows, []string{"Hash", f.Hash + ", as logged, and the name hashes to the same"})
	default:
		rows = append(rows, []string{"Hash", fmt.Sprintf("%s, as logged; MISMATCH: the name hashes to %s, so it may be damaged. The logged hash is used", f.Hash, f.ComputedHash)})
	}
	if f.Assertion != "" {
		rows = append(rows, []string{"Assert", f.Assertion})
	}
	if during := strings.Trim(f.Phase+", "+f.Tier, ", "); during != "" {
		rows = append(rows, []string{"During", during})
	}
	rows = append(rows, []string{"Settings", cmp.Or(spellSettings(f.Settings), "none in the log")})
	for _, scenario := range f.Scenarios {
		rows = append(rows, []string{"Scenario", scenario.Name + ": " + spellSettings(scenario.Settings)})
	}
	if len(f.Missing) == 0 {
		rows = append(rows, schemeRow(f.Subject))
	}
	return rows
}
