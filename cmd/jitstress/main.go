// Jitstress selects JIT stress modes for each method, runs real runtimes under
// them, and pins a failure to one method and one mode.
package main

import (
	"os"

	"github.com/jitstress/jitstress/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
