package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// tools runs the two ways to compare, with the same budget and one warm-up run.
type tools struct {
	jitstress, hyperfine, benchstat string
	dir                             string
	runs                            int
}

// An answer is whether a tool called B different from A, and by what ratio.
type answer struct {
	significant bool
	ratio       float64
}

// compare sets no band, because benchstat has none.
func (t tools) compare(a, b string, seed int) (answer, error) {
	output, err := exec.Command(t.jitstress, "compare", "--json", "--band", "0", "--runs", strconv.Itoa(t.runs), "--seed", strconv.Itoa(seed), a, b).Output()
	var report struct {
		Results []struct {
			Ratio   float64
			Verdict string
		}
	}
	// Exit 1 is a regression, so the report is what counts.
	if json.Unmarshal(output, &report) != nil || len(report.Results) != 1 || report.Results[0].Ratio == 0 {
		return answer{}, errors.Join(fmt.Errorf("jitstress gave no result: %s", output), err)
	}
	result := report.Results[0]
	return answer{result.Verdict == "slower" || result.Verdict == "faster", result.Ratio}, nil
}

// benchstatChange is the "vs base" column: a percentage, or ~ for no change.
var benchstatChange = regexp.MustCompile(`(~|[-+][\d.]+)%? +\(p=`)

func (t tools) hyperfineAndBenchstat(a, b string) (answer, error) {
	files, err := t.hyperfineSamples(a, b)
	if err != nil {
		return answer{}, err
	}
	output, err := exec.Command(t.benchstat, files...).Output()
	match := benchstatChange.FindSubmatch(output)
	if match == nil {
		return answer{}, errors.Join(fmt.Errorf("benchstat gave no comparison: %s", output), err)
	}
	if string(match[1]) == "~" {
		return answer{}, nil
	}
	percent, err := strconv.ParseFloat(string(match[1]), 64)
	return answer{true, 1 + percent/100}, err
}

// hyperfineSamples returns a file in Go's benchmark format for each command.
func (t tools) hyperfineSamples(a, b string) ([]string, error) {
	exported := filepath.Join(t.dir, "hyperfine.json")
	hyperfine := exec.Command(t.hyperfine, "-N", "--warmup", "1", "--runs", strconv.Itoa(t.runs), "--export-json", exported, a, b)
	if output, err := hyperfine.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("hyperfine: %w\n%s", err, output)
	}
	text, err := os.ReadFile(exported)
	if err != nil {
		return nil, err
	}
	var export struct{ Results []struct{ Times []float64 } }
	if err := json.Unmarshal(text, &export); err != nil {
		return nil, err
	}
	var files []string
	for i, result := range export.Results {
		var lines strings.Builder
		for _, seconds := range result.Times {
			fmt.Fprintf(&lines, "BenchmarkWork 1 %.0f ns/op\n", seconds*1e9)
		}
		files = append(files, filepath.Join(t.dir, strconv.Itoa(i)))
		if err := os.WriteFile(files[i], []byte(lines.String()), 0o666); err != nil {
			return nil, err
		}
	}
	return files, nil
}
