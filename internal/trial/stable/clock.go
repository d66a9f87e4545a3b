package stable

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// slack allows for a clock that is read coarsely, and for a time that is rounded up.
const slack = time.Second

// markReadings marks the tokens that tell a time or a date within the run.
func (c Clock) markReadings(tokens []token) {
	for i := range tokens {
		t := &tokens[i]
		switch t.kind {
		case timeOfDay:
			t.varies = t.varies || c.showsTime(t.text)
		case date:
			day, clock, timed := strings.Cut(strings.Replace(t.text, "T", " ", 1), " ")
			t.varies = c.showsDate(day) && (!timed || c.showsTime(clock))
		case number:
			t.varies = t.varies || c.showsStamp(t.text)
			c.markMinute(tokens[i:])
		case word:
			c.markSpeltDate(tokens, i)
		}
	}
}

// showsTime reports whether 10:04:59 or 10:04 is a time of the run.
func (c Clock) showsTime(text string) bool {
	fields := numbersIn(text)
	shown := time.Duration(fields[0])*time.Hour + time.Duration(fields[1])*time.Minute
	if byteAt(text, strings.IndexByte(text, ':')+3) != ':' {
		return c.passes(shown, time.Minute)
	}
	return c.passes(shown+time.Duration(fields[2])*time.Second, slack)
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
	if isDigit(tokens[2].text[0]) && c.showsTime(tokens[0].text+":"+tokens[2].text) {
		tokens[0].varies, tokens[2].varies = true, true
	}
}

// days are the run's start and end, in local time and UTC.
func (c Clock) days() [4]time.Time {
	end := c.Start.Add(c.Longest)
	return [...]time.Time{c.Start, end, c.Start.UTC(), end.UTC()}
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
		belongs := func(t token) bool {
			return t.kind == timeOfDay && c.showsTime(t.text) || slices.Contains(parts, t.text)
		}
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
