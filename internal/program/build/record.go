package build

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/program/source"
)

//go:embed recorders
var recorders embed.FS

// recordable matches the types whose values can be written as source text.
var recordable = regexp.MustCompile(`^((bool|boolean|s?byte|u?short|char|u?int|u?long|float|double)(\[\])?|[Ss]tring)$`)

// A dialect is where Java and C# differ in the few statements that jitstress writes.
type dialect struct {
	object, zero, exception string
	// printValue and printArray are formats for one expression.
	printValue, printArray string
}

var dialects = map[string]dialect{
	".java": {"Object", "null", "Exception", "System.out.println(%s);", "System.out.println(java.util.Arrays.toString(%s));"},
	".cs":   {"object", "default", "System.Exception", "System.Console.WriteLine(%s);", `System.Console.WriteLine(string.Join(",", %s));`},
}

// BlockProbe is a statement that notes that a block ran.
func BlockProbe(block int) string { return fmt.Sprintf("jitstress.Probe.ran[%d] = 1;", block) }

// CallProbe is a statement that notes the arguments of the nth callee.
func (l *Language) CallProbe(n int, callee source.Callee) string {
	var arguments []string
	for _, parameter := range callee.Parameters {
		if recordable.MatchString(parameter.Type) {
			arguments = append(arguments, parameter.Name)
		} else {
			arguments = append(arguments, "null")
		}
	}
	return fmt.Sprintf("jitstress.Probe.call(%d, new %s[] {%s});", n, dialects[l.Extension].object, strings.Join(arguments, ", "))
}

// Recorder is the file that probes need. At the program's end, it writes a [Recording] into a folder.
func (l *Language) Recorder(blocks int, dir string) source.File {
	text, _ := recorders.ReadFile("recorders/Probe" + l.Extension) // embedded for each language
	filled := strings.NewReplacer("BLOCKS", strconv.Itoa(blocks), "FOLDER", strconv.Quote(dir)).Replace(string(text))
	return source.File{Path: "jitstress/Probe" + l.Extension, Text: filled}
}

// Recording is what the probes saw. It is empty for a program that halted.
type Recording struct {
	// Ran has a byte for each block, which is 0 if it was never entered.
	Ran []byte
	// Calls has the first two calls of each callee, and the last.
	Calls map[int][]RecordedCall
}

// RecordedCall is the nth call of a method.
type RecordedCall struct {
	N int
	// Arguments are source text. An array is its length and its first elements, with commas between.
	Arguments []string
}

// ReadRecording reads what a recorder wrote.
func ReadRecording(dir string) Recording {
	ran, _ := os.ReadFile(filepath.Join(dir, "ran"))
	calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
	return Recording{Ran: ran, Calls: parseCalls(string(calls))}
}

func parseCalls(text string) map[int][]RecordedCall {
	calls := map[int][]RecordedCall{}
	for line := range strings.Lines(text) {
		var callee, n int
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if _, err := fmt.Sscan(line, &callee, &n); err == nil && len(fields) >= 2 {
			calls[callee] = append(calls[callee], RecordedCall{n, fields[2:]})
		}
	}
	return calls
}

// Driver returns statements that call a method as often as the program did,
// with arguments that it had, and then print what it makes of each. With
// catches, they go on after an exception.
func (l *Language) Driver(callee source.Callee, calls []RecordedCall, catches bool) string {
	const mostCalls = 200_000
	d := dialects[l.Extension]
	var warming, checking []string
	for i, call := range calls {
		if len(call.Arguments) != len(callee.Parameters) || slices.ContainsFunc(calls[:i], func(earlier RecordedCall) bool { return slices.Equal(earlier.Arguments, call.Arguments) }) {
			continue
		}
		setup, invocation, arrays := d.invoke(callee, call)
		// The last call may be the odd one that the compiled code is not ready for.
		if i < len(calls)-1 || warming == nil {
			warming = append(warming, d.block(setup+invocation+";", catches))
		}
		check := invocation + ";"
		if !callee.Void {
			check = fmt.Sprintf(d.printValue, invocation)
		}
		for _, array := range arrays {
			check += fmt.Sprintf(d.printArray, array)
		}
		checking = append(checking, d.block(setup+check, catches))
	}
	if warming == nil {
		return ""
	}
	turns := min(calls[len(calls)-1].N, mostCalls)/len(warming) + 1
	return fmt.Sprintf("for (int turn = 0; turn < %d; turn++) {\n%s}\n%s", turns, strings.Join(warming, ""), strings.Join(checking, ""))
}

func (d dialect) block(statements string, catches bool) string {
	if catches {
		return fmt.Sprintf("try {%s} catch (%s e) {}\n", statements, d.exception)
	}
	return "{" + statements + "}\n"
}

// invoke returns the statements that make a call's arrays, the call, and the arrays' names.
func (d dialect) invoke(callee source.Callee, call RecordedCall) (setup, invocation string, arrays []string) {
	arguments := slices.Clone(call.Arguments)
	for i, parameter := range callee.Parameters {
		element, isArray := strings.CutSuffix(parameter.Type, "[]")
		if !recordable.MatchString(parameter.Type) || arguments[i] == "null" {
			arguments[i] = d.zero
			continue
		}
		if !isArray {
			continue
		}
		fields := strings.Split(arguments[i], ",")
		setup += fmt.Sprintf("%s %s = new %s[%s];", parameter.Type, parameter.Name, element, fields[0])
		for at, value := range fields[1:] {
			if value != "0" {
				setup += fmt.Sprintf("%s[%d] = %s;", parameter.Name, at, value)
			}
		}
		arguments[i], arrays = parameter.Name, append(arrays, parameter.Name)
	}
	invocation = callee.Name + "(" + strings.Join(arguments, ", ") + ")"
	if !callee.Static {
		invocation = "new " + callee.Owner + "()." + invocation
	}
	return setup, invocation, arrays
}
