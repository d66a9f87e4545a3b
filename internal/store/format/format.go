// Package format has the version of every stored format, and what it takes to read the older ones.
//
// Every release opens what an earlier one stored. A version goes up whenever the last release
// would misread a new file, so that it refuses the file by name instead.
//
// This package imports no working type, and speaks of older forms by their stored names. Most
// changes only add fields, and need nothing here. A baseline is never rewritten, since
// a journal knows its runs by a digest that covers the baseline's stored form.
package format

import (
	"errors"
	"fmt"
)

// A Format is a kind of stored file.
type Format struct {
	Name string
	// Version is the one that is written. All from 1 up to it are read.
	Version int
}

// The formats, with what each version added.
var (
	// 2: pins and the built-in catalogs. 3: what a run loaded, a sweep's single runs and bugs, and new parts of baselines.
	Journal = Format{"journal", 3}
	// 2: baselines with patterns and tests. 3: standard input, a profile, and a folder relative to the file.
	Repro = Format{"repro", 3}
	// 2: a JIT's code and a schedule. 3: the source, every round, level and call site, and what modes do.
	Lock = Format{"lock", 3}
	// 2: schedules. 3: generations, and the place of a mode's arguments.
	Catalog = Format{"catalog", 3}
	// 2: globs.
	TestSuite      = Format{"suite", 2}
	BenchmarkSuite = Format{"suite", 1}
	Profile        = Format{"profile", 1}
	// 2: suspects apart from methods, a verdict's cause, and the experiments.
	Diagnosis = Format{"diagnosis", 2}
	// 2: standard input, where the original writes, and new parts of baselines.
	Question = Format{"question", 2}
	// Output is what --json prints, which compare --files reads back.
	Output = Format{"schema", 1}
)

// ErrNewer is wrapped by the error for a version that this program cannot read.
var ErrNewer = errors.New("needs a newer jitstress")

// Check refuses a newer version. It comes before any other check, since that version may have other keys and types.
func (f Format) Check(version int) error {
	if version > f.Version {
		return fmt.Errorf("%s version %d %w; this one reads version %d", f.Name, version, ErrNewer, f.Version)
	}
	return nil
}
