package main

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/jitstress/jitstress/internal/testenv"
)

// The first command runs in the clone itself, and prints the block of text under it.
func TestTheFirstCommandOfTheREADME(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(testenv.Checkout("README.md"))
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```sh\n(.*?)\n.*?```text\n(.*?)\n```").FindStringSubmatch(string(page))
	cmd := exec.Command(testenv.Program(t, "sh"), "-c", example[1])
	cmd.Dir = testenv.Checkout(".")
	output, err := cmd.CombinedOutput()
	want := regexp.MustCompile("(?s)" + regexp.MustCompile(`\s*\\\.\\\.\\\.\s*`).ReplaceAllString(regexp.QuoteMeta(example[2]), ".*"))
	if err != nil || !want.Match(output) {
		t.Fatalf("$ %s\n%v\n%s", example[1], err, output)
	}
}
