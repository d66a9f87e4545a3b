package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/coverage"
	"github.com/jitstress/jitstress/internal/modes/schedule"
)

// fewMethods is where a correlation of 0.2 starts to pass for chance.
const fewMethods = 1000

// Coverage is the result of the coverage command.
type Coverage struct {
	Corpus  string `json:"corpus"`
	Catalog string `json:"catalog"`
	Methods int    `json:"methods"`
	Seed    uint64 `json:"seed,string"`
	Round   uint64 `json:"round"`
	// Level is the xor schemes' JitStress in this round, in hexadecimal.
	Level string `json:"level"`
	// Analysis is that of the chosen scheme.
	coverage.Analysis
	Summaries []coverage.Summary  `json:"schemes"`
	Schemes   []coverage.Analysis `json:"-"`
	// Schedule is absent for a catalog that asks for none.
	Schedule *schedule.Reach `json:"schedule,omitempty"`
	// Reproduce is the command that gave an unsound result.
	Reproduce string `json:"reproduce,omitempty"`
}

// SetSchemes fills in the analyses, of which one is reported in full.
func (c *Coverage) SetSchemes(analyses []coverage.Analysis, chosen catalog.Scheme) {
	c.Schemes = analyses
	for _, analysis := range analyses {
		c.Summaries = append(c.Summaries, analysis.Summary)
		if analysis.Scheme == chosen {
			c.Analysis = analysis
		}
	}
}

// WriteText writes the chosen scheme in full, and closes with all of them.
func (c Coverage) WriteText(w io.Writer) {
	draw := fmt.Sprintf("seed %d, round %d", c.Seed, c.Round)
	if c.Scheme != catalog.XXHash {
		draw = "JitStress=" + c.Level
	}
	fmt.Fprintf(w, "%s of %s over %s of %s, by %s, %s\n\n",
		Count(len(c.Modes), "mode"), Plain(c.Catalog), Count(c.Methods, "method"), Plain(c.Corpus), c.Scheme, draw)
	c.writeRates(w)
	writeModePairs(w, "MOST CORRELATED", c.WorstPairs)
	writeModePairs(w, "NEVER MEET", c.ApartPairs)
	fmt.Fprintln(w)
	c.writeSchemes(w)
	fmt.Fprintln(w)
	if c.Schedule != nil {
		writeScheduleReach(w, *c.Schedule)
	}
	if !c.Sound {
		fmt.Fprintf(w, "%s is beyond chance in %s and %s; a sound scheme gets there less than once in a million.\nReproduce: %s\n",
			c.Scheme, Count(c.RatesBeyondChance, "rate"), Count(c.PairsBeyondChance, "pair")+" of modes", c.Reproduce)
		return
	}
	fmt.Fprintf(w, "%s is within chance in every rate and pair of modes.\n", c.Scheme)
	if c.Methods < fewMethods {
		fmt.Fprintln(w, "So small a corpus shows only gross faults; leave out --corpus to use a large one.")
	}
}

func writeScheduleReach(w io.Writer, reach schedule.Reach) {
	fmt.Fprintf(w, "Those are the selection function's draws. A sweep plans its process-wide modes, and in %s they meet:\n", Count(reach.Rounds, "round"))
	row := func(what string, pairs schedule.Pairs) []string {
		all := "not within reach"
		if pairs.RoundsToCover > 0 || pairs.Possible == 0 {
			all = Count(pairs.RoundsToCover, "round")
		}
		return []string{what, fmt.Sprintf("%d of %d", pairs.Met, pairs.Possible), all}
	}
	writeTable(w, "  ", [][]string{{"WITH", "MEETINGS", "ALL AFTER"}, row("a way of tiering", reach.Tierings), row("another mode", reach.Modes)})
	fmt.Fprintln(w)
}

func (c Coverage) writeRates(w io.Writer) {
	rows := [][]string{{"MODE", "WEIGHT", "ACTUAL", "METHODS", ""}}
	for _, mode := range c.Modes {
		actual, count := fmt.Sprintf("%.2f%%", 100*float64(mode.Enabled)/float64(c.Methods)), strconv.Itoa(mode.Enabled)
		remark := chanceRemark(mode.BeyondChance)
		switch {
		case mode.Scope == catalog.ProcessWide && mode.Enabled > 0:
			actual, count, remark = "on", "all", "process-wide"
		case mode.Scope == catalog.ProcessWide:
			actual, count, remark = "off", "none", "process-wide"
		case mode.Forced:
			remark = "always on at level 2"
		}
		rows = append(rows, []string{mode.Name, WeightSource{Assumed: mode.Assumed}.percent(mode.Weight), actual, count, remark})
	}
	writeTable(w, "", rows)
}

func writeModePairs(w io.Writer, title string, pairs []coverage.Pair) {
	if len(pairs) == 0 {
		return
	}
	rows := [][]string{{title, "", "|PHI|", "BOTH ON", "EXPECTED", ""}}
	for _, pair := range pairs {
		rows = append(rows, []string{
			pair.A, pair.B, fmt.Sprintf("%.3f", pair.Phi), strconv.Itoa(pair.Both), fmt.Sprintf("%.1f", pair.Expected), chanceRemark(pair.BeyondChance),
		})
	}
	fmt.Fprintln(w)
	writeTable(w, "", rows)
}

func chanceRemark(beyond bool) string {
	if beyond {
		return "beyond chance"
	}
	return ""
}

func (c Coverage) writeSchemes(w io.Writer) {
	rows := [][]string{
		{"SCHEME"},
		{"Rates beyond chance"},
		{fmt.Sprintf("Pairs of modes beyond chance, of %d", c.Pairs)},
		{"Worst correlation of two modes"},
		{fmt.Sprintf("Modes that never meet (%.1f by chance)", c.NeverMeetByChance)},
		{"Distinct combinations of modes"},
		{"Rounds until every method has met every mode"},
	}
	for _, s := range c.Summaries {
		worst := "-"
		if s.WorstPair != nil {
			worst = fmt.Sprintf("%.3f", s.WorstPair.Phi)
		}
		for i, cell := range []string{
			string(s.Scheme), strconv.Itoa(s.RatesBeyondChance), strconv.Itoa(s.PairsBeyondChance), worst,
			strconv.Itoa(s.NeverMeet), strconv.Itoa(s.Combinations), strconv.Itoa(s.RoundsToCover),
		} {
			rows[i] = append(rows[i], cell)
		}
	}
	writeTable(w, "", rows)
}
