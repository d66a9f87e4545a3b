package harness

import (
	"bytes"
	"regexp"
)

var (
	// frame is a line of a stack trace of Java, .NET or Node. A correct compiler may drop it, as by inlining.
	frame = regexp.MustCompile(`^(\s+\[junit\])?\s+(` +
		`at [^\s=]+\.[\pL_$<][^\s=]*\(.*\)(\+\S+| in .+:line \d+| ~?\[.*\])?|at .*(\D:\d+:\d+|<anonymous>|index \d+|:0x[0-9a-f]+)\)?( \{)?|` +
		`[\w.$/@-]+\.[\w$<>]+\(([\w$]+\.[a-z]+(:\d+)?|Native Method|Unknown Source)\)|` +
		`\.\.\. \d+ (more|trimmed|common frames omitted|lines matching cause stack trace \.\.\.))\s*$|^\s*--- End of .*stack trace.*---\s*$`)
	// implicit is an exception that the JVM throws by itself. Compiled code may leave out its message with its trace.
	implicit = regexp.MustCompile(`^(.*java\.lang\.(?:NullPointer|Arithmetic|ArrayIndexOutOfBounds|ArrayStore|ClassCast)Exception): .*?(\r?\n)$`)
)

// traceFilter passes lines on, without the parts of stack traces that depend on what was compiled.
type traceFilter struct {
	write func(line []byte)
	held  []byte // an implicit exception, until the next line shows whether it has a trace
}

func (f *traceFilter) add(line []byte) {
	if (line[0] == ' ' || line[0] == '\t' || line[0] == '-') && frame.Match(line) {
		f.held = implicit.ReplaceAll(f.held, []byte("$1$2"))
		return
	}
	f.flush()
	if bytes.Contains(line, []byte("Exception: ")) && implicit.Match(line) {
		f.held = bytes.Clone(line)
		return
	}
	f.write(line)
}

func (f *traceFilter) flush() {
	if len(f.held) > 0 {
		f.write(f.held)
		f.held = nil
	}
}
