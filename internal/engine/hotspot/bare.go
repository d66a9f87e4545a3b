package hotspot

import (
	"context"
	"slices"

	"github.com/jitstress/jitstress/internal/program/compiler"
)

// bareExceptions is how the profile asks for the classes of [compiler.JDK.BareExceptions],
// whose path differs from machine to machine.
const bareExceptions = "--patch-module=java.base={bare-exceptions}"

// withBareExceptions puts that path into a mode's options.
func (j *jvm) withBareExceptions(options []string) ([]string, error) {
	at := slices.Index(options, bareExceptions)
	if at < 0 {
		return options, nil
	}
	jdk, err := compiler.FindJDK(j.java)
	if err != nil {
		return nil, err
	}
	jar, err := jdk.BareExceptions(context.Background())
	return slices.Replace(slices.Clone(options), at, at+1, "--patch-module=java.base="+jar), err
}
