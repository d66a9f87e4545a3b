package cli

import (
	"cmp"
	"io"
	"slices"

	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/job/sweep"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/store"
)

// sweepsAmong drops the folders of diagnoses.
func sweepsAmong(dirs []string) []string {
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		if kind, err := store.Kind(dir); err == nil {
			return kind == diagnose.Kind
		}
		found, _ := diagnose.FindAll([]string{dir})
		return len(found) > 0
	})
}

// reportDiagnoses is report on folders that hold diagnoses, and perhaps a sweep.
func (a *app) reportDiagnoses(diagnoses []diagnose.Diagnosis, dirs []string, files *sweepFiles) error {
	var swept *sweep.Summary
	dirs = sweepsAmong(dirs)
	if len(dirs) > 0 {
		summary, err := sweep.Summarize(dirs)
		if err != nil {
			return err
		}
		swept = &summary
	}
	result := report.NewDiagnosed(swept, diagnoses)
	junit := func(w io.Writer) error { return report.WriteJUnit(w, result.Summary) }
	return cmp.Or(a.deliver(result, result.View(), junit, files), gate(result.New(), result.Missing))
}
