package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const bisectPackage = "golang.org/x/tools/cmd/bisect@v0.53.0"

// targetError starts the message of a target that could not do its job, which
// bisect would otherwise take for the bug.
const targetError = "broken target: "

func installBisect(ctx context.Context, dir string) error {
	install := exec.CommandContext(ctx, "go", "install", bisectPackage)
	install.Env = append(os.Environ(), "GOBIN="+dir)
	if out, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", bisectPackage, err, out)
	}
	return nil
}

// bisect runs the bisect that is installed in dir on this bug.
func bisect(ctx context.Context, dir string, b bug, flags []string) (answer, error) {
	self, err := os.Executable()
	if err != nil {
		return answer{}, err
	}
	state := filepath.Join(dir, "bug.json")
	if err := saveBug(state, b); err != nil {
		return answer{}, err
	}
	var trace bytes.Buffer
	args := slices.Concat(flags, []string{self, "-target", state, "-pattern=PATTERN"})
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "bisect"), args...)
	cmd.Stderr = &trace
	out, err := cmd.Output()
	_, exited := errors.AsType[*exec.ExitError](err)
	if err != nil && !exited {
		return answer{}, err
	}
	if strings.Contains(trace.String(), targetError) {
		return answer{}, errors.New(trace.String())
	}
	b, err = loadBug(state)
	if err != nil {
		return answer{}, err
	}

	found := answer{runs: b.Runs}
	for line := range strings.Lines(string(out)) {
		var item int
		if _, err := fmt.Sscanf(line, "item %d", &item); err == nil {
			found.culprits = append(found.culprits, item)
		}
	}
	slices.Sort(found.culprits)
	return found, nil
}

// actAsTarget is one run under bisect's protocol: it reports each change that
// the pattern matches, and says whether the bug in the state file struck.
func actAsTarget(w io.Writer, state, text string) (failed bool, err error) {
	p, err := parsePattern(text)
	if err != nil {
		return false, err
	}
	b, err := loadBug(state)
	if err != nil {
		return false, err
	}
	out := bufio.NewWriter(w)
	ids := rand.NewPCG(0, b.Seed) // stands for a hash of each change's name
	var enabled []int
	for item := range items {
		id := ids.Uint64()
		matched := p.matches(id)
		if matched {
			fmt.Fprintf(out, "item %d [bisect-match %#x]\n", item, id)
		}
		if matched != p.disable {
			enabled = append(enabled, item)
		}
	}
	failed = b.run(enabled)
	return failed, errors.Join(out.Flush(), saveBug(state, b))
}

func saveBug(path string, b bug) error {
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func loadBug(path string) (b bug, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &b)
	}
	return b, err
}
