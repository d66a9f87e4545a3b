// Commands measures the jitstress binary as users run it, and prints Markdown
// tables. It needs the runtimes that .ci/install pins. Run it inside the repository:
//
//	go run ./bench/commands -jitstress ./jitstress [SECTION...]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

var sections = []struct {
	name, title string
	measure     func(*bench)
}{
	{"selection", "Quality of the selection", (*bench).selection},
	{"scale", "Coverage and report at scale", (*bench).scale},
	{"launch", "Cost of a launch", (*bench).launch},
	{"metrics", "Cost of collecting metrics", (*bench).metrics},
}

func main() {
	log.SetFlags(0)
	jitstress := flag.String("jitstress", "./jitstress", "path of jitstress")
	csharp := flag.String("csharp", "", "absolute path of a response file with a real project's sources, for the C# compiler")
	flag.Parse()
	b := &bench{jitstress: must(filepath.Abs(*jitstress)), csharp: *csharp, dir: must(os.MkdirTemp("", "bench-"))}
	defer func() { _ = os.RemoveAll(b.dir) }()
	for _, section := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), section.name) {
			fmt.Printf("\n## %s\n\n", section.title)
			section.measure(b)
		}
	}
}

// must ends the benchmark on an error, since its figures would be worthless.
func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
