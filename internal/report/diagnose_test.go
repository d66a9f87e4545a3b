package report

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/verdict"
)

func TestADiagnosisKeepsUsersTextAsText(t *testing.T) {
	var page strings.Builder
	WriteDiagnosisMarkdown(&page, diagnose.Diagnosis{
		Judgement: verdict.Judgement{Verdict: verdict.JITBug, Reason: "It follows A::<init>."},
		Signature: "fail", Methods: []string{"List`1:Add"}, Actual: "```\n# wrong\x1b", CuresTried: true,
		Cures: []isolate.Cure{{Mode: "a|b", Blunt: true, Command: "app"}},
	})
	for _, want := range []string{`A::\<init\>`, "`` List`1:Add ``", "````text\n```\n# wrong\\x1b\n````", "| `a\\|b` |", noPassNamed} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("no %q in:\n%s", want, &page)
		}
	}
}
