package doc

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/jitstress/jitstress/internal/text/secret"
)

// A style travels inside a string, between two of the noncharacters that Unicode
// keeps for a program's own use, so that views can build sentences with fmt.
// Users' text that imitates one gains a style, and is escaped all the same.
const styleStart, styleEnd = "\ufdd0", "\ufdd1"

var (
	styled         = regexp.MustCompile("\ufdd0(code|good|bad) ([^\ufdd0\ufdd1]*)\ufdd1")
	startsAsNumber = regexp.MustCompile(`^([-+]?\d|-?$)`)
)

func inStyle(style, text string) string {
	if text == "" {
		return ""
	}
	return styleStart + style + " " + styled.ReplaceAllString(text, "$2") + styleEnd
}

// Code marks a name, a path or a setting.
func Code(text string) string { return inStyle("code", text) }

// Good marks good news, which a page colours.
func Good(text string) string { return inStyle("good", text) }

// Bad marks bad news.
func Bad(text string) string { return inStyle("bad", text) }

// A span is a run of text in one style, with no control characters.
type span struct{ Style, Text string }

func spans(text string) (all []span) {
	done := 0
	for _, at := range styled.FindAllStringSubmatchIndex(text, -1) {
		all = append(all, span{"", OneLine(text[done:at[0]])}, span{text[at[2]:at[3]], OneLine(text[at[4]:at[5]])})
		done = at[1]
	}
	return append(all, span{"", OneLine(text[done:])})
}

// plain drops the styles.
func plain(text string) string {
	var line strings.Builder
	for _, s := range spans(text) {
		line.WriteString(s.Text)
	}
	return line.String()
}

// OneLine escapes control characters, so that users' text can neither steer a
// terminal nor break a line. It is for messages outside a document.
func OneLine(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// visibleLines masks first, since a secret that has been cut or escaped is not recognised.
func visibleLines(text string) (lines []string) {
	for line := range strings.Lines(strings.ToValidUTF8(secret.Mask(text), "\ufffd")) {
		lines = append(lines, OneLine(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return lines
}

// Few joins the first items, and says how many more there are.
func Few(items []string, separator string, most int) string {
	text := strings.Join(firstOf(items, most), separator)
	if len(items) > most {
		text += " and " + more(len(items)-most)
	}
	return text
}

// Cut returns the first items, and one that says how many more there are.
func Cut(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], "and "+more(len(items)-most))
}

func more(n int) string { return fmt.Sprintf("%d more", n) }

func writeMasked(w io.Writer, whole string) error {
	_, err := io.WriteString(w, secret.Mask(whole))
	return err
}
