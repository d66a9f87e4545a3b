package runner

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/jitstress/jitstress/internal/trial"
)

// Ant has no option for its tests' JVMs, and by default runs tests in its own. So
// every JVM inherits the stress, and the results are those of an XML formatter.
func openAnt(_ context.Context, command trial.Command) Runner {
	file := cmp.Or(optionValue(command.Args, "-f", "-file", "-buildfile"), "build.xml")
	p := project{command, filepath.Dir(file)}
	return passive{Info{
		Reports:  []string{p.glob("**/TEST-*.xml")},
		ProbeEnv: p.showFlags(p.read([]string{file})), Program: append(p.find("src"), file),
	}}
}
