package corpus

import (
	"bytes"
	"cmp"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// compilationLog reads the lines of a LogCompilation file, which is not parsed
// as XML because a killed JVM leaves it unclosed. A compiled method is named in
// full, and an inlined one through ids that each compilation defines anew:
//
//	<nmethod compile_id='9' method='java.lang.String indexOf (II)I' bytes='29'/>
//	<type id='1' name='int'/>
//	<klass id='2' name='java.lang.String' flags='17'/>
//	<method id='3' holder='2' name='indexOf' return='1' arguments='1 1' bytes='29'/>
//	<parse method='3'>
type compilationLog struct {
	types   map[string]string
	methods map[string]string
}

// name returns the method that a line names, if any, and whether the line shows
// that the text is such a log.
func (c *compilationLog) name(line []byte) (name []byte, isLog bool) {
	if !bytes.HasPrefix(line, []byte("<")) {
		return nil, false
	}
	if c.types == nil {
		c.types, c.methods = map[string]string{}, map[string]string{}
	}
	tag, _, _ := bytes.Cut(line[1:], []byte(" "))
	switch string(tag) {
	case "?xml", "hotspot_log":
		return nil, len(line) > len(tag)+1
	case "nmethod", "task_queued": // a short program exits before its queue is compiled
		return compiledName(line), true
	case "type", "klass":
		c.types[attribute(line, "id")] = attribute(line, "name")
	case "method":
		c.methods[attribute(line, "id")] = c.spell(line)
	case "parse":
		inlined := c.methods[attribute(line, "method")]
		return []byte(inlined), inlined != ""
	}
	return nil, false
}

func compiledName(line []byte) []byte {
	class, method, _ := strings.Cut(attribute(line, "method"), " ")
	signature := strings.LastIndex(method, " (")
	if nativeWrapper := attribute(line, "compile_kind") == "c2n"; nativeWrapper || signature < 0 {
		return nil
	}
	return []byte(class + "::" + method[:signature] + method[signature+1:])
}

var primitives = map[string]string{
	"boolean": "Z", "byte": "B", "char": "C", "short": "S", "int": "I", "long": "J", "float": "F", "double": "D", "void": "V",
}

// spell names the method that a line defines, or returns "" if a part is unknown.
func (c *compilationLog) spell(line []byte) string {
	holder, name := c.types[attribute(line, "holder")], attribute(line, "name")
	var signature []string
	for _, id := range append(strings.Fields(attribute(line, "arguments")), attribute(line, "return")) {
		kind := strings.ReplaceAll(c.types[id], ".", "/")
		if kind == "" || holder == "" || name == "" {
			return ""
		}
		if !strings.HasPrefix(kind, "[") {
			kind = cmp.Or(primitives[kind], "L"+kind+";")
		}
		signature = append(signature, kind)
	}
	result := len(signature) - 1
	return holder + "::" + name + "(" + strings.Join(signature[:result], "") + ")" + signature[result]
}

// attribute returns "" for a value that is absent or cut short.
func attribute(line []byte, name string) string {
	_, rest, _ := bytes.Cut(line, []byte(" "+name+"='"))
	quoted, _, closed := bytes.Cut(rest, []byte("'"))
	if !closed {
		return ""
	}
	return unescapeUnicode(html.UnescapeString(string(quoted)))
}

var unicodeEscapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4})+`)

// unescapeUnicode decodes whole runs of \uXXXX, so that surrogates pair up.
func unescapeUnicode(text string) string {
	if !strings.Contains(text, `\u`) {
		return text
	}
	return unicodeEscapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for digits := range strings.SplitSeq(run[2:], `\u`) {
			unit, _ := strconv.ParseUint(digits, 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
