package main

import (
	"embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/jitstress/jitstress/bench/buglist"
	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/program/source"
)

//go:embed templates
var templateFiles embed.FS

var (
	departments = []string{"Billing", "Routing", "Storage", "Audit"}
	javaMain    = regexp.MustCompile(`public static void main\(`)
	csharpMain  = regexp.MustCompile(`(?:public |internal |private )?static ((?:unsafe )?(int|void)) Main\((string)?`)
	csharpType  = regexp.MustCompile(`(?m)^(?:\w+ )*(?:class|struct) (\w+)`)
)

// part fills in one template.
type part struct {
	Name, Department string
	Calls            []string
	entry
}

// entry is how the bug's former main method is called.
type entry struct {
	Bug                         string
	ReturnsCode, TakesArguments bool
}

// bury puts a bug into a generated program of at least so many lines, in which
// every method runs and feeds the output. The bug's main method is called from
// one stage, which is reached through a list of an interface.
func bury(bug buglist.Bug, lines int) (source.Program, error) {
	text, called, err := callable(bug)
	if err != nil {
		return nil, err
	}
	extension := filepath.Ext(bug.File)
	random := rand.New(rand.NewPCG(hash.MethodKey(bug.Name()), 1))
	templates, err := template.New("").Funcs(template.FuncMap{
		"lower": strings.ToLower, "number": func(least, most int) int { return least + random.IntN(most-least+1) },
	}).ParseFS(templateFiles, "templates/*")
	if err != nil {
		return nil, err
	}
	program := source.Program{{Path: "app/core/" + filepath.Base(bug.File), Text: text}}
	add := func(kind string, p part) {
		var text strings.Builder
		err = errors.Join(err, templates.ExecuteTemplate(&text, kind+extension+".tmpl", p))
		program = append(program, source.File{Path: path.Join("app", p.Department, p.Name+extension), Text: text.String()})
	}
	stages := make([][]string, len(departments))
	host := 4 + random.IntN(12)
	for n := 0; err == nil && (program.Lines() < lines || n <= host); n++ {
		calls := []string{"median", "histogram", "spell", "climb"}
		if n == host {
			calls = append(calls, "bug")
		}
		random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
		d := n % len(departments)
		stages[d] = append(stages[d], fmt.Sprint(departments[d], "Stage", n))
		add("module", part{Name: stages[d][len(stages[d])-1], Department: strings.ToLower(departments[d]), Calls: calls, entry: called})
	}
	for d, name := range departments {
		add("department", part{Name: name, Department: strings.ToLower(name), Calls: stages[d]})
	}
	add("stage", part{Name: "Stage"})
	add("main", part{Name: "Main", Calls: departments})
	return program, err
}

// callable returns a bug's source with its main method renamed.
func callable(bug buglist.Bug) (string, entry, error) {
	content, err := os.ReadFile(bug.File)
	if err != nil {
		return "", entry{}, err
	}
	text := string(content)
	if at := javaMain.FindStringIndex(text); bug.IsJava() && at != nil {
		header, body, _ := strings.Cut(text[at[1]:], "{")
		run := "public static void run("
		if strings.Contains(header, "throws") {
			run = "public static void run(String[] args) { try { start(args); } catch (Throwable e) { throw new IllegalStateException(e); } }\n\n    static void start("
		}
		return "package app.core;\n\n" + text[:at[0]] + run + header + "{" + body, entry{Bug: bug.Name()}, nil
	}
	main := csharpMain.FindStringSubmatch(text)
	if main == nil {
		return "", entry{}, fmt.Errorf("%s has no main method of Java or C#", bug.File)
	}
	before, after, _ := strings.Cut(text, main[0])
	types := csharpType.FindAllStringSubmatch(before, -1)
	if types == nil {
		return "", entry{}, fmt.Errorf("the main method of %s is in no type that starts a line", bug.File)
	}
	called := entry{Bug: types[len(types)-1][1], ReturnsCode: main[2] == "int", TakesArguments: main[3] != ""}
	return before + "public static " + main[1] + " Run(" + main[3] + after, called, nil
}
