package benchfile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
)

// The separator is the list separator of the locale that wrote the file.
var bdnCSVHeading = regexp.MustCompile(`(?im)^(?:[\w" ]*[,;\t])*[" ]*Method[" ]*([,;\t]).*\bMean\b`)

var bdnCSVReordered = regexp.MustCompile(`^(?:.*[,;\t])?Mean[,;\t](?:.*[,;\t])?Method\b`)

// headingWithin is how far into a file a title may push the heading.
const headingWithin = 64 << 10

func readBDNCSV(text []byte) (File, error) {
	start := text[:min(len(text), headingWithin)]
	match := bdnCSVHeading.FindSubmatchIndex(start)
	if match == nil && bdnCSVReordered.Match(start) {
		return File{}, errorAt(1, "the columns have been moved; only BenchmarkDotNet's order, with Method and the parameters before Mean, tells parameters from figures")
	} else if match == nil {
		return File{}, ErrUnrecognised
	}
	above := bytes.Count(text[:match[0]], []byte("\n"))
	records := newRecords(text[match[0]:], rune(text[match[2]]))
	var table *bdnTable
	for {
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return File{}, err
		}
		if table != nil {
			line, _ := records.FieldPos(0)
			table.add(above+line, cells)
			continue
		}
		table = newBDNTable(cells)
		if table == nil {
			return File{}, ErrUnrecognised
		}
	}
	cases, err := table.cases()
	return bdnFile("BenchmarkDotNet CSV", cases), err
}
