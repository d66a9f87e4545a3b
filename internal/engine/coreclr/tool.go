package coreclr

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// runTool runs a compiler or a probe, free of the settings meant for the
// target, and returns its standard output.
func runTool(ctx context.Context, dir string, args ...string) (string, error) {
	tool := exec.CommandContext(ctx, args[0], args[1:]...)
	tool.Dir = dir
	tool.Env = append(slices.DeleteFunc(os.Environ(), isRuntimeVariable), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	var complaints strings.Builder
	tool.Stderr = &complaints
	output, err := tool.Output()
	if err != nil {
		said := strings.Join(strings.Fields(complaints.String()+string(output)), " ")
		return "", fmt.Errorf("%s: %w: %.300s", filepath.Base(args[0]), err, said)
	}
	return string(output), nil
}
