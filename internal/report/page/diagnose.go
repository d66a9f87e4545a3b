package page

import (
	"io"

	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/report"
)

type diagnosisView struct {
	diagnose.Diagnosis
	Headline, Reproduce string
	Facts               [][]string
}

// Diagnosed writes the page of report for a campaign with diagnoses.
func Diagnosed(w io.Writer, r report.Diagnosed) error {
	first := firstOf(r.Diagnoses, mostSections)
	views := listing[diagnosisView]{More: first.More}
	for _, d := range first.Shown {
		views.Shown = append(views.Shown, diagnosisView{d, report.Headline(d.Verdict), report.Reproduction(d), report.DiagnosisFacts(d)})
	}
	if !r.Swept {
		return render(w, "diagnoses.html", views)
	}
	return sweepPage(w, r.Summary, views)
}
