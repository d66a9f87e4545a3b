// Package ryujit reproduces the stress selection of RyuJIT, .NET's JIT, bit
// for bit: its hashes, its settings and each step of compStressCompile.
package ryujit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Hash is RyuJIT's string hash, which it takes of a method's full name and of
// a mode's name. It reads each byte as a signed char.
func Hash(text string) uint32 {
	h := uint32(5381)
	for i := range len(text) {
		h = h*33 ^ uint32(int8(text[i]))
	}
	return h
}

// Method is what RyuJIT decides by. Either field may be all that a user has,
// and a logged hash need not be the hash of the name.
type Method struct {
	Name string
	Hash uint32
}

// Named is the method with this full name.
func Named(name string) Method { return Method{name, Hash(name)} }

// typedHash is a hash as asserts and dumps print it. Short ones need a digit,
// so that a method called Add stays a name.
var typedHash = regexp.MustCompile(`^(?i:(?:MethodHash=)?(?:0x([0-9a-f]+)|([0-9a-f]{8}|[a-f]*[0-9][0-9a-f]*)))$`)

// ParseMethod reads a full name or a hash.
func ParseMethod(text string) (Method, error) {
	match := typedHash.FindStringSubmatch(text)
	if match == nil {
		return Named(text), nil
	}
	hash, err := strconv.ParseUint(match[1]+match[2], 16, 32)
	if err != nil {
		return Method{}, fmt.Errorf("%s is too long for a method hash; give its 8 hexadecimal digits, or the full name", text)
	}
	return Method{Hash: uint32(hash)}, nil
}

// nameParts is Class[classInst]:method[methodInst](signature):return:this.
type nameParts struct {
	class, classInst, method, methodInst, signature, tail string
}

func splitName(name string) nameParts {
	var parts nameParts
	if class, rest, found := strings.Cut(name, ":"); found && !strings.Contains(class, "(") {
		parts.class, parts.classInst = cutInstantiation(class)
		name = rest
	}
	// A method's own name may hold parentheses, as IList<(int,int)>.Add does.
	if open, end := strings.LastIndexByte(name, '('), strings.LastIndexByte(name, ')'); open >= 0 && end > open {
		name, parts.signature, parts.tail = name[:open], name[open:end+1], name[end+1:]
	}
	parts.method, parts.methodInst = cutInstantiation(name)
	return parts
}

// cutInstantiation splits off the brackets that end a name.
func cutInstantiation(name string) (plain, instantiation string) {
	depth := 0
	for i := len(name) - 1; i >= 0 && strings.HasSuffix(name, "]"); i-- {
		switch name[i] {
		case ']':
			depth++
		case '[':
			depth--
			if depth == 0 {
				return name[:i], name[i:]
			}
		}
	}
	return name, ""
}

// inMethodSet matches a name against space-separated globs. For each glob the
// JIT prints only the parts of the name that the glob has, and never the return
// type. A name does not tell its assembly, so any assembly is taken to match.
func inMethodSet(set, name string) bool {
	parts := splitName(name)
	for glob := range strings.SplitSeq(set, " ") {
		if _, rest, found := strings.Cut(glob, "!"); found {
			glob = rest
		}
		if glob != "" && matchGlob(glob, parts.printedFor(glob)) {
			return true
		}
	}
	return false
}

func (p nameParts) printedFor(glob string) string {
	var printed string
	if class, rest, found := strings.Cut(glob, ":"); found {
		printed, glob = p.class, rest
		if strings.Contains(class, "[") {
			printed += p.classInst
		}
		printed += ":"
	}
	method, _, hasSignature := strings.Cut(glob, "(")
	printed += p.method
	if strings.Contains(method, "[") {
		printed += p.methodInst
	}
	if hasSignature {
		printed += p.signature
	}
	return printed
}

// matchGlob matches a whole text, with * for any bytes and ? for one.
func matchGlob(glob, text string) bool {
	head, glob, wild := strings.Cut(glob, "*")
	if !startsLike(text, head) || !wild {
		return len(text) == len(head) && startsLike(text, head)
	}
	text = text[len(head):]
	for {
		part, rest, wild := strings.Cut(glob, "*")
		if !wild {
			return len(text) >= len(part) && startsLike(text[len(text)-len(part):], part)
		}
		for !startsLike(text, part) {
			if text == "" {
				return false
			}
			text = text[1:]
		}
		text, glob = text[len(part):], rest
	}
}

func startsLike(text, part string) bool {
	if len(text) < len(part) {
		return false
	}
	for i := range len(part) {
		if part[i] != '?' && part[i] != text[i] {
			return false
		}
	}
	return true
}
