package corpus

import (
	"bytes"
	"slices"
	"strings"
)

// listingName reads a JitDisasm header, whose tier is absent before .NET 8:
//
//	; Assembly listing for method Program:Sum(int[]):int:this (Tier1)
//
// Like the other readers of log lines, it returns no name for a line of its
// kind that was cut short.
func listingName(line []byte) (name []byte, ok bool) {
	_, name, ok = bytes.Cut(line, []byte("; Assembly listing for method "))
	if !ok {
		return nil, false
	}
	if open := bytes.LastIndexByte(name, '('); open > 0 && name[open-1] == ' ' {
		name = name[:open-1]
	}
	if bytes.LastIndexByte(name, ')') <= bytes.LastIndexByte(name, '(') {
		return nil, true
	}
	return name, true
}

// summaryName reads a JitDisasmSummary line from the right, since names hold
// spaces, commas and brackets:
//
//	5: JIT compiled Program:Sum(int[]) [Tier1, IL size=19, code size=157]
func summaryName(line []byte) (name []byte, ok bool) {
	_, rest, ok := bytes.Cut(line, []byte(": JIT compiled "))
	if !ok {
		return nil, false
	}
	details := bytes.LastIndex(rest, []byte(" ["))
	if details < 0 {
		return nil, true
	}
	return rest[:details], true
}

// dropSummarized keeps a method that a log gives in both ways once, under the
// listing's name: that one ends in :ret:this, and is the one RyuJIT hashes.
func dropSummarized(names, listed []string) []string {
	if len(listed) == 0 {
		return names
	}
	summarized := map[string]bool{}
	for _, name := range listed {
		if end := strings.LastIndex(name, "):"); end >= 0 {
			summarized[name[:end+1]] = true
		}
	}
	for _, name := range listed {
		delete(summarized, name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return summarized[name] })
}
