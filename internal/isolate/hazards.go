package isolate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/lab"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
)

// UsesName is the file that holds what was read from the faulty methods' code.
const UsesName = "uses.json"

// mostInspected bounds the program's own methods that are read where none is known to be faulty.
const mostInspected = 30

// A reading is what some methods and their callees use, and what the rest of their classes do.
type reading struct {
	Own, Near []engine.Use
	// Problem says why the code could not be read.
	Problem string `json:",omitempty"`
}

// Hazards returns what the code of some methods does that lets a correct compiler change their
// results. With no methods it reads the program's own, if those are few. If they are to cast doubt
// on the JIT, a hazard that has a guard counts only if the failure goes with that, and then comes first.
func (s *Search) Hazards(ctx context.Context, c lab.Case, methods []string, doubting bool) (found []engine.Advice, notes []string, err error) {
	inspector, inspects := s.Subject.Harness.Runtime.(engine.Inspector)
	if !inspects || c.Failure.InCompiler() {
		return nil, nil, nil
	}
	s.Stage = "the faulty method's own code"
	code, err := s.read(ctx, inspector, c, methods)
	if code.Problem != "" {
		notes = append(notes, "the program's code was not checked for races or unsafe access: "+code.Problem)
	}
	for _, hazard := range s.Profile.Hazards {
		use, has := code.has(hazard)
		if err != nil || !has || c.Failure.InRuntime() && !hazard.Crashes {
			continue
		}
		hazard.Reason = fmt.Sprintf("%s %s %s. %s", use.Method, use.Kind, use.What, hazard.Reason)
		if !doubting || hazard.Guard == nil || !s.applies(*hazard.Guard) {
			found = append(found, hazard.Advice)
			continue
		}
		var goes bool
		if goes, err = s.KeepsPassing(ctx, c.With(*hazard.Guard).Labelled("with "+hazard.Guard.Name)); goes {
			found = slices.Insert(found, 0, hazard.Advice)
		}
	}
	return found, notes, lab.UnlessRefused(err)
}

// read has the runtime read the code that one run loaded. A file keeps that for a job that resumes.
func (s *Search) read(ctx context.Context, inspector engine.Inspector, c lab.Case, methods []string) (code reading, err error) {
	if c.Failure.Outcome == trial.Timeout {
		c = s.Trusted(c)
	}
	x := s.Listing(c)
	if len(methods) == 0 {
		seen, err := s.Observe(ctx, x)
		if methods = bySuspicion(seen.Methods, seen, s.Subject.Harness.Ownership()).own; len(methods) > mostInspected || err != nil {
			return reading{Problem: "no one method is known to be at fault"}, err
		}
	}
	// A job may read for several failures.
	path, key, readings := filepath.Join(s.Dir, UsesName), lab.ShortDigest(methods), map[string]reading{}
	stored, _ := os.ReadFile(path)
	if json.Unmarshal(stored, &readings) == nil && readings[key].Own != nil {
		code = readings[key]
	}
	x.Keeps = UsesName + key
	x.Inspect = func(runDir string) error {
		uses, err := inspector.Uses(ctx, methods, runDir)
		if code = readingOf(uses, methods); err != nil {
			code.Problem = err.Error()
		}
		readings[key] = code
		return cmp.Or(ctx.Err(), textfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(readings) }))
	}
	_, err = s.Try(ctx, x)
	return code, err
}

// readingOf sorts out the uses that bear on some methods. A read counts only if another method writes there.
func readingOf(uses []engine.Use, methods []string) reading {
	own, classes, writers := map[string]bool{}, map[string]bool{}, map[string][]string{}
	for _, use := range uses {
		if slices.Contains(methods, use.Method) {
			own[use.Method], classes[use.Class] = true, true
			own[use.What] = own[use.What] || use.Kind == engine.Calls
		}
		if use.Kind == engine.Writes {
			writers[use.What] = append(writers[use.What], use.Method)
		}
	}
	code := reading{Own: []engine.Use{}}
	for _, use := range uses {
		if use.Kind == engine.Reads {
			at := slices.IndexFunc(writers[use.What], func(writer string) bool { return writer != use.Method })
			if at < 0 {
				continue
			}
			use.What += ", which " + writers[use.What][at] + " writes"
		}
		switch {
		case own[use.Method]:
			code.Own = append(code.Own, use)
		case classes[use.Class]:
			code.Near = append(code.Near, use)
		}
	}
	return code
}

// has reports whether the code has a hazard, and returns the use that shows it best.
func (code reading) has(hazard engine.Hazard) (shown engine.Use, _ bool) {
	find := func(uses []engine.Use, pattern engine.Pattern) bool {
		at := slices.IndexFunc(uses, func(use engine.Use) bool { return pattern.Matches(string(use.Kind) + " " + use.What) })
		if at >= 0 {
			shown = cmp.Or(shown, uses[at])
		}
		return at >= 0
	}
	has := hazard.Own == nil || find(code.Own, *hazard.Own)
	for _, pattern := range hazard.Near {
		has = has && find(slices.Concat(code.Own, code.Near), pattern)
	}
	return shown, has
}
