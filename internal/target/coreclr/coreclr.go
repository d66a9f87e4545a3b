// Package coreclr is the adapter for that runtime.
package coreclr

import (
	"context"
	"errors"

	"github.com/jitstress/jitstress/internal/target"
	"github.com/jitstress/jitstress/internal/trial"
)

// Probe refuses, since the adapter cannot drive this runtime yet.
func Probe(context.Context, trial.Command) (target.Runtime, error) {
	return nil, errors.New("the coreclr adapter is not built yet; use --runtime generic")
}
