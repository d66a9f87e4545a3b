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
// "..." stands for any text. Each page starts in a fresh folder.
func TestExamplesInTheManual(t *testing.T) {
	t.Parallel()
	path := strings.Join([]string{
		filepath.Dir(testenv.Pinned(t, "jdk17", "bin/java")), filepath.Dir(testenv.Dotnet(t, "dotnet10")), os.Getenv("PATH"),
	}, string(os.PathListSeparator))
	guides, _ := filepath.Glob(testenv.Checkout("docs/guides/*.md"))
	for _, page := range append(guides, testenv.Checkout("README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, folder := range []string{"examples", "stress/include"} {
				if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(testenv.Checkout(folder))); err != nil {
					t.Fatal(err)
				}
			}
			for _, example := range examplesOf(t, page) {
				line, shown, _ := strings.Cut(example, "\n")
				cmd := exec.Command("sh", "-c", line)
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+path, "JDK25="+testenv.Pinned(t, "jdk25", "."))
				output, _ := cmd.CombinedOutput()
				want := regexp.MustCompile("(?s)" + regexp.MustCompile(`\s*\\\.\\\.\\\.\s*`).ReplaceAllString(regexp.QuoteMeta(shown), ".*"))
				code := cmd.ProcessState.ExitCode()
				if code != 0 && (code != 1 || !strings.HasPrefix(line, "jitstress")) || !want.Match(output) {
					t.Fatalf("$ %s\nexit code %d\n%s", line, code, output)
				}
			}
		})
	}
}

// examplesOf returns each command of a page, with the lines that it should print.
func examplesOf(t *testing.T, page string) (examples []string) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(string(text), -1) {
		examples = append(examples, strings.Split(block[1], "\n$ ")[1:]...)
	}
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	return examples
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]*[./A-Z][\w./-]*)(?:#([\w-]+))?\)`)
	err := filepath.WalkDir(testenv.Checkout("."), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		page, err := os.ReadFile(path)
		for _, match := range link.FindAllStringSubmatch(string(page), -1) {
			target := filepath.Join(filepath.Dir(path), match[1])
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			linked, _ := os.ReadFile(target)
			heading := regexp.MustCompile(`(?mi)^#+ ` + strings.ReplaceAll(match[2], "-", "[ -]") + `\??$`)
			if match[2] != "" && !heading.Match(linked) {
				t.Errorf("%s: %s has no heading %s", path, match[1], match[2])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
