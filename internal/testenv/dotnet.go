package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Dotnet returns the host of a pinned runtime: dotnet8, dotnet9, dotnet10, or
// dotnet10.0.0, which has the bug of examples/bugs/Codec.cs and no SDK.
func Dotnet(t testing.TB, name string) string {
	t.Helper()
	return Pinned(t, name, "lib/dotnet/dotnet")
}

// CompileCSharp compiles one source file of this repository, and returns a
// program that every pinned runtime can run.
func CompileCSharp(t testing.TB, source string) string {
	t.Helper()
	folder := t.TempDir()
	csc := exec.Command(Checkout("examples/bugs/csc.sh"), Checkout(source), folder)
	csc.Env = append(os.Environ(), "DOTNET="+Dotnet(t, "dotnet8"))
	if output, err := csc.CombinedOutput(); err != nil {
		t.Fatalf("csc: %v\n%s", err, output)
	}
	return filepath.Join(folder, strings.TrimSuffix(filepath.Base(source), ".cs")+".dll")
}
