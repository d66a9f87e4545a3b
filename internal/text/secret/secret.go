// Package secret keeps passwords and tokens out of what jitstress prints.
//
// A variable that the user gave a command is shown as NAME="$NAME", unless it
// configures the runtime. A credential in an argument is known by its form, and
// shown as REDACTED. [Mask] finds both however they are quoted or escaped. Files
// that a rerun needs keep the real values, and are private.
//
// What is remembered belongs to the process, as its environment does: a report
// must not depend on having been handed the right list.
package secret

import (
	"cmp"
	"encoding/json"
	"html"
	"io"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jitstress/jitstress/internal/text/shell"
)

// Placeholder stands for a secret. It needs no escaping in any format.
const Placeholder = "REDACTED"

var known struct {
	sync.Mutex
	// findings gives a variable's number among the values that its name has had, from 1.
	findings map[finding]int
	values   map[string]int
	// replacers are made when needed, one for each way to write a quote.
	replacers map[string]*strings.Replacer
}

func remember(found []finding) {
	known.Lock()
	defer known.Unlock()
	if known.findings == nil {
		known.findings, known.values = map[finding]int{}, map[string]int{}
	}
	for _, f := range found {
		if known.findings[f] == 0 {
			known.values[f.variable]++
			known.findings[f], known.replacers = known.values[f.variable], nil
		}
	}
}

// Remember notes the credentials in some arguments or NAME=value settings.
func Remember(words []string) { remember(credentials(words)) }

// Hide is Remember for a command that the user gave, and also notes its variables.
func Hide(env, args []string) {
	remember(slices.Concat(credentials(env), credentials(args), variables(env, true), variables(args, false)))
}

// HideStored is Hide for every command in a stored plan.
func HideStored(plan json.RawMessage) {
	var visit func(key string, value any)
	visit = func(key string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				visit(key, value[key])
			}
		case []any:
			var words []string
			for _, inner := range value {
				if word, ok := inner.(string); ok {
					words = append(words, word)
				} else {
					visit(key, inner)
				}
			}
			switch key {
			case "env":
				Hide(words, nil)
			case "args":
				Hide(nil, words)
			}
		case string:
			if strings.Contains(value, " ") {
				Hide(nil, []string{value})
			}
		}
	}
	var decoded any
	_ = json.Unmarshal(plan, &decoded) // whoever reads the plan reports its damage
	visit("", decoded)
}

// forms maps each way in which a command may show a secret to what is shown in
// its place. A value that could be an ordinary word, number or path, such as
// "pass", is recognised only after its name.
func (f finding) forms() map[string]string {
	const shortest, shortestWord = 6, 12
	forms := map[string]string{}
	_, notNumber := strconv.ParseFloat(f.value, 64)
	_, notPath := os.Stat(f.value)
	isWord := strings.Trim(strings.ToLower(f.value), "abcdefghijklmnopqrstuvwxyz_") == "" && len(f.value) < shortestWord
	if len(f.value) >= shortest && !isWord && notNumber != nil && notPath != nil {
		forms[f.value], forms[url.QueryEscape(f.value)] = Placeholder, Placeholder
	}
	if f.variable != "" {
		for _, form := range []string{f.lead + f.value, f.lead + `"` + f.value + `"`, f.lead + "'" + inSingleQuotes(f.value) + "'", shell.Quote(f.lead + f.value)} {
			forms[form] = f.lead + quote + "$" + f.variable + quote
		}
		return forms
	}
	for _, opening := range []string{"", `"`, "'"} {
		forms[f.lead+opening+f.value] = f.lead + opening + Placeholder
	}
	forms[f.lead+"'"+inSingleQuotes(f.value)] = f.lead + "'" + Placeholder
	return forms
}

// quote stands for a double quote until the format of the text is known.
const quote = "\ue000"

var (
	// A command is quoted for a shell or a target's JSON, and then escaped for a report.
	quotings = []func(string) string{verbatim, inSingleQuotes, inJSON}
	escapes  = []func(string) string{
		verbatim, inJSON, inPlainJSON, html.EscapeString, inPage, inXML, inMarkdown,
		strings.NewReplacer(`"`, `""`).Replace, strings.NewReplacer(" ", "_").Replace,
	}
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&|#~$]")
)

func verbatim(text string) string       { return text }
func inSingleQuotes(text string) string { return strings.ReplaceAll(text, "'", `'\''`) }
func inPage(text string) string         { return strings.ReplaceAll(html.EscapeString(text), "+", "&#43;") }
func inXML(text string) string          { return strings.ReplaceAll(html.EscapeString(text), "\n", "&#xA;") }
func inMarkdown(text string) string     { return markup.ReplaceAllString(text, `\$0`) }

func inJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded[1 : len(encoded)-1])
}

var plainJSON = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

func inPlainJSON(text string) string { return plainJSON.Replace(inJSON(text)) }

// replacer masks all that is remembered in one pass, the longest spelling first.
// It is nil if nothing is.
func replacer(doubleQuote string) *strings.Replacer {
	known.Lock()
	defer known.Unlock()
	if made := known.replacers[doubleQuote]; made != nil || len(known.findings) == 0 {
		return made
	}
	shown := map[string]string{}
	// Variables come first, so that one with a password's name is shown by its name too.
	for _, f := range slices.SortedFunc(maps.Keys(known.findings), func(a, b finding) int { return cmp.Compare(b.variable, a.variable) }) {
		// The two sides of a comparison must not look the same.
		if number := known.findings[f]; f.variable != "" && number > 1 {
			f.variable += "_" + strconv.Itoa(number)
		}
		for form, masked := range f.forms() {
			for _, quoting := range quotings {
				for _, escape := range escapes {
					spelling := escape(quoting(form))
					shown[spelling] = cmp.Or(shown[spelling], strings.ReplaceAll(escape(quoting(masked)), quote, doubleQuote))
				}
			}
		}
	}
	var pairs []string
	for _, spelling := range slices.SortedFunc(maps.Keys(shown), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, spelling, shown[spelling])
	}
	if known.replacers == nil {
		known.replacers = map[string]*strings.Replacer{}
	}
	known.replacers[doubleQuote] = strings.NewReplacer(pairs...)
	return known.replacers[doubleQuote]
}

// doubleQuoteIn tells a document's format by its start.
func doubleQuoteIn(text string) string {
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, "{"):
		return `\"`
	case strings.HasPrefix(text, "<"):
		return "&#34;"
	case strings.HasPrefix(text, "benchmark,"):
		return `""`
	}
	return `"`
}

// Mask replaces the secrets in plain text, or in a whole document of JSON, HTML, XML, CSV or Markdown.
func Mask(text string) string {
	if remembered := replacer(doubleQuoteIn(text)); remembered != nil {
		text = remembered.Replace(text)
	}
	var masked strings.Builder
	masked.Grow(len(text))
	for line := range strings.Lines(text) {
		var found [][3]int
		if lower := strings.ToLower(line); slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
			found = spans(inText, line)
		}
		slices.SortFunc(found, func(a, b [3]int) int { return a[1] - b[1] })
		done := 0
		for _, span := range found {
			if span[1] >= done {
				masked.WriteString(line[done:span[1]] + Placeholder)
			}
			done = max(done, span[2])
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

// betweenArguments is what JSON puts between a flag and its value.
var betweenArguments = regexp.MustCompile(`",\s*"`)

// In reports whether a text holds a secret that has been remembered.
func In(text string) bool {
	remembered := replacer(`"`)
	if remembered == nil {
		return false
	}
	text = betweenArguments.ReplaceAllString(text, " ")
	return remembered.Replace(text) != text
}
