package report

import (
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/verdict"
)

func TestADiagnosisKeepsUsersTextAsText(t *testing.T) {
	var page strings.Builder
	_ = Diagnosis(diagnose.Diagnosis{
		Judgement: verdict.Judgement{Verdict: verdict.JITBug, Reason: "It follows A::<init>."},
		Signature: "fail", Methods: []string{"List`1:Add"}, Actual: "```\n# wrong\x1b", CuresTried: true,
		Cures: []isolate.Cure{{Mode: "a|b", Blunt: true, Command: "app"}},
	}).WriteMarkdown(&page)
	for _, want := range []string{`A::\<init\>`, "`` List`1:Add ``", "````text\n```\n# wrong\\x1b\n````", "| `a\\|b` |", noPassNamed} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("no %q in:\n%s", want, &page)
		}
	}
}

func TestADiagnosisClaimsOnlyTheExperimentsThatItMade(t *testing.T) {
	for name, d := range map[string]diagnose.Diagnosis{
		"no cures":     {Judgement: verdict.Judgement{Verdict: verdict.JITBug}},
		"no reference": {Judgement: verdict.Judgement{Verdict: verdict.Unknown}, CuresTried: true},
		"a trigger":    {Judgement: verdict.Judgement{Verdict: verdict.JITBug}, CuresTried: true, Trigger: []selection.Pair{{Mode: "fold", Method: "f"}}},
	} {
		d.Experiments = []lab.Tried{{What: "without the trigger", Tally: minimize.Tally{Failures: 1, Trials: 7}}}
		var issue strings.Builder
		_ = Diagnosis(d).WriteMarkdown(&issue)
		for _, got := range []string{asText(Diagnosis(d)), issue.String(), html(t, Diagnosed.View, NewDiagnosed(nil, []diagnose.Diagnosis{d}))} {
			if !strings.Contains(got, "1 of 7 runs failed without the trigger") || strings.Contains(got, noPassNamed) || strings.Contains(got, "instruction set") {
				t.Errorf("%s:\n%s", name, got)
			}
		}
	}
}
