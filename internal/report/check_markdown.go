package report

import (
	"fmt"
	"io"
	"strings"
)

// WriteMarkdown writes a summary for a pull request.
func (c Check) WriteMarkdown(w io.Writer) {
	fmt.Fprintf(w, "### %s\n\n%s.\n", c.verdict(codeSpan), c.subject(codeSpan))
	for _, remark := range c.remarks(codeSpan) {
		fmt.Fprintf(w, "\n%s\n", remark)
	}
	var examples strings.Builder
	for i, row := range c.rows(codeSpanInCell) {
		if i == 0 {
			fmt.Fprint(w, "\n| Mode | Gained | Lost | Cause |\n| --- | ---: | ---: | --- |\n")
		}
		fmt.Fprintf(w, "| %s | %d | %d | %s |\n", codeSpanInCell(row.Name), row.Gained, row.Lost, row.why)
		for _, example := range row.examples() {
			fmt.Fprintf(&examples, "- %s %s %s\n", codeSpan(example[0]), example[1], codeSpan(example[2]))
		}
	}
	if examples.Len() > 0 {
		fmt.Fprintf(w, "\n<details><summary>Examples</summary>\n\n%s\n</details>\n", &examples)
	}
	if c.outdated() {
		fmt.Fprintf(w, "\nIf that is meant, run %s and commit the lock.\n", codeSpan(c.Accept))
	}
}

// codeSpan keeps text literal. Its fence outgrows the backticks in names such
// as List`1.
func codeSpan(text string) string {
	text, fence := Plain(text), "`"
	if !strings.Contains(text, fence) {
		return fence + text + fence
	}
	longest := 0
	for _, run := range strings.FieldsFunc(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence = strings.Repeat(fence, longest+1)
	return fence + " " + text + " " + fence
}

// codeSpanInCell also escapes the bar, which ends a cell even inside a span.
func codeSpanInCell(text string) string {
	return strings.ReplaceAll(codeSpan(text), "|", `\|`)
}
