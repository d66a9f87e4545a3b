// Package protocol is how the harness talks to a target that decides for
// itself, through package stress or jitstress.h: a plan file goes in and a
// record file comes out. docs/protocol.md is the specification.
//
// Both files are lines of tab-separated fields, the first of which is the
// line's kind. In a field, \\, \t, \n and \r stand for those four characters.
package protocol

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// The variables that name the two files, and the one that asks a target to
// declare its modes and exit. An empty one is unset.
const (
	PlanVariable    = "JITSTRESS_PLAN"
	RecordVariable  = "JITSTRESS_RECORD"
	DeclareVariable = "JITSTRESS_DECLARE"
)

// DeclaredExit is the exit code of a target that has declared its modes. It is
// not 0, so that a script does not go on as if the target had done its work.
const DeclaredExit = 3

const (
	version = "1"
	maxLine = 16 << 20
)

var (
	escaper = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	errTorn = errors.New("the last line is cut short")
)

func appendLine(line []byte, fields ...string) []byte {
	for i, field := range fields {
		if i > 0 {
			line = append(line, '\t')
		}
		line = append(line, escaper.Replace(field)...)
	}
	return append(line, '\n')
}

func unescape(field string) (string, error) {
	if !strings.Contains(field, `\`) {
		return field, nil
	}
	text := make([]byte, 0, len(field))
	for {
		plain, rest, escaped := strings.Cut(field, `\`)
		text = append(text, plain...)
		if !escaped {
			return string(text), nil
		}
		if strings.IndexAny(rest, `\tnr`) != 0 {
			return "", errors.New(`a backslash must start \\, \t, \n or \r`)
		}
		text, field = append(text, "\\\t\n\r"[strings.IndexByte(`\tnr`, rest[0])]), rest[1:]
	}
}

// readLines visits the fields of each line. An error starts with the line's number.
func readLines(r io.Reader, visit func(number int, fields []string) error) error {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, maxLine)
	scanner.Split(wholeLines)
	number := 1
	for ; scanner.Scan(); number++ {
		fields, err := splitLine(scanner.Text())
		if err == nil {
			err = visit(number, fields)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is over the limit of %d MiB", number, maxLine>>20)
	}
	return scanner.Err()
}

func wholeLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, bytes.TrimSuffix(data[:end], []byte("\r")), nil
	}
	if atEOF && len(data) > 0 {
		return 0, nil, errTorn
	}
	return 0, nil, nil
}

func splitLine(line string) (fields []string, err error) {
	fields = strings.Split(line, "\t")
	for i, field := range fields {
		fields[i], err = unescape(field)
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}
