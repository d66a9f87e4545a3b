// Package v8 is the adapter for that runtime.
package v8

import (
	"context"
	"errors"

	"github.com/jitstress/jitstress/internal/target"
	"github.com/jitstress/jitstress/internal/trial"
)

// Probe refuses, since the adapter cannot drive this runtime yet.
func Probe(context.Context, trial.Command) (target.Runtime, error) {
	return nil, errors.New("the v8 adapter is not built yet; use --runtime generic")
}
