package report

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/job/reduce"
)

func TestADiagnosisKeepsUsersTextAsText(t *testing.T) {
	var page strings.Builder
	WriteDiagnosisMarkdown(&page, diagnose.Diagnosis{
		Judgement: diagnose.Judgement{Verdict: diagnose.JITBug, Reason: "It follows A::<init>."},
		Signature: "fail", Methods: []string{"List`1:Add"}, Actual: "```\n# wrong\x1b", CuresTried: true,
		Cures: []reduce.Cure{{Mode: "a|b", Blunt: true, Command: "app"}},
	})
	for _, want := range []string{`A::\<init\>`, "`` List`1:Add ``", "````text\n```\n# wrong\\x1b\n````", "| `a\\|b` |", noPassNamed} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("no %q in:\n%s", want, &page)
		}
	}
}
