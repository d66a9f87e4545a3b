// Package secret keeps passwords and tokens out of what jitstress prints.
//
// Mask hides what looks like one, and every value that Remember has found in a
// command, however that value is quoted or escaped. Files that a rerun needs keep
// the real values, and are private.
//
// What is remembered belongs to the process, as its environment does: a report
// must not depend on having been handed the right list.
package secret

import (
	"cmp"
	"encoding/json"
	"html"
	"io"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Placeholder stands for a secret. It needs no escaping in any format.
const Placeholder = "REDACTED"

var known struct {
	sync.Mutex
	spellings []finding // the longest first
}

// Remember notes the secrets in a command's arguments or NAME=value settings.
func Remember(words []string) {
	found := inWords(words)
	known.Lock()
	defer known.Unlock()
	all := slices.Clone(known.spellings)
	for _, f := range found {
		all = append(all, f.spellings()...)
	}
	slices.SortFunc(all, func(a, b finding) int {
		return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.value, b.value), cmp.Compare(a.lead, b.lead))
	})
	known.spellings = slices.Compact(all)
}

// RememberLine is Remember for a shell line, such as the command of a stored campaign.
func RememberLine(line string) { Remember(splitWords(line)) }

// spellings lists the ways in which a secret may be written. One that could be an
// ordinary word or number, such as "pass", is recognised only after its name.
func (f finding) spellings() (all []finding) {
	const shortest, shortestWord = 6, 12
	_, notNumber := strconv.ParseFloat(f.value, 64)
	isWord := strings.Trim(strings.ToLower(f.value), "abcdefghijklmnopqrstuvwxyz_") == "" && len(f.value) < shortestWord
	leads := []string{""}
	if len(f.value) < shortest || isWord || notNumber == nil || isPath(f.value) {
		leads = []string{f.lead, f.lead + `"`, f.lead + "'"}
	}
	for _, lead := range leads {
		for _, inner := range []func(string) string{verbatim, inSingleQuotes, inJSON, url.QueryEscape} {
			for _, outer := range []func(string) string{verbatim, inJSON, inPlainJSON, html.EscapeString, inPage, inXML} {
				all = append(all, finding{outer(lead), outer(inner(f.value))})
			}
		}
	}
	return all
}

func isPath(value string) bool {
	_, err := os.Stat(value)
	return err == nil
}

func verbatim(text string) string       { return text }
func inSingleQuotes(text string) string { return strings.ReplaceAll(text, "'", `'\''`) }
func inPage(text string) string         { return strings.ReplaceAll(html.EscapeString(text), "+", "&#43;") }
func inXML(text string) string          { return strings.ReplaceAll(html.EscapeString(text), "\n", "&#xA;") }

func inJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded[1 : len(encoded)-1])
}

func inPlainJSON(text string) string {
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(inJSON(text))
}

func remembered() []finding {
	known.Lock()
	defer known.Unlock()
	return known.spellings
}

// Mask replaces the secrets in plain text, JSON, HTML, XML or Markdown.
func Mask(text string) string {
	for _, f := range remembered() {
		text = strings.ReplaceAll(text, f.lead+f.value, f.lead+Placeholder)
	}
	var masked strings.Builder
	masked.Grow(len(text))
	for line := range strings.Lines(text) {
		found := spans(line)
		slices.SortFunc(found, func(a, b [2]int) int { return a[0] - b[0] })
		done := 0
		for _, span := range found {
			if span[0] >= done {
				masked.WriteString(line[done:span[0]] + Placeholder)
			}
			done = max(done, span[1])
		}
		masked.WriteString(line[done:])
	}
	return masked.String()
}

// Masking returns a writer that masks each write by itself.
func Masking(w io.Writer) io.Writer { return maskingWriter{w} }

type maskingWriter struct{ io.Writer }

func (w maskingWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.Writer, Mask(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}

// In reports whether a text holds a secret that has been remembered.
func In(text string) bool {
	return slices.ContainsFunc(remembered(), func(f finding) bool { return strings.Contains(text, f.lead+f.value) })
}
