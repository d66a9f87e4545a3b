package report

import (
	"fmt"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/verdict"
)

// Diagnosed is the result of report on a campaign with diagnoses.
type Diagnosed struct {
	sweep.Summary
	Diagnoses []diagnose.Diagnosis `json:"diagnoses"`
	// Swept says that there is a sweep. Otherwise the summary has only the diagnoses' failures.
	Swept bool `json:"-"`
}

// NewDiagnosed joins diagnoses to the summary of a sweep, which may be nil.
func NewDiagnosed(swept *sweep.Summary, diagnoses []diagnose.Diagnosis) Diagnosed {
	summary := sweep.Summary{Failures: []sweep.Failure{}, Unconfirmed: []sweep.Failure{}, Missing: []sweep.Missing{}}
	if swept != nil {
		summary = *swept
	}
	for _, d := range diagnoses {
		switch {
		case d.Verdict == verdict.NoFailure:
		case d.Signature == "":
			summary.Missing = append(summary.Missing, sweep.Missing{Shard: sweep.NoShard, Reason: d.Report + ": no failure was seen, and none was ruled out", Unchecked: true})
		case swept == nil || swept.New() == 0: // otherwise it is likely to be one of the sweep's
			summary.Failures = append(summary.Failures, sweep.Failure{Signature: d.Signature, Repro: d.Repro, Reproduce: reproduction(d)})
		}
	}
	return Diagnosed{summary, diagnoses, swept != nil}
}

// View has the sweep's verdict, each diagnosis, and then the rest of the sweep.
func (r Diagnosed) View() *doc.Doc {
	d := doc.New("report")
	if r.Swept {
		addSweepVerdict(d, r.Summary)
	}
	sections := d.Group().OnPage(mostSections)
	for i, diagnosis := range r.Diagnoses {
		addDiagnosis(sections.Group(), fmt.Sprintf("Diagnosis %d of %d: ", i+1, len(r.Diagnoses)), diagnosis)
	}
	if r.Swept && len(r.Diagnoses) > 0 {
		d.In(doc.HTML).Heading("Sweep")
	}
	if r.Swept {
		addSweepDetails(d, r.Summary)
	}
	return d
}
