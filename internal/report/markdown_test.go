package report

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/job/measure"
	"github.com/jitstress/jitstress/internal/metrics/stats"
)

func TestMarkdownKeepsUsersTextAsText(t *testing.T) {
	var page strings.Builder
	_ = Comparison(measure.Comparison{Results: []measure.Result{{
		Name:       "a|b\n# c",
		Difference: measure.Difference{Verdict: stats.Slower},
		Warnings:   []string{"<img src=x> [link](y) *z*"},
		Methods:    []measure.MethodChange{{Method: "List`1:<init>"}},
		Reproduce:  "echo '\n```\n'",
	}}}).WriteMarkdown(&page)
	for _, want := range []string{
		"`a|b\\n# c`",
		`\<img src=x\> \[link\](y) \*z\*`,
		"| `` List`1:<init> `` |",
		"````sh\necho '\n```\n'\n````\n",
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("%s\nlacks %s", &page, want)
		}
	}
}
