// Package diagnose takes a suspect program to a report that its runtime's
// developers can act on. It answers five questions in turn, and any of them may
// be the last, if a budget ends:
//
//  1. Is it the JIT? The failure must follow a compiler, and not be something
//     that a correct runtime is free to change.
//  2. Which compilation?
//  3. Which optimisation?
//  4. Which versions?
//  5. What can be done until it is fixed, and at what cost?
//
// The searches are those of package isolate, the verdict is that of package verdict,
// a first failure may come from package sweep, and the cost is measured by package measure.
package diagnose

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/isolate"
	"github.com/jitstress/jitstress/internal/job/shrink"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/lab/minimize"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/store/format"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/verdict"
)

// Kind names the job in its journal.
const Kind = "diagnose"

// The files of a diagnosis's folder.
const (
	FileName   = "diagnosis.json"
	ReportName = "report.md"
)

const (
	mostFileSize = 64 << 20
	// deepestFolder is how far under a campaign's folder a diagnosis is looked for.
	deepestFolder = 4
)

// A Failure is one of several that a program had.
type Failure struct {
	Signature string `json:"signature"`
	TestCase  string `json:"test_case,omitempty"`
	verdict.Judgement
	// Repro is set for a failure that is left for another diagnosis.
	Repro string `json:"repro,omitempty"`
}

// Diagnosis is all that was found.
type Diagnosis struct {
	verdict.Judgement
	Signature string `json:"signature,omitempty"`
	TestCase  string `json:"test_case,omitempty"`
	// Tests are those that the failure was narrowed to.
	Tests []string `json:"tests,omitempty"`
	// Failures has a verdict for each failure, if there were several.
	Failures []Failure `json:"failures,omitempty"`

	// Methods are the faulty compilations, at these Tiers, and Inlined the methods that they need.
	Methods []string `json:"methods"`
	Tiers   []string `json:"tiers,omitempty"`
	Inlined []string `json:"inlined"`
	// Suspects are guesses at the faulty method, where no experiment can name one.
	Suspects []string `json:"suspects,omitempty"`
	// MethodBasis says how the methods were found, and how sure that is.
	MethodBasis string `json:"method_basis,omitempty"`
	// Trigger is the stress that the failure needs, and Settings spell its process-wide part.
	Trigger  []selection.Pair `json:"trigger"`
	Settings []string         `json:"settings,omitempty"`
	Cures    []isolate.Cure   `json:"cures"`
	// CuresTried says that every switch was tried, so that none but the cures names the optimisation.
	CuresTried bool        `json:"cures_tried,omitempty"`
	Versions   []Version   `json:"versions"`
	Workaround *Workaround `json:"workaround,omitempty"`

	// Program is the command as it was given, and Command one that fails with no help from jitstress.
	Program  string         `json:"program"`
	Command  string         `json:"command,omitempty"`
	Expected string         `json:"expected,omitempty"`
	Actual   string         `json:"actual,omitempty"`
	Rate     minimize.Tally `json:"rate"`
	Host     Host           `json:"host"`
	// Experiments lists what the verdict rests on.
	Experiments []lab.Tried `json:"experiments,omitempty"`
	// Reproducer is the program, shrunk from its sources.
	Reproducer *shrink.Result `json:"reproducer,omitempty"`
	// Evidence names the files beside the report.
	Evidence []Evidence `json:"evidence,omitempty"`
	Notes    []string   `json:"notes,omitempty"`
	// Stopped says why the job ended before it had every answer.
	Stopped string `json:"stopped,omitempty"`

	Repro  string `json:"repro"`
	Report string `json:"report"`
	// Count is the number of runs, wherever they came from.
	Count int `json:"runs"`
	store.Runs
}

// Evidence is a file, named from the diagnosis's folder.
type Evidence struct {
	Path string `json:"path"`
	What string `json:"what"`
}

func newDiagnosis(dir string) Diagnosis {
	return Diagnosis{
		Methods: []string{}, Inlined: []string{}, Trigger: []selection.Pair{}, Cures: []isolate.Cure{}, Versions: []Version{},
		Report: filepath.Join(dir, ReportName),
	}
}

// Specific returns the cures that point at an optimisation.
func (d Diagnosis) Specific() []isolate.Cure {
	return isolate.Specific(d.Cures)
}

// storedDiagnosis is the file in a diagnosis's folder.
type storedDiagnosis struct {
	Version int `json:"jitstress_diagnosis"`
	Diagnosis
}

// Write stores the diagnosis in its folder.
func (d Diagnosis) Write(dir string) error {
	return textfile.WriteReport(filepath.Join(dir, FileName), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(storedDiagnosis{format.Diagnosis.Version, d})
	})
}

// FindAll reads the diagnoses in and under some folders, but for those that a restart set aside.
func FindAll(dirs []string) ([]Diagnosis, error) {
	var paths []string
	for _, dir := range dirs {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
			switch {
			case entry == nil: // the path is no folder
			case entry.IsDir() && (strings.Count(name, "/") >= deepestFolder || strings.HasPrefix(entry.Name(), "earlier-")):
				return fs.SkipDir
			case entry.Name() == FileName && !slices.Contains(paths, filepath.Join(dir, name)):
				paths = append(paths, filepath.Join(dir, name))
			}
			return nil
		})
	}
	var all []Diagnosis
	for _, path := range paths {
		text, err := textfile.Read(path, mostFileSize)
		if err != nil {
			return nil, err
		}
		d, err := parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		// The folder may have moved.
		d.Report = filepath.Join(filepath.Dir(path), ReportName)
		all = append(all, d)
	}
	return all, nil
}

func parse(text []byte) (Diagnosis, error) {
	stored := storedDiagnosis{Diagnosis: newDiagnosis("")}
	err := json.Unmarshal(text, &stored)
	if err == nil && stored.Verdict == "" {
		err = errors.New("it has no verdict")
	}
	switch {
	case stored.Version > format.Diagnosis.Version:
		return Diagnosis{}, format.Diagnosis.Check(stored.Version)
	case err != nil:
		return Diagnosis{}, fmt.Errorf("it is damaged (%w); diagnose writes it again", err)
	}
	return stored.Diagnosis, nil
}
