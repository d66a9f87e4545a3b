package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jitstress/jitstress/internal/catalog"
	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/trial"
)

// subject is an open target with the request that the flags describe. The
// caller must Close it.
type subject struct {
	*harness.Harness
	catalog *catalog.Catalog
	request harness.Request
	skipped []harness.Skipped
}

// openSubject makes a target ready to run, listing its methods if need be.
func (a *app) openSubject(ctx context.Context, f *targetFlags, args []string) (*subject, error) {
	command, err := f.command(args)
	if err != nil {
		return nil, err
	}
	s, err := a.probeSubject(ctx, f, command)
	if err != nil {
		return nil, err
	}
	return s, a.supplyMethods(ctx, f, s)
}

// supplyMethods gives the request the list of methods that it needs, from
// --corpus or from a run. If that fails, it closes the subject.
func (a *app) supplyMethods(ctx context.Context, f *targetFlags, s *subject) (err error) {
	switch {
	case !s.lacksMethods():
	case f.corpus != "":
		s.request.Methods, err = a.readCorpus(f.corpus)
		s.request.Methods = s.catalog.Names.ApplyAll(s.request.Methods)
	default:
		a.note("running the target once to list its methods; --corpus FILE saves this run")
		s.request.Methods, _, err = s.listMethods(ctx, harness.Request{Timeout: s.request.Timeout})
	}
	if err != nil {
		s.Close()
	}
	return err
}

// probeSubject is openSubject without any run of the target.
func (a *app) probeSubject(ctx context.Context, f *targetFlags, command trial.Command) (*subject, error) {
	modes, err := catalogFor(f.modes, command.Runtime)
	if err != nil {
		return nil, err
	}
	stress := trial.Stress{Modes: modes.Modes, Seed: uint64(f.seed), Round: uint64(f.round), Drawn: !f.noStress}
	if stress.Rules, err = trial.ParseRules(modes, f.force, f.forbid); err != nil {
		return nil, err
	}
	request := harness.Request{Stress: stress, Timeout: time.Duration(f.timeout)}
	return a.probeRequest(ctx, command, modes, request)
}

func (a *app) probeRequest(ctx context.Context, command trial.Command, modes *catalog.Catalog, request harness.Request) (*subject, error) {
	opened, err := openHarness(ctx, command)
	if err != nil {
		return nil, err
	}
	s := &subject{Harness: opened, catalog: modes, request: request}
	if s.request.Stress, s.skipped, err = s.Fit(request.Stress); err != nil {
		s.Close()
		return nil, err
	}
	if s.request.Stress.Active() {
		for _, note := range s.Runtime.Info().Notes {
			a.note("%s", note)
		}
	}
	if s.request.Stress.Drawn {
		a.noteSkipped(s.skipped)
	}
	return s, nil
}

func openHarness(ctx context.Context, command trial.Command) (*harness.Harness, error) {
	adapter, err := findAdapter(command.Runtime, command.Args[0])
	if err != nil {
		return nil, err
	}
	return harness.Open(ctx, command, adapter.probe)
}

// catalogFor loads the named catalog, or else the runtime's own. A generic
// target has none.
func catalogFor(source, runtime string) (*catalog.Catalog, error) {
	if source == "" && !slices.Contains(catalog.Builtins(), runtime) {
		return &catalog.Catalog{}, nil
	}
	if source == "" {
		source = runtime
	}
	modes, err := catalog.Load(source)
	if err == nil && modes.Runtime != "" && modes.Runtime != runtime {
		err = fmt.Errorf("--modes %s is for the %s runtime, and this target is %s; if it wraps that runtime, add --runtime %[2]s", source, modes.Runtime, runtime)
	}
	return modes, err
}

func (a *app) noteSkipped(skipped []harness.Skipped) {
	var reasons []string
	names := map[string][]string{}
	for _, mode := range skipped {
		if names[mode.Reason] == nil {
			reasons = append(reasons, mode.Reason)
		}
		names[mode.Reason] = append(names[mode.Reason], mode.Name)
	}
	for _, reason := range reasons {
		a.note("skipping %s: %s", strings.Join(names[reason], ", "), reason)
	}
}

// lacksMethods reports whether the stress has per-method modes to decide and
// the runtime needs a list of methods that the request does not have.
func (s *subject) lacksMethods() bool {
	return s.Runtime.Info().NeedsMethods && s.request.Methods == nil && s.request.Stress.DecidesMethods()
}

// listMethods runs the target for the names of its methods.
func (s *subject) listMethods(ctx context.Context, request harness.Request) ([]string, trial.Observation, error) {
	request.ListMethods = true
	seen, err := s.Run(ctx, request)
	if err != nil || seen.Methods != nil || seen.Outcome == trial.Timeout {
		return seen.Methods, seen, err
	}
	cause := "check that the command starts that runtime and runs long enough to compile something"
	switch {
	case seen.Outcome != trial.Pass:
		cause = strings.TrimSpace(fmt.Sprintf("it did not pass (%s)\n%s", seen.Signature(), seen.Stderr.Last(5)))
	case s.Command.Runtime == "coreclr" && len(seen.Notes) > 0:
		cause = strings.Join(seen.Notes, "; ")
	case s.Command.Runtime == "generic":
		cause = "if it wraps a runtime, name that with --runtime"
	case s.Command.Runtime == "v8":
		cause = "Node does not name them, and its modes are all process-wide"
	}
	return nil, seen, fmt.Errorf("this %s target listed no methods; %s", s.Command.Runtime, cause)
}
