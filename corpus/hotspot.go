package corpus

import (
	"bytes"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// hotSpotName reads a line of a LogCompilation file, which is not parsed as XML
// because a killed JVM leaves it unclosed:
//
//	<nmethod compile_id='9' method='java.lang.String indexOf (II)I' bytes='29'/>
//
// Queued methods count too, since a short program exits before they are compiled.
func hotSpotName(line []byte) (name []byte, ok bool) {
	if !bytes.HasPrefix(line, []byte("<nmethod ")) && !bytes.HasPrefix(line, []byte("<task_queued ")) {
		return nil, bytes.HasPrefix(line, []byte("<?xml ")) || bytes.HasPrefix(line, []byte("<hotspot_log "))
	}
	before, rest, _ := bytes.Cut(line, []byte(" method='"))
	quoted, _, closed := bytes.Cut(rest, []byte("'"))
	if nativeWrapper := bytes.Contains(before, []byte("compile_kind='c2n'")); nativeWrapper || !closed {
		return nil, true
	}
	class, method, _ := strings.Cut(unescapeUnicode(html.UnescapeString(string(quoted))), " ")
	signature := strings.LastIndex(method, " (")
	if signature < 0 {
		return nil, true
	}
	return []byte(class + "::" + method[:signature] + method[signature+1:]), true
}

var unicodeEscapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4})+`)

// unescapeUnicode decodes whole runs of \uXXXX, so that surrogates pair up.
func unescapeUnicode(text string) string {
	return unicodeEscapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for digits := range strings.SplitSeq(run[2:], `\u`) {
			unit, _ := strconv.ParseUint(digits, 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
