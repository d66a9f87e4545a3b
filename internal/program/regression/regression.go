// Package regression writes a shrunk program as a test, in the form that its
// runtime's own repository takes.
package regression

import (
	"embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"unicode/utf16"

	"github.com/jitstress/jitstress/internal/program/compiler"
	"github.com/jitstress/jitstress/internal/program/source"
)

// Case is what a test must do.
type Case struct {
	// Summary says what goes wrong.
	Summary string
	// Options are those of the JVM, and Env holds the command's NAME=value settings.
	Options, Env []string
	Arguments    []string
	// Output is what the program must print, if ChecksOutput is set.
	Output       string
	ChecksOutput bool
	ExitCode     int
	// Runs is how many processes it takes to see a failure that does not always show.
	Runs int
}

// Test is a folder's worth of files. The first is the test itself.
type Test struct {
	// Name is the test's class.
	Name  string
	Files source.Program
}

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"literal": literal, "literals": literals, "comment": comment, "xml": template.HTMLEscapeString,
}).ParseFS(templateFiles, "templates/*"))

func render[Data any](name string, data Data) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		panic(err) // the templates are embedded, and their data is typed
	}
	return text.String()
}

// literal quotes a text for Java and for C#.
func literal(text string) string {
	escapes := map[uint16]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case escapes[unit] != "":
			quoted.WriteString(escapes[unit])
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&quoted, `\u%04x`, unit)
		default:
			quoted.WriteByte(byte(unit))
		}
	}
	return `"` + quoted.String() + `"`
}

func literals(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = literal(text)
	}
	return strings.Join(quoted, ", ")
}

// comment keeps a text from ending its comment, or from being read as a tag or an escape.
var comment = strings.NewReplacer("*/", "* /", "@", "(at)", `\`, "/", "\n", " ", "\r", " ").Replace

var (
	exits       = regexp.MustCompile(`\b(System\s*\.\s*exit|\.\s*(exit|halt))\s*\(`)
	publicClass = regexp.MustCompile(`(?m)^public `)
)

// JTReg makes a test for OpenJDK of a program whose main class is given.
func JTReg(program source.Program, main string, c Case) Test {
	simple := main[strings.LastIndexAny(main, ".$")+1:]
	data := struct {
		Case
		Name, Main, Flags, Source string
		Others                    []string
		// Forks says that the program ends its JVM, which jtreg takes for a failure.
		Forks     bool
		MainClass string
		Repeats   []struct{}
	}{Case: c, Name: "Test" + simple, Main: strings.ReplaceAll(main, "$", "."), MainClass: main, Repeats: make([]struct{}, c.Runs)}
	for _, option := range c.Options {
		if strings.ContainsAny(option, " \t") {
			option = `"` + option + `"`
		}
		data.Flags += option + " "
	}
	data.Forks = slices.ContainsFunc(program, func(file source.File) bool { return exits.MatchString(file.Text) })
	others := program
	if len(program) == 1 && !strings.Contains(main, ".") {
		data.Source, others = publicClass.ReplaceAllString(program[0].Text, ""), nil
	}
	for _, file := range others {
		data.Others = append(data.Others, file.Path)
	}
	files := source.Program{{Path: data.Name + ".java", Text: render("jtreg.java.tmpl", data)}}
	return Test{Name: data.Name, Files: slices.Concat(files, others)}
}

// JTRegRoot makes a folder a test suite of its own.
var JTRegRoot = source.File{Path: "TEST.ROOT", Text: "requiredVersion=6+1\n"}

// XUnit makes a test for dotnet/runtime's src/tests/JIT/Regression.
func XUnit(program source.Program, library compiler.Library, c Case) Test {
	type variable struct{ Name, Value string }
	data := struct {
		Case
		compiler.Library
		Name, Source string
		Others       []string
		Variables    []variable
		// Isolated says that it needs a project, and a process, of its own.
		Isolated bool
	}{Case: c, Library: library, Name: "Runtime_" + strings.TrimSuffix(path.Base(program[0].Path), ".cs"), Source: library.Texts[0]}
	var others source.Program
	for i, file := range program[1:] {
		others = append(others, source.File{Path: file.Path, Text: library.Texts[i+1]})
		data.Others = append(data.Others, file.Path)
	}
	for _, setting := range c.Env {
		name, value, _ := strings.Cut(setting, "=")
		// The test's harness finds the runtime and sets up its libraries.
		if strings.HasPrefix(name, "DOTNET_") && !strings.HasPrefix(name, "DOTNET_ROOT") && !strings.HasPrefix(name, "DOTNET_SYSTEM_") {
			data.Variables = append(data.Variables, variable{name, value})
		}
	}
	data.Isolated = len(data.Variables)+len(others) > 0 || strings.Contains(data.Source, "Environment.Exit")
	files := append(source.Program{{Path: data.Name + ".cs", Text: render("xunit.cs.tmpl", data)}}, others...)
	if data.Isolated {
		files = append(files, source.File{Path: data.Name + ".csproj", Text: render("xunit.csproj.tmpl", data)})
	}
	return Test{Name: data.Name, Files: files}
}

// XUnitRunner stands in for xUnit, so that a test can be tried with the SDK alone.
func XUnitRunner(test Test) source.File {
	return source.File{Path: "Runner.cs", Text: render("runner.cs.tmpl", test)}
}
