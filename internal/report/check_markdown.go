package report

import (
	"fmt"
	"io"
	"strings"
)

// WriteMarkdown writes a summary for a pull request.
func (c Check) WriteMarkdown(w io.Writer) {
	fmt.Fprintf(w, "### %s\n\n%s.\n", c.verdict(markdownCode), c.subject(markdownCode))
	for _, remark := range c.remarks(markdownCode) {
		fmt.Fprintf(w, "\n%s\n", remark)
	}
	for _, change := range c.CodeChanged {
		hunks := strings.Join(change.Diff, "\n")
		fence := backticksAround(hunks, 3)
		fmt.Fprintf(w, "\nThe JIT's %s changed:\n\n%sdiff\n%s\n%[2]s\n", markdownCode(change.Name), fence, hunks)
	}
	var examples strings.Builder
	for i, row := range c.rows(markdownCodeInCell) {
		if i == 0 {
			fmt.Fprint(w, "\n| Mode | Gained | Lost | Cause |\n| --- | ---: | ---: | --- |\n")
		}
		fmt.Fprintf(w, "| %s | %d | %d | %s |\n", markdownCodeInCell(row.Name), row.Gained, row.Lost, row.why)
		for _, example := range row.examples() {
			fmt.Fprintf(&examples, "- %s %s %s\n", markdownCode(example[0]), example[1], markdownCode(example[2]))
		}
	}
	if examples.Len() > 0 {
		fmt.Fprintf(w, "\n<details><summary>Examples</summary>\n\n%s\n</details>\n", &examples)
	}
	if c.outdated() {
		fmt.Fprintf(w, "\nIf that is meant, run %s and commit the lock.\n", markdownCode(c.Accept))
	}
}
