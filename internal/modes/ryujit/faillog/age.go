package faillog

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

// The versions of .NET whose modes differ. LastEnumXor stands for all earlier
// ones too, and Newest for all later ones.
const (
	LastEnumXor = 7
	Newest      = 11
)

// lastEnumXorBuild is the date of CI's last builds with enum-xor.
const lastEnumXorBuild = "2023-04-05"

// branched is about when each version, from LastEnumXor on, left the main branch.
// The first and last are the dates of their lists.
var branched = []string{"2023-01-15", "2023-08-15", "2024-08-15", "2025-08-15", "2026-08-15"}

// Age says which JITs can have written a log. With no sign, nothing is known.
type Age struct {
	Old  bool // from before name-xor
	Sign string
	// The JIT is of a version From to To, or lies between two of them. Nearest is
	// the likeliest. All are 0 where only the scheme is known.
	From, To, Nearest int
}

// sign is a version or a date, and the words of the log that gave it.
type sign[Value any] struct {
	value Value
	words string
}

// ageSigns is the last sign of each kind.
type ageSigns struct {
	branch, version sign[int]
	mention         sign[int] // a version in a sentence, which may be about another JIT
	build, day      sign[string]
	used            bool // by a failure, so that the next leg or build starts afresh
}

var (
	branchSign  = regexp.MustCompile(`^release[/-](\d\d?)\.?0\b`)
	legSign     = regexp.MustCompile(`^(?i:net(\d\d?)\.0-(?:windows|linux|osx))-`)
	runtimeSign = regexp.MustCompile(`^NETCore\.App[/\\ ](\d\d?)\.0\.\d+`)
	mentionSign = regexp.MustCompile(`^NET (?:Core |SDK |Runtime )?(\d\d?)\b`)
	comparison  = regexp.MustCompile(`(?i)\b(?:since|from|than|until|before|after|(?:worked|works|fine|passed|passes) \w+) \.$`)
	buildSign   = regexp.MustCompile(`^(20[123]\d[01]\d[0-3]\d)\.\d\d?\b`)
	// testStart is how the libraries' tests print the date, on Windows and elsewhere.
	testStart = regexp.MustCompile(`^start \w{3} (\d\d/\d\d/\d{4})|^start \w{3} (\w{3} +\d\d?) [\d:]+ \w+ (\d{4})`)
)

// note reads text that starts at a word, and reports whether it told anything new.
func (s *ageSigns) note(lead, text string) bool {
	text = text[:min(len(text), 48)]
	before := *s
	switch {
	case text[0] == '2':
		s.noteDate(text)
	case strings.HasPrefix(text, "start "):
		s.noteStart(text)
	case strings.HasPrefix(text, "release"):
		s.noteVersion(&s.branch, "the branch ", branchSign.FindStringSubmatch(text))
	case strings.HasPrefix(text, "NET") && strings.HasSuffix(lead, "."):
		s.noteVersion(&s.version, "the version Microsoft.", runtimeSign.FindStringSubmatch(text))
		if !s.used && !comparison.MatchString(lead[max(0, len(lead)-maxLead):]) {
			s.noteVersion(&s.mention, "the mention of .", mentionSign.FindStringSubmatch(text))
		}
	case hasPrefixFold(text, "net"):
		s.noteVersion(&s.version, "the leg ", legSign.FindStringSubmatch(strings.ToLower(text)))
	}
	return *s != before
}

func (s *ageSigns) startAfresh() {
	if s.used {
		*s = ageSigns{}
	}
}

func (s *ageSigns) noteVersion(kind *sign[int], label string, match []string) {
	if match == nil {
		return
	}
	s.startAfresh()
	version, _ := strconv.Atoi(match[1])
	*kind = sign[int]{min(max(version, LastEnumXor), Newest), label + strings.TrimSuffix(match[0], "-")}
}

func (s *ageSigns) noteDate(text string) {
	if len(text) >= len(time.DateOnly) && text[4] == '-' {
		if day := text[:len(time.DateOnly)]; day != s.day.value {
			s.noteDay(time.DateOnly, day)
		}
		return
	}
	if match := buildSign.FindStringSubmatch(text); match != nil {
		if day, err := time.Parse("20060102", match[1]); err == nil {
			s.startAfresh()
			s.build = sign[string]{day.Format(time.DateOnly), "the build of " + match[1]}
		}
	}
}

func (s *ageSigns) noteStart(text string) {
	if match := testStart.FindStringSubmatch(text); match != nil {
		s.noteDay("01/02/2006", match[1])
		s.noteDay("Jan _2 2006", match[2]+" "+match[3])
	}
}

func (s *ageSigns) noteDay(layout, text string) {
	const firstRyuJIT = 2014
	if day, err := time.Parse(layout, text); err == nil && day.Year() >= firstRyuJIT {
		s.day = sign[string]{day.Format(time.DateOnly), "the date " + day.Format(time.DateOnly)}
	}
}

// age weighs the signs. A release branch is exact. A version is, unless the date
// shows that it was still being made. A date alone is taken as the main branch's.
func (s ageSigns) age(settings ryujit.Settings) Age {
	byPrefix, date := ageOfPrefix(settings), s.build
	// Any text may hold a date, so one that is not a build's does not overrule COMPlus_.
	if date.value == "" && !byPrefix.Old {
		date = s.day
	}
	byDate := ageOfDate(date)
	switch version := s.version.value; {
	case s.branch.value != 0:
		return exactly(s.branch)
	case version == LastEnumXor:
		return exactly(s.version)
	case date.value != "" && (version == 0 || version == byDate.To || version == LastEnumXor+1 && byDate.Old):
		return byDate
	case version == 0 && s.mention.value != 0 && (byPrefix.Sign == "" || byPrefix.Old == (s.mention.value == LastEnumXor)):
		return exactly(s.mention)
	case version == 0 || version == LastEnumXor+1 && byPrefix.Old && date.value == "":
		return byPrefix // .NET 8 had both schemes while it was being made
	}
	return exactly(s.version)
}

func exactly(version sign[int]) Age {
	return Age{version.value == LastEnumXor, version.words, version.value, version.value, version.value}
}

func ageOfDate(date sign[string]) Age {
	if date.value <= lastEnumXorBuild {
		return exactly(sign[int]{LastEnumXor, date.words})
	}
	next, _ := slices.BinarySearch(branched, date.value)
	if next == len(branched) {
		return exactly(sign[int]{Newest, date.words})
	}
	age := Age{Sign: date.words, From: LastEnumXor + next - 1, To: LastEnumXor + next, Nearest: LastEnumXor + next}
	if age.From > LastEnumXor && timeBetween(branched[next-1], date.value) < timeBetween(date.value, branched[next]) {
		age.Nearest = age.From
	}
	return age
}

func timeBetween(first, last string) time.Duration {
	from, _ := time.Parse(time.DateOnly, first)
	to, _ := time.Parse(time.DateOnly, last)
	return to.Sub(from)
}

// ageOfPrefix goes by CI's change of prefix, a few months before name-xor.
func ageOfPrefix(settings ryujit.Settings) Age {
	for _, prefix := range []struct {
		origin ryujit.Origin
		name   string
	}{{ryujit.DOTNET, "DOTNET_"}, {ryujit.COMPlus, "COMPlus_"}} {
		if slices.ContainsFunc(settings, func(s ryujit.Setting) bool { return s.Origin == prefix.origin }) {
			return Age{Old: prefix.origin == ryujit.COMPlus, Sign: fmt.Sprintf("the %s prefix", prefix.name)}
		}
	}
	return Age{}
}
