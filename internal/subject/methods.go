package subject

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/jitstress/jitstress/internal/harness"
	"github.com/jitstress/jitstress/internal/trial"
)

// LacksMethods reports whether the stress has per-method modes to decide and
// the runtime needs a list of methods that the request does not have.
func (s *Subject) LacksMethods() bool {
	return s.Harness.Runtime.Info().NeedsMethods && s.Request.Methods == nil && s.Request.Stress.DecidesMethods()
}

// SupplyMethods runs the target once for its methods, if the request lacks them.
func (s *Subject) SupplyMethods(ctx context.Context) (err error) {
	if s.LacksMethods() {
		s.Options.note("running the target once to list its methods; --corpus FILE saves this run")
		s.Request.Methods, _, err = s.ListMethods(ctx, harness.Request{Timeout: s.Request.Timeout})
	}
	return err
}

// ListMethods runs the target for the names of its methods.
func (s *Subject) ListMethods(ctx context.Context, request harness.Request) ([]string, trial.Observation, error) {
	request.ListMethods = true
	seen, err := s.Harness.Run(ctx, request)
	if err != nil || seen.Methods != nil || seen.Outcome == trial.Timeout {
		return seen.Methods, seen, err
	}
	cause := cmp.Or(s.Harness.Runtime.Info().Unlisted, "check that the command starts that runtime and runs long enough to compile something")
	if seen.Outcome != trial.Pass {
		cause = strings.TrimSpace(fmt.Sprintf("it did not pass (%s)\n%s", seen.Signature(), seen.Stderr.Last(5)))
	}
	return nil, seen, fmt.Errorf("this %s target listed no methods; %s", s.Harness.Command.Runtime, cause)
}
