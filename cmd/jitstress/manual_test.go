package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/testenv"
)

// In a console block, each command must run, and print the lines under it.
// "..." stands for any text.
func TestReadmeExamples(t *testing.T) {
	t.Parallel()
	jdk := filepath.Dir(testenv.Pinned(t, "jdk17", "bin/java"))
	dir := t.TempDir()
	readme, err := os.ReadFile(testenv.Checkout("README.md"))
	if err == nil {
		err = os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(testenv.Checkout("examples")))
	}
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(string(readme), -1)
	if len(blocks) == 0 {
		t.Fatal("the README has no examples")
	}
	for _, block := range blocks {
		for _, example := range strings.Split(block[1], "\n$ ")[1:] {
			line, shown, _ := strings.Cut(example, "\n")
			cmd := exec.Command("sh", "-c", line)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+jdk+string(os.PathListSeparator)+os.Getenv("PATH"))
			output, _ := cmd.CombinedOutput()
			want := regexp.MustCompile("(?s)" + regexp.MustCompile(`\n?\\\.\\\.\\\.\n?`).ReplaceAllString(regexp.QuoteMeta(shown), ".*"))
			if code := cmd.ProcessState.ExitCode(); code != 0 && (code != 1 || !strings.HasPrefix(line, "jitstress")) || !want.Match(output) {
				t.Fatalf("$ %s\nexit code %d\n%s", line, code, output)
			}
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]*[./A-Z][\w./-]*)(#[\w-]+)?\)`)
	err := filepath.WalkDir(testenv.Checkout("."), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		page, err := os.ReadFile(path)
		for _, match := range link.FindAllSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), string(match[1]))); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
