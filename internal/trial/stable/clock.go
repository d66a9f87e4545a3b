package stable

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// slack allows for a clock that is read coarsely, and for a time that is rounded up.
const slack = time.Second

// markReadings marks the tokens that tell the time of this run or how long a
// part of it took, and those that say how much memory it had.
func (c Clock) markReadings(tokens []token) {
	for i := range tokens {
		t := &tokens[i]
		switch t.kind {
		case duration:
			t.varies = c.couldMeasure(t.text)
		case size:
			t.varies = slices.ContainsFunc(tokens[max(0, i-4):i], namesMemory)
		case timeOfDay:
			t.varies = t.varies || c.showsTime(t.text)
		case date:
			t.varies = c.showsDate(t.text)
		case number:
			t.varies = t.varies || c.showsStamp(t.text)
			c.markMinute(tokens[i:])
		case word:
			c.markSpeltDate(tokens, i)
		}
	}
}

func namesMemory(t token) bool {
	return strings.EqualFold(t.text, "memory") || strings.EqualFold(t.text, "heap") || strings.EqualFold(t.text, "rss")
}

// couldMeasure reports whether a duration fits in the run. With no unit, it may
// be in milliseconds, but a long figure is a result: it would have varied.
func (c Clock) couldMeasure(text string) bool {
	const mostBareDigits = 6
	text = strings.TrimLeft(text, "< ")
	figure := text[:scanFigure(text, ".,:")]
	end := skipExponent(text, len(figure))
	name, _ := unitAt(text, end)
	unit := timeUnits[name]
	if unit == 0 && len(strings.TrimLeft(figure, "0.,:")) > mostBareDigits {
		return false
	}
	if unit == 0 {
		unit = time.Millisecond
	}
	// Whether a comma marks decimals or thousands is unknown, so this is the least it can be.
	whole, err := strconv.ParseFloat(figure[:skip(figure, 0, isDigit)]+text[len(figure):end], 64)
	return err == nil && whole*float64(unit) <= float64(c.Longest+min(unit, slack))
}

// showsTime reports whether 10:04:59 is a time of the run, or a length that fits in it.
func (c Clock) showsTime(text string) bool {
	fields := numbersIn(text)
	shown := time.Duration(fields[0])*time.Hour + time.Duration(fields[1])*time.Minute + time.Duration(fields[2])*time.Second
	return shown <= c.Longest || c.passes(shown, slack)
}

// passes reports whether a dial of twelve hours, local or UTC, showed this during the run.
func (c Clock) passes(shown, precision time.Duration) bool {
	const dial = 12 * time.Hour
	for _, start := range []time.Time{c.Start, c.Start.UTC()} {
		hour, minute, second := start.Clock()
		began := time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + time.Duration(second)*time.Second
		if (shown-began+precision+2*dial)%dial <= c.Longest+precision+slack {
			return true
		}
	}
	return false
}

// markMinute marks 10:04, which is three tokens because it may be two results.
func (c Clock) markMinute(tokens []token) {
	if len(tokens) < 3 || tokens[1].text != ":" || len(tokens[0].text) > 2 || len(tokens[2].text) != 2 || tokens[2].space != "" {
		return
	}
	shown, err := time.ParseDuration(tokens[0].text + "h" + tokens[2].text + "m")
	if err == nil && c.passes(shown, time.Minute) {
		tokens[0].varies, tokens[2].varies = true, true
	}
}

// days are the dates that the run had in some time zone.
func (c Clock) days() [3]time.Time {
	const westmost, eastmost = -12 * time.Hour, 14 * time.Hour
	start := c.Start.UTC()
	return [...]time.Time{start.Add(westmost), start, start.Add(c.Longest + eastmost)}
}

func (c Clock) showsDate(text string) bool {
	fields := numbersIn(text)
	shown := [3]int(fields)
	for _, day := range c.days() {
		y, m, d := day.Year(), int(day.Month()), day.Day()
		if shown == [3]int{y, m, d} || shown == [3]int{d, m, y} || shown == [3]int{m, d, y} {
			return true
		}
	}
	return false
}

// showsStamp recognises Unix time, in seconds or finer, and a date such as 20240131.
func (c Clock) showsStamp(text string) bool {
	const dateDigits, unixDigits = 8, 10
	digits := skip(text, 0, isDigit)
	if digits >= unixDigits && (digits-unixDigits)%3 == 0 {
		seconds, _ := strconv.ParseInt(text[:unixDigits], 10, 64)
		since := time.Unix(seconds, 0).Sub(c.Start)
		return -slack <= since && since <= c.Longest+slack
	}
	if digits < dateDigits || digits%2 != 0 || !strings.HasPrefix(text, "20") {
		return false
	}
	return c.showsDate(text[:4] + "-" + text[4:6] + "-" + text[6:8])
}

// markSpeltDate marks a date such as "Sat Jan 31 10:04:59 UTC 2026", if the token at
// is the name of the run's month, and the day is the run's too.
func (c Clock) markSpeltDate(tokens []token, at int) {
	const months = "JanFebMarAprMayJunJulAugSepOctNovDec"
	name := tokens[at].text
	if len(name) < 3 || name[0] > 'S' || !strings.Contains(months, name[:3]) {
		return
	}
	for _, day := range c.days() {
		if !strings.HasPrefix(day.Month().String(), name) {
			continue
		}
		zone, _ := c.Start.Zone()
		ofMonth := []string{day.Format("2"), day.Format("02")}
		parts := append(strings.Fields(day.Format("Mon Monday 2006 UTC GMT , - / ")+zone), ofMonth...)
		belongs := func(t token) bool { return t.kind == timeOfDay || slices.Contains(parts, t.text) }
		from, to := at, at+1
		for from > 0 && belongs(tokens[from-1]) {
			from--
		}
		for to < len(tokens) && belongs(tokens[to]) {
			to++
		}
		if slices.ContainsFunc(tokens[from:to], func(t token) bool { return slices.Contains(ofMonth, t.text) }) {
			for i := from; i < to; i++ {
				tokens[i].varies = tokens[i].kind != punctuation
			}
		}
	}
}

// numbersIn returns the first three runs of digits in a date or a time.
func numbersIn(text string) []int {
	numbers := make([]int, 3)
	at := 0
	for i := range numbers {
		at = skip(text, at, func(c byte) bool { return !isDigit(c) })
		end := skip(text, at, isDigit)
		numbers[i], _ = strconv.Atoi(text[at:end])
		at = end
	}
	return numbers
}
