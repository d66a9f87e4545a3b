package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/doc"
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

// rows shows a guessed rename once, in place of its two halves.
func (c Check) rows() []checkRow {
	var rows []checkRow
	for _, change := range c.diff.Shifted {
		if change.Was == "" {
			rows = append(rows, checkRow{change, causeWords(change)})
		}
	}
	for _, change := range c.diff.Renamed {
		rows = append(rows, checkRow{change, causeWords(change)})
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

func causeWords(change lockfile.Change) string {
	var words []string
	switch {
	case change.SuggestedKey != "":
		words = append(words, fmt.Sprintf("probably renamed from %s; to keep its methods, give it %s",
			doc.Code(change.Was), doc.Code("key = "+strconv.Quote(change.SuggestedKey))))
	case change.Guessed:
		words = append(words, "probably renamed from "+doc.Code(change.Was))
	case change.Was != "":
		words = append(words, "renamed from "+doc.Code(change.Was)+", keeping its key")
	}
	for _, cause := range change.Causes {
		if cause.Kind != lockfile.Renamed {
			words = append(words, fmt.Sprintf("%s (%s to %s)", cause.Kind, doc.Code(cause.From), doc.Code(cause.To)))
		}
	}
	return strings.Join(words, "; ")
}

func (c Check) verdict() string {
	counts := fmt.Sprintf("%d shifted, %d removed, %d added", len(c.Shifted), len(c.Removed), len(c.Added))
	switch {
	case c.Updated && len(c.Shifted)+len(c.Removed)+len(c.Added) > 0:
		return "Wrote " + doc.Code(c.Lock) + ": " + counts
	case c.Updated:
		return "Wrote " + doc.Code(c.Lock)
	case len(c.Shifted)+len(c.Removed) > 0:
		return "Coverage moved from " + doc.Code(c.Lock) + ": " + counts
	case len(c.CodeChanged) > 0:
		return "The JIT's deciding code is not what " + doc.Code(c.Lock) + " pins, so any mode may have moved"
	case len(c.Rescheduled) > 0:
		return "The schedule moved from " + doc.Code(c.Lock)
	case c.CorpusChanged != nil:
		return "The corpus changed from the one in " + doc.Code(c.Lock) + "; no mode moved"
	case len(c.Revised) > 0:
		return "Only jitstress's own data changed from " + doc.Code(c.Lock)
	}
	return "No mode moved from " + doc.Code(c.Lock)
}

func (c Check) remarks() []string {
	var remarks []string
	if c.CorpusChanged != nil {
		remarks = append(remarks, fmt.Sprintf("The corpus is not the locked one: it had %s and has %d. The old modes and the new were both played over today's.",
			Count(c.CorpusChanged.Was, "method"), c.CorpusChanged.Now))
	}
	for _, moved := range c.Rescheduled {
		remarks = append(remarks, fmt.Sprintf("%s was on in rounds %s, and now in %s.", doc.Code(moved.Name), doc.Code(moved.Was), cmp.Or(moved.Now, "none")))
	}
	if len(c.diff.Unmoved) > 0 {
		remarks = append(remarks, "Changed without moving a method: "+doc.Code(strings.Join(c.diff.Unmoved, ", "))+".")
	}
	if len(c.Revised) > 0 {
		remarks = append(remarks, "This release of jitstress has revised "+doc.Code(strings.Join(c.Revised, ", "))+". That passes, and an update shows how.")
	}
	if len(c.Unpinned) > 0 {
		remarks = append(remarks, "Until it is updated, this older lock does not pin: "+strings.Join(c.Unpinned, "; ")+".")
	}
	for _, warning := range c.Warnings {
		remarks = append(remarks, "Warning: "+warning+".")
	}
	return remarks
}

// outdated reports whether --update has something to record.
func (c Check) outdated() bool {
	return !c.Updated && (c.diff.Fails() || len(c.Added)+len(c.Renamed)+len(c.diff.Unmoved)+len(c.Revised)+len(c.Unpinned) > 0)
}

// View has each change with its cause and an example or two. A pull request gets the verdict first, and a terminal last.
func (c Check) View() *doc.Doc {
	d := doc.New("check")
	d.In(doc.Markdown).Section(c.verdict())
	d.Sayf("%s of %s over %s, by %s.", Count(c.modes, "mode"), doc.Code(c.Catalog), Count(c.Methods, "method"), c.Scheme)
	for _, change := range c.CodeChanged {
		d.Listing("diff", strings.Join(change.Diff, "\n")).Under("The JIT's " + doc.Code(change.Name) + " changed:")
	}
	table := d.Columns("Mode", "Gained", "Lost", "Cause")
	var examples []string
	for _, row := range c.rows() {
		name := doc.Code(row.Name)
		table.Row(name, strconv.Itoa(row.Gained), strconv.Itoa(row.Lost), row.why)
		if row.Gained > 0 {
			examples = append(examples, name+" gained "+doc.Code(row.GainedExamples[0]))
		}
		if row.Lost > 0 {
			examples = append(examples, name+" lost "+doc.Code(row.LostExamples[0]))
		}
	}
	d.Fold("Examples").List("", examples...)
	d.Say(c.remarks()...)
	text := d.In(doc.Text)
	text.Say(c.verdict() + ".")
	if c.outdated() {
		text.Say("If that is meant: " + c.Accept)
		d.In(doc.Markdown).Sayf("If that is meant, run %s and commit the lock.", doc.Code(c.Accept))
	}
	if !c.Updated && c.diff.Fails() {
		text.Say("Reproduce: " + c.Reproduce)
	}
	return d
}
