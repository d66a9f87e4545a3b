package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/lockfile"
)

// Check is the result of the check command.
type Check struct {
	Lock          string                 `json:"lock"`
	Catalog       string                 `json:"catalog"`
	Scheme        catalog.Scheme         `json:"scheme"`
	Methods       int                    `json:"methods"`
	Updated       bool                   `json:"updated"`
	CorpusChanged *lockfile.CorpusChange `json:"corpus_changed,omitempty"`
	CodeChanged   []lockfile.CodeChange  `json:"code_changed,omitempty"`
	Rescheduled   []lockfile.Rescheduled `json:"rescheduled,omitempty"`
	Revised       []string               `json:"revised,omitempty"`
	Unpinned      []string               `json:"unpinned,omitempty"`
	Warnings      []string               `json:"warnings,omitempty"`
	Shifted       []lockfile.Change      `json:"shifted"`
	Added         []string               `json:"added"`
	Removed       []string               `json:"removed"`
	Renamed       []lockfile.Change      `json:"renamed"`
	// Reproduce is the command that was run, and Accept the same with --update.
	Reproduce string `json:"reproduce"`
	Accept    string `json:"-"`

	modes int
	diff  lockfile.Diff
}

// NewCheck describes how today's lock differs from the one in a file.
func NewCheck(now *lockfile.Lock, diff lockfile.Diff) Check {
	names := func(changes []lockfile.Change) []string {
		list := []string{}
		for _, change := range changes {
			list = append(list, change.Name)
		}
		return list
	}
	return Check{
		Scheme: now.Scheme, Methods: now.Corpus.Methods, CorpusChanged: diff.Corpus, CodeChanged: diff.Code, Rescheduled: diff.Rescheduled,
		Revised: diff.Revised, Unpinned: diff.Unpinned,
		Shifted: append([]lockfile.Change{}, diff.Shifted...), Renamed: append([]lockfile.Change{}, diff.Renamed...),
		Added: names(diff.Added), Removed: names(diff.Removed),
		modes: len(now.Modes), diff: diff,
	}
}

// checkRow is a changed mode, with the reason in words.
type checkRow struct {
	lockfile.Change
	why string
}

// rows shows a guessed rename once, in place of its two halves. Here and below,
// quote makes users' text safe for the format.
func (c Check) rows(quote func(string) string) []checkRow {
	var rows []checkRow
	for _, change := range c.diff.Shifted {
		if change.Was == "" {
			rows = append(rows, checkRow{change, causeWords(change, quote)})
		}
	}
	for _, change := range c.diff.Renamed {
		rows = append(rows, checkRow{change, causeWords(change, quote)})
	}
	for _, change := range c.diff.Removed {
		if !slices.ContainsFunc(c.diff.Renamed, func(r lockfile.Change) bool { return r.Was == change.Name }) {
			rows = append(rows, checkRow{change, "removed"})
		}
	}
	for _, change := range c.diff.Added {
		if !slices.ContainsFunc(c.diff.Renamed, func(r lockfile.Change) bool { return r.Name == change.Name }) {
			rows = append(rows, checkRow{change, "added"})
		}
	}
	for i, row := range rows {
		if row.Round > 0 {
			rows[i].why += fmt.Sprint("; counted in round ", row.Round)
		}
		if row.Level != "" {
			rows[i].why += "; counted at level " + row.Level
		}
		if row.Assumed {
			rows[i].why += "; counted at an assumed weight"
		}
	}
	return rows
}

func causeWords(change lockfile.Change, quote func(string) string) string {
	var words []string
	switch {
	case change.SuggestedKey != "":
		words = append(words, fmt.Sprintf("probably renamed from %s; to keep its methods, give it %s",
			quote(change.Was), quote("key = "+strconv.Quote(change.SuggestedKey))))
	case change.Guessed:
		words = append(words, "probably renamed from "+quote(change.Was))
	case change.Was != "":
		words = append(words, "renamed from "+quote(change.Was)+", keeping its key")
	}
	for _, cause := range change.Causes {
		if cause.Kind != lockfile.Renamed {
			words = append(words, fmt.Sprintf("%s (%s to %s)", cause.Kind, quote(cause.From), quote(cause.To)))
		}
	}
	return strings.Join(words, "; ")
}

func (c Check) subject(quote func(string) string) string {
	return fmt.Sprintf("%s of %s over %s, by %s", Count(c.modes, "mode"), quote(c.Catalog), Count(c.Methods, "method"), c.Scheme)
}

