// Decide times the way from a real method name to all 64 of its decisions,
// through package stress and through jitstress.h, each beside RyuJIT's formula
// in the same language. It prints a Markdown table.
//
//	go run ./bench/decide
package main

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/jitstress/jitstress/corpus"
	"github.com/jitstress/jitstress/stress/include"
)

const modeCount = 64

var (
	passes = flag.Int("passes", 101, "timed passes over each corpus; the table gives the fastest")
	child  = flag.Bool("child", false, "time Go on the names on standard input, and print each pass (used by the benchmark itself)")

	//go:embed c/decide.c
	sourceInC []byte
)

// contender is a program that takes names on standard input, and prints two
// numbers for each pass: nanoseconds a name for jitstress and for RyuJIT's
// formula. Its last line is how many of its jitstress decisions were "on".
type contender struct {
	label string
	args  []string
	env   []string
}

func main() {
	flag.Parse()
	run := compare
	if *child {
		run = timeGo
	}
	if *passes < 1 {
		log.Fatal("-passes must be at least 1")
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func compare() error {
	dir, err := os.MkdirTemp("", "decide")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	contenders, err := prepare(dir)
	if err != nil {
		return err
	}
	fmt.Println("| Names | Path | jitstress | RyuJIT's formula | Ratio |\n| --- | --- | ---: | ---: | ---: |")
	for _, source := range []string{"csc", "javac"} {
		names, err := corpus.Embedded(source)
		if err != nil {
			return err
		}
		input := strings.Join(names, "\n") + "\n"
		label := fmt.Sprintf("%s (%d, mean %d bytes)", source, len(names), len(input)/len(names)-1)
		agreed := ""
		for _, c := range contenders {
			cells, enabled, err := c.measure(input)
			if err != nil {
				return fmt.Errorf("%s: %w", c.label, err)
			}
			if agreed != "" && enabled != agreed {
				return fmt.Errorf("%s turned on %s modes, where others turned on %s", c.label, enabled, agreed)
			}
			agreed = enabled
			fmt.Printf("| %s | %s | %s |\n", label, c.label, cells)
		}
	}
	return nil
}

func prepare(dir string) ([]contender, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "jitstress.h"), []byte(include.Header), 0o600); err != nil {
		return nil, err
	}
	inC, count := filepath.Join(dir, "decide"), strconv.Itoa(*passes)
	cc := exec.Command("cc", "-O2", "-I", dir, "-o", inC, "-x", "c", "-")
	cc.Stdin, cc.Stderr = bytes.NewReader(sourceInC), os.Stderr
	if err := cc.Run(); err != nil {
		return nil, fmt.Errorf("cc: %w", err)
	}
	inGo := []string{self, "-child", "-passes", count}
	contenders := []contender{{"Go, portable", inGo, []string{"GODEBUG=cpu.avx512f=off,cpu.avx2=off"}}}
	if cpu.X86.HasAVX2 {
		contenders = append(contenders, contender{"Go, AVX2", inGo, []string{"GODEBUG=cpu.avx512f=off"}})
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		contenders = append(contenders, contender{"Go, AVX-512", inGo, nil})
	}
	return append(contenders, contender{"C, `cc -O2`", []string{inC, count}, nil}), nil
}

// measure takes each side's fastest pass. The work is the same in every pass,
// so a slower one only shows what else the machine was doing.
func (c contender) measure(input string) (cells, enabled string, err error) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(input), os.Stderr, append(os.Environ(), c.env...)
	output, err := cmd.Output()
	if err != nil {
		return "", "", err
	}
	lines := bytes.NewReader(output)
	ours, theirs := make([]float64, *passes), make([]float64, *passes)
	for i := range *passes {
		if _, err := fmt.Fscan(lines, &ours[i], &theirs[i]); err != nil {
			return "", "", err
		}
	}
	_, err = fmt.Fscan(lines, &enabled)
	return fmt.Sprintf("%.0f ns | %.0f ns | %.2f×", slices.Min(ours), slices.Min(theirs), slices.Min(ours)/slices.Min(theirs)), enabled, err
}
