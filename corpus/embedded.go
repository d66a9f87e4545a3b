package corpus

import (
	"embed"
	"fmt"
	"io/fs"
)

//go:embed data/*.txt.gz
var recorded embed.FS

// Embedded returns a list that was recorded from a real program, sorted:
//
//   - "csc": the C# compiler on .NET 10, with the full names that RyuJIT hashes.
//   - "javac": the Java compiler on JDK 25.
//
// For any other name the error wraps [fs.ErrNotExist]. The lists never change,
// because lock files depend on them.
func Embedded(name string) ([]string, error) {
	file, err := recorded.Open("data/" + name + ".txt.gz")
	if err != nil {
		return nil, fmt.Errorf("embedded corpus %q: %w; use csc or javac", name, fs.ErrNotExist)
	}
	defer func() { _ = file.Close() }()
	return read(name, file)
}