func (c Check) verdict(quote func(string) string) string {
	counts := fmt.Sprintf("%d shifted, %d removed, %d added", len(c.Shifted), len(c.Removed), len(c.Added))
	switch {
	case c.Updated && len(c.Shifted)+len(c.Removed)+len(c.Added) > 0:
		return "Wrote " + quote(c.Lock) + ": " + counts
	case c.Updated:
		return "Wrote " + quote(c.Lock)
	case len(c.Shifted)+len(c.Removed) > 0:
		return "Coverage moved from " + quote(c.Lock) + ": " + counts
	case len(c.CodeChanged) > 0:
		return "The JIT's deciding code is not what " + quote(c.Lock) + " pins, so any mode may have moved"
	case len(c.Rescheduled) > 0:
		return "The schedule moved from " + quote(c.Lock)
	case c.CorpusChanged != nil:
		return "The corpus changed from the one in " + quote(c.Lock) + "; no mode moved"
	case len(c.Revised) > 0:
		return "Only jitstress's own data changed from " + quote(c.Lock)
	}
	return "No mode moved from " + quote(c.Lock)
}

func (c Check) remarks(quote func(string) string) []string {
	var remarks []string
	if c.CorpusChanged != nil {
		remarks = append(remarks, fmt.Sprintf("The corpus is not the locked one: it had %s and has %d. The old modes and the new were both played over today's.",
			Count(c.CorpusChanged.Was, "method"), c.CorpusChanged.Now))
	}
	for _, moved := range c.Rescheduled {
		remarks = append(remarks, fmt.Sprintf("%s was on in rounds %s, and now in %s.", quote(moved.Name), quote(moved.Was), cmp.Or(moved.Now, "none")))
	}
	if len(c.diff.Unmoved) > 0 {
		remarks = append(remarks, "Changed without moving a method: "+quote(strings.Join(c.diff.Unmoved, ", "))+".")
	}
	if len(c.Revised) > 0 {
		remarks = append(remarks, "This release of jitstress has revised "+quote(strings.Join(c.Revised, ", "))+". That passes, and an update shows how.")
	}
	if len(c.Unpinned) > 0 {
		remarks = append(remarks, "Until it is updated, this older lock does not pin: "+strings.Join(c.Unpinned, "; ")+".")
	}
	for _, warning := range c.Warnings {
		remarks = append(remarks, "Warning: "+quote(warning)+".")
	}
	return remarks
}

// outdated reports whether --update has something to record.
func (c Check) outdated() bool {
	return !c.Updated && (c.diff.Fails() || len(c.Added)+len(c.Renamed)+len(c.diff.Unmoved)+len(c.Revised)+len(c.Unpinned) > 0)
}

// WriteText writes each change with its cause and an example or two.
func (c Check) WriteText(w io.Writer) {
	fmt.Fprintln(w, c.subject(Plain))
	for _, change := range c.CodeChanged {
		fmt.Fprintf(w, "\nThe JIT's %s changed:\n", Plain(change.Name))
		for _, line := range change.Diff {
			fmt.Fprintln(w, "  "+Plain(line))
		}
	}
	if rows := c.rows(Plain); len(rows) > 0 {
		table := [][]string{{"MODE", "GAINED", "LOST", "CAUSE"}}
		var examples [][]string
		for _, row := range rows {
			table = append(table, []string{row.Name, strconv.Itoa(row.Gained), strconv.Itoa(row.Lost), row.why})
			examples = append(examples, row.examples()...)
		}
		fmt.Fprintln(w)
		writeTable(w, "", table)
		if len(examples) > 0 {
			fmt.Fprintln(w, "\nFor example:")
			writeTable(w, "  ", examples)
		}
	}
	fmt.Fprintln(w)
	for _, remark := range c.remarks(Plain) {
		fmt.Fprintln(w, remark)
	}
	fmt.Fprintln(w, c.verdict(Plain)+".")
	if c.outdated() {
		fmt.Fprintln(w, "If that is meant:", c.Accept)
	}
	if !c.Updated && c.diff.Fails() {
		fmt.Fprintln(w, "Reproduce:", c.Reproduce)
	}
}

// examples gives a mode, a verb and a method for each way that the set moved.
func (r checkRow) examples() [][]string {
	var examples [][]string
	if r.Gained > 0 {
		examples = append(examples, []string{r.Name, "gained", r.GainedExamples[0]})
	}
	if r.Lost > 0 {
		examples = append(examples, []string{r.Name, "lost", r.LostExamples[0]})
	}
	return examples
}
