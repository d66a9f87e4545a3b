package report

import (
	"regexp"
	"strings"
)

var (
	markdownMarkup = regexp.MustCompile("[\\\\`*_\\[\\]<>&|#~$]")
	backtickRun    = regexp.MustCompile("`+")
)

// markdownText keeps a sentence that quotes users' text from being markup.
func markdownText(text string) string {
	return markdownMarkup.ReplaceAllString(Plain(text), `\$0`)
}

// markdownCode makes a code span, in which List`1 and <init> stay as they are.
func markdownCode(text string) string {
	text = Plain(text)
	if ticks := backticksAround(text, 1); len(ticks) > 1 {
		return ticks + " " + text + " " + ticks
	}
	return "`" + text + "`"
}

// markdownCodeInCell also escapes the bar, which ends a cell even inside a span.
func markdownCodeInCell(text string) string {
	return strings.ReplaceAll(markdownCode(text), "|", `\|`)
}

// backticksAround returns a run of backticks that the text cannot close.
func backticksAround(text string, least int) string {
	for _, run := range backtickRun.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
