// Package jitcode finds the code with which RyuJIT selects stress modes in its
// C++ source. It keeps every token, so that a lock notices any change but one
// of comments or spacing.
package jitcode

import (
	"regexp"
	"slices"
	"strings"
)

// The definitions that decide.
const (
	entry      = "compStressCompile"
	helper     = "compStressCompileHelper"
	modeHash   = "compStressAreaHash"
	methodHash = "compMethodHash"
	stringHash = "HashStringA"
	modeNames  = "s_compStressModeNames"
	maxWeight  = "MAX_STRESS_WEIGHT"
)

var deciding = []string{entry, helper, modeHash, methodHash, stringHash, modeNames, maxWeight}

// Definition is a function, table or macro, without comments, in one layout.
type Definition struct {
	Name  string   `toml:"name"`
	Lines []string `toml:"lines,multiline"`
}

// Code is the deciding definitions of one JIT, in a fixed order.
type Code []Definition

// Add takes the deciding definitions from the text of one source file.
func (c *Code) Add(source string) {
	if !slices.ContainsFunc(deciding, func(name string) bool { return strings.Contains(source, name) }) {
		return
	}
	tokens := tokenize(source)
	for at := 0; at < len(tokens); at++ {
		if strings.HasPrefix(tokens[at], "#define "+maxWeight+" ") {
			c.append(maxWeight, tokens[at:at+1])
		}
		if end := definitionEnd(tokens, at); end > 0 {
			c.append(tokens[at], tokens[declarationStart(tokens, at):end])
			at = end - 1
		}
	}
}

// append joins definitions of one name, such as two arms of an #if.
func (c *Code) append(name string, tokens []string) {
	at, found := slices.BinarySearchFunc(*c, name, func(d Definition, name string) int {
		return slices.Index(deciding, d.Name) - slices.Index(deciding, name)
	})
	if !found {
		*c = slices.Insert(*c, at, Definition{Name: name})
	}
	(*c)[at].Lines = append((*c)[at].Lines, layOut(tokens)...)
}

// Lines is the text of a definition, or nil if the code lacks it.
func (c Code) Lines(name string) []string {
	for _, definition := range c {
		if definition.Name == name {
			return definition.Lines
		}
	}
	return nil
}

// Decides reports whether the code holds a function, and not only the constant of a header.
func (c Code) Decides() bool { return len(c) > 0 && c[0].Name != maxWeight }

// roll matches the xor of a method's hash, a mode's salt and the level.
var roll = regexp.MustCompile(methodHash + `\(\) \^ (?:\(unsigned\) )?(\w+)(?:\(\w+\))? \^ \w+(?:\(\))?\)?(?:;| %)`)

// Roll reports whether the code has a roll of the kind that package ryujit
// models, and whether its salt is the hash of a mode's name or the enum's value.
func (c Code) Roll() (known, byName bool) {
	match := roll.FindStringSubmatch(strings.Join(slices.Concat(c.Lines(helper), c.Lines(entry)), "\n"))
	return match != nil, match != nil && match[1] == modeHash
}

// maxHead bounds the tokens of a parameter list, and those before a name.
const maxHead = 64

// definitionEnd is the end of the deciding definition whose name is at an
// index, or 0 if none starts there.
func definitionEnd(tokens []string, at int) int {
	name := tokens[at]
	if !slices.Contains(deciding, name) {
		return 0
	}
	head := tokens[at+1 : min(len(tokens), at+maxHead)]
	closed := closing(head, 0)
	// An overload of compMethodHash hashes other methods, for dumps.
	if closed < 0 || name == methodHash && closed > 1 {
		return 0
	}
	body := at + closed + 2
	for body < len(tokens) && slices.Contains([]string{"const", "noexcept", "="}, tokens[body]) {
		body++
	}
	if body == len(tokens) || tokens[body] != "{" {
		return 0
	}
	end := closing(tokens, body)
	if end < 0 {
		return len(tokens)
	}
	isReleaseStub := name == entry && slices.Equal(tokens[body+1:end], []string{"return", "false", ";"})
	if isReleaseStub {
		return 0
	}
	return end + 1
}

func declarationStart(tokens []string, name int) int {
	start := name
	for start > max(0, name-maxHead) && (isWord(tokens[start-1]) || tokens[start-1] == "::" || tokens[start-1] == "*") {
		start--
	}
	return start
}
