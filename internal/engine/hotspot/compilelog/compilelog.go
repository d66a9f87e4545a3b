// Package compilelog reads the lines of HotSpot's LogCompilation file, which is
// not parsed as XML because a killed JVM leaves it unclosed. A compiled method
// is named in full, and an inlined one through ids that each compilation
// defines anew:
//
//	<nmethod compile_id='9' method='java.lang.String indexOf (II)I' bytes='29'/>
//	<type id='1' name='int'/>
//	<klass id='2' name='java.lang.String' flags='17'/>
//	<method id='3' holder='2' name='indexOf' return='1' arguments='1 1' bytes='29'/>
//	<parse method='3'>
package compilelog

import (
	"bytes"
	"cmp"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Reader follows the ids of one log. Its zero value is ready to use.
type Reader struct {
	types   map[string]string
	methods map[string]string
}

// Read takes the next line, and returns its tag and the method that it is about, if any.
func (c *Reader) Read(line []byte) (tag, method string) {
	if !bytes.HasPrefix(line, []byte("<")) {
		return "", ""
	}
	if c.types == nil {
		c.types, c.methods = map[string]string{}, map[string]string{}
	}
	name, _, _ := bytes.Cut(line[1:], []byte(" "))
	switch tag = string(name); tag {
	case "nmethod", "task_queued", "task", "make_not_compilable", "jvms":
		method = namedInFull(line)
	case "type", "klass":
		c.types[Attribute(line, "id")] = Attribute(line, "name")
	case "method":
		method = c.spell(line)
		c.methods[Attribute(line, "id")] = method
	case "parse":
		method = c.methods[Attribute(line, "method")]
	}
	return tag, method
}

// spacedClass is a class that Kotlin names after a function with spaces, as in
// "Test$adds two$1 invoke ()V". Nothing in the log says where such a name ends.
var spacedClass = regexp.MustCompile(`^([^ ]+\$[^ ]* .*\$\d+) ([^ ]+ \(.*)$`)

func namedInFull(line []byte) string {
	whole := Attribute(line, "method")
	class, method, _ := strings.Cut(whole, " ")
	if strings.Count(method, " ") > 1 && spacedClass.MatchString(whole) {
		parts := spacedClass.FindStringSubmatch(whole)
		class, method = parts[1], parts[2]
	}
	signature := strings.LastIndex(method, " (")
	if signature < 0 || bytes.Contains(line, []byte(" compile_kind='c2n'")) { // a native method's wrapper
		return ""
	}
	return class + "::" + method[:signature] + method[signature+1:]
}

var primitives = map[string]string{
	"boolean": "Z", "byte": "B", "char": "C", "short": "S", "int": "I", "long": "J", "float": "F", "double": "D", "void": "V",
}

// spell names the method that a line defines, or returns "" if a part is unknown.
func (c *Reader) spell(line []byte) string {
	holder, name := c.types[Attribute(line, "holder")], Attribute(line, "name")
	var signature []string
	for _, id := range append(strings.Fields(Attribute(line, "arguments")), Attribute(line, "return")) {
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

// Attribute returns "" for a value that is absent or cut short.
func Attribute(line []byte, name string) string {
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
